// What a clause may mean. The reader ranks readings by their words, types and syntax, and never learns which hold.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "claims/reading/discourse.h"

namespace warrant::claims {

// What each way of matching costs. The cheapest reading is the best.
namespace cost {
inline constexpr float kPerItemApart = 0.02F;
inline constexpr float kListedWording = 0.1F;
inline constexpr float kDerivedWord = 0.3F;
inline constexpr float kAsWords = 0.3F;  // A name that is read as ordinary words.
inline constexpr float kIdleWord = 0.4F;
inline constexpr float kUnsaidWord = 0.5F;
inline constexpr float kSynonym = 0.7F;
inline constexpr float kFromContext = 0.8F;
inline constexpr float kBareWording = 1.0F;
inline constexpr float kThroughJoin = 1.2F;
inline constexpr float kByValueAlone = 1.5F;
inline constexpr float kByUnitAlone = 2.0F;
inline constexpr float kForeignValue = 2.5F;  // The column does not hold that value anywhere.
inline constexpr float kInDoubt = 10.0F;
inline constexpr float kNoFact = 15.0F;
inline constexpr float kUntoldWord = 30.0F;  // The header says more than the sentence does.
inline constexpr float kUnreadWord = 100.0F;

// Readings this close are equally good, and all must hold.
inline constexpr float kTie = 0.05F;
// A reading this close to the best keeps the best from being called false, if it holds.
inline constexpr float kExcuse = 0.9F;
// The same for a reading about another table.
inline constexpr float kExcuseElsewhere = 2.0F;
}  // namespace cost

struct Claim {
  Formula formula;
  std::optional<Formula> narrowed;  // With what earlier text said of the row, for when the words alone are ambiguous.
  std::optional<Formula> widened;   // With the rows that may count too. If that holds, the claim is not called false.
  TextSpan span;
  double confidence = 1;
  std::vector<std::string> notes;
  bool incidental = false;  // It cannot carry a claim by itself.
};

struct Reading {
  std::vector<Claim> claims;
  float cost = 0;
  std::vector<TextSpan> unread;
  Bits unread_items = 0;
  bool has_an_unread_kind = false;      // An unread word says what a value is of: "departure date", "15-year-old".
  std::vector<std::string> candidates;  // What an ambiguous name could mean.
  std::string doubt;                    // Why it can be neither verified nor contradicted.
  std::string teach;

  ReferentPtr subject;
  std::vector<ReferentPtr> others;  // Further things that it names.
  const Column* column = nullptr;
  std::vector<Formula> amounts;  // The cells of the money that it states.
  bool is_unsure = false;        // Its words leave room for another row or column, so it is never called false.
  std::vector<const Column*>
      named;  // The columns that its words leave no doubt of. In others a value may be misplaced.
  std::vector<TermId> could_be_about;  // What else earlier text has named, where the clause does not name its row.
  bool is_sum = false;
  bool leans_for_its_rows = false;  // They come from earlier text.
  bool may_be_no_cell = false;      // Its value may be a part of the cell, or worked out from it.
  bool stands_alone = false;        // It leans on no other clause for its row, its verb or its measure.
  bool is_about_a_set = false;

  [[nodiscard]] bool is_whole() const { return cost < cost::kUntoldWord; }
};

// What a clause is read against.
struct Scene {
  const Vocabulary& vocabulary;
  const Discourse& discourse;
  std::string_view text;
  bool needs_a_fact = true;  // A title or a question need not state one.
};

// The best readings of one clause, the cheapest first. There is always one, though it may account for nothing.
std::vector<Reading> read_clause(const Scene& scene, const std::vector<Item>& items);

// The column that a question is about, with the words that name it.
std::pair<const Column*, TextSpan> asked_column(const Scene& scene, const std::vector<Item>& items,
                                                const Referent& about);

inline constexpr std::string_view kOnlyAName = "The data has that name, but the words do not say what is so of it.";

// Whether its one claim is that there is a thing of some name.
bool says_only_that_it_exists(const Reading& reading);

}  // namespace warrant::claims
