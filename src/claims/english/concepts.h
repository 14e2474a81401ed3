// How business data is named and spoken of: the larger files of lib/english. Each is indexed on first use.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warrant::claims {

// What the line `is:` of an entry can say.
enum class Trait : std::uint8_t {
  kMoney,
  kCount,
  kShare,
  kRate,
  kRank,
  kMain,
  kBuying,
  kPerson,
  kOrganisation,
  kPlace,
  kId,
  kStatus,
  kSex,
  kStart,
  kEnd,
  kPeriod,
  kPlanned,
  kText,
  kFlag,
  kInterval,
};

class Traits {
 public:
  [[nodiscard]] bool has(Trait trait) const { return (bits_ >> static_cast<unsigned>(trait) & 1U) != 0; }
  void add(Trait trait) { bits_ |= 1U << static_cast<unsigned>(trait); }
  void add(Traits others) { bits_ |= others.bits_; }
  void remove(Trait trait) { bits_ &= ~(1U << static_cast<unsigned>(trait)); }

 private:
  std::uint32_t bits_ = 0;
};

// One entry of lib/english/columns.
struct Concept {
  std::vector<std::string_view> names;
  std::vector<std::string_view> phrases;
  std::vector<std::string_view> yes;
  std::vector<std::string_view> no;
  std::vector<std::string_view> more;
  std::vector<std::string_view> less;
  std::vector<std::string_view> companions;
  std::vector<std::string_view> row_nouns;
  std::vector<std::string_view> value_nouns;
  std::string_view unit;
  std::string_view dimension;
  Traits traits;
  bool is_general = false;  // Of general.txt, which speaks of things rather than of records.
};

// The entries with this name, whose words are parted by spaces. Plurals and "of" make no difference.
std::vector<const Concept*> concepts_named(std::string_view name);

// What a terse word may stand for, the likeliest first.
std::vector<std::string_view> expansions_of(std::string_view word);

// Whether the letters of `terse` are those of `word` with some left out, as in "balc" and "dlvry".
bool could_abbreviate(std::string_view terse, std::string_view word);
// For a terse word that no list has: the commonest words of column names that it could stand for.
std::vector<std::string_view> guesses_for(std::string_view terse);

// The other spellings of a cell value, by its name_key().
std::vector<std::string_view> other_spellings(std::string_view key);

// What the rows of a table may be called, and what is said of them.
struct RowKind {
  std::vector<std::string_view> nouns;
  std::vector<std::string_view> wider;
  std::vector<std::string_view> made;  // Verbs that are true of every such row.
  std::vector<std::string_view> done;  // Verbs that are true of one that was carried out.
};
std::vector<RowKind> kinds_called(std::string_view noun);

// "Click through rate" is "clicks / impressions %".
struct ListedRatio {
  std::vector<std::string_view> names;
  std::string_view expression;
};
std::span<const ListedRatio> listed_ratios();

}  // namespace warrant::claims
