#include "claims/spans/value_reader.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/english/lexicon.h"
#include "claims/spans/value_parser.h"

namespace warrant::claims {
namespace values {
namespace {

constexpr auto kBounds = std::to_array<BoundWords>({
    {{"no", "more", "than"}, Bound::kAtMost},
    {{"no", "less", "than"}, Bound::kAtLeast},
    {{"no", "fewer", "than"}, Bound::kAtLeast},
    {{"less", "than"}, Bound::kBelow},
    {{"fewer", "than"}, Bound::kBelow},
    {{"more", "than"}, Bound::kAbove},
    {{"at", "least"}, Bound::kAtLeast},
    {{"at", "most"}, Bound::kAtMost},
    {{"up", "to"}, Bound::kAtMost},
    {{"under"}, Bound::kBelow},
    {{"below"}, Bound::kBelow},
    {{"over"}, Bound::kAbove},
    {{"above"}, Bound::kAbove},
    {{"about"}, Bound::kAbout},
    {{"around"}, Bound::kAbout},
    {{"roughly"}, Bound::kAbout},
    {{"approximately"}, Bound::kAbout},
    {{"approx"}, Bound::kAbout},
    {{"nearly"}, Bound::kBelow},
    {{"almost"}, Bound::kBelow},
    {{"close", "to"}, Bound::kAbout},
    {{"greater", "than"}, Bound::kAbove},
    {{"in", "excess", "of"}, Bound::kAbove},
    {{"as", "many", "as"}, Bound::kAtMost},
    {{"as", "much", "as"}, Bound::kAtMost},
    {{"before"}, Bound::kBelow, true},
    {{"prior", "to"}, Bound::kBelow, true},
    {{"after"}, Bound::kAbove, true},
});

// One word of lib/english/numbers.txt.
struct NumberWord {
  enum class Kind : std::uint8_t { kPart, kMultiple, kFactor, kChange };
  Kind kind = Kind::kPart;
  int number = 0;
};

const NumberWord* number_word(const Token& token) {
  static const ByWord<NumberWord> kWords = [] {
    constexpr auto kKinds = std::to_array<std::string_view>({"part", "multiple", "factor", "change"});
    ByWord<NumberWord> words;
    for (const std::string_view line : lexicon_lines("numbers.txt")) {
      const auto [kind, number] = cut_at(cut_at(line, '=').second, ' ');
      for (const std::string_view word : listed_items(cut_at(line, '=').first))
        words[word] = {static_cast<NumberWord::Kind>(index_of(kKinds, kind)),
                       static_cast<int>(parse_integer(number).value_or(0))};
    }
    return words;
  }();
  const auto found = kWords.find(token.key);
  return found == kWords.end() ? nullptr : &found->second;
}

}  // namespace

std::optional<ValueMatch> ValueReader::run() {
  std::optional<StatedValue> value = ranges_ && peek().is("between") ? read_between()
                                     : ranges_ && take("from")       ? read_span()
                                                                     : read_bounded();
  if (!value) return std::nullopt;
  return ValueMatch{*value, at_ - start_, form_};
}

std::optional<StatedValue> ValueReader::read_bounded() {
  const bool a_little = peek().is("a") && (peek(1).is("little") || peek(1).is("bit"));
  at_ += a_little ? 2 : 0;
  const bool just = a_little || take("just") || take("slightly");
  const BoundWords* words = read_bound_words();
  if (just && (words == nullptr || words->for_dates)) return std::nullopt;
  const bool tilde = words == nullptr && take('~');
  std::optional<StatedValue> value = read_plain();
  if (!value) return value;
  if (tilde) value->bound = Bound::kAbout;
  // "$35 or more"
  if (words == nullptr && !value->is_date && value->bound == Bound::kExact && peek().is("or") && peek(1).word &&
      peek(1).word->degree == Degree::kComparative && peek(1).word->has(Tag::kVague) && !peek(2).is("than")) {
    value->bound = peek(1).word->has(Tag::kMore) ? Bound::kAtLeast : Bound::kAtMost;
    at_ += 2;
  }
  if (words == nullptr) return value;
  const bool fits = words->for_dates ? value->is_date || value->could_be_year : !value->is_date;
  if (!fits || value->bound != Bound::kExact) return std::nullopt;
  value->bound = words->bound;
  value->near = just || words->words.front() == "nearly" || words->words.front() == "almost";
  value->ceiling = words->words.front() == "up" || words->words.front() == "as";
  if (words->for_dates) make_date(*value);
  return value;
}

void ValueReader::make_date(StatedValue& value) {
  if (!value.is_date) value.date.year = static_cast<int>(value.number.digits);
  value.is_date = true;
}

const BoundWords* ValueReader::read_bound_words() {
  for (const BoundWords& candidate : kBounds) {
    std::size_t length = 0;
    while (length < candidate.words.size() && peek(length).is(candidate.words.at(length))) ++length;
    if (length < candidate.words.size() && !candidate.words.at(length).empty()) continue;
    at_ += length;
    take_if(candidate.words.front() == "approx" && peek().is_mark('.'));
    return &candidate;
  }
  return nullptr;
}

// "from 200 to 250 days". With dates it would be a start and an end.
std::optional<StatedValue> ValueReader::read_span() {
  const std::optional<StatedValue> value = read_plain();
  return value && value->bound == Bound::kBetween ? value : std::nullopt;
}

std::optional<StatedValue> ValueReader::read_between() {
  ++at_;
  std::optional<StatedValue> low = read_plain();
  std::optional<StatedValue> high = low && take("and") ? read_plain() : std::nullopt;
  if (!high) return std::nullopt;
  if (low->is_date != high->is_date) {
    if (!low->could_be_year && !high->could_be_year) return std::nullopt;
    make_date(*low);
    make_date(*high);
  }
  return range(*low, *high);
}

std::optional<StatedValue> ValueReader::range(const StatedValue& low, const StatedValue& high) {
  if (!low.units.empty() && !high.units.empty() && low.units.front() != high.units.front()) return std::nullopt;
  if (low.month_first || high.month_first || low.bound != Bound::kExact || high.bound != Bound::kExact) {
    return std::nullopt;
  }
  if (high.scaled && !low.scaled) return std::nullopt;  // "Between 2 and 3 million" has two readings.
  return low.up_to(high);
}

// "Half", "two thirds of", "a quarter full"; but not "half an hour", "the first half" or "$5 a quarter".
std::optional<StatedValue> ValueReader::read_part() {
  const std::size_t start = at_;
  const bool has_article = take("a");
  const std::optional<int> count = has_article ? 1 : read_below_hundred();
  take_if(count && peek().is_mark('-') && peek().glued);
  const NumberWord* part = number_word(peek());
  if (part == nullptr || part->kind != NumberWord::Kind::kPart || (!count && part->number != 2) ||
      count >= part->number)
    return back_to(start);
  ++at_;
  const Token* before = start > 0 ? &tokens_[start - 1] : nullptr;
  const bool is_picked =
      before != nullptr && (before->kind == Token::Kind::kNumber ||
                            (before->word && (ordinal_of(*before->word) > 0 || before->word->role == Role::kDefinite ||
                                              before->word->role == Role::kAnd || before->word->has(Tag::kAfter))));
  const bool goes_on =
      peek().word && (peek().word->preposition == Preposition::kOf || peek().word->preposition == Preposition::kAs ||
                      peek().role_is(Role::kDefinite) || peek().role_is(Role::kPossessive) ||
                      (peek().word->is_content() && peek().word->entry.adjective > peek().word->entry.noun));
  if (is_picked || !goes_on) return back_to(start);
  return StatedValue{.number = {((200 * count.value_or(1)) + part->number) / (2 * part->number), 0},
                     .units = knowledge::units_named("%")};
}

// "Twice", "double the", "tripled"
std::optional<StatedValue> ValueReader::read_multiple() {
  const NumberWord* word = number_word(peek());
  if (word == nullptr || word->kind == NumberWord::Kind::kPart) return std::nullopt;
  const bool ends = !peek(1).word && peek(1).kind != Token::Kind::kNumber && !peek(1).is_mark('-');
  const bool multiplies = peek(1).role_is(Role::kDefinite) || peek(1).role_is(Role::kPossessive) ||
                          peek(1).role_is(Role::kRelative) || (peek(1).word && peek(1).word->has(Tag::kQuestion)) ||
                          (peek(1).is_capitalised() && !peek().is_capitalised());
  if (word->kind == NumberWord::Kind::kFactor &&
      !(word->number == 1 ? ends && at_ > 0 && !tokens_[at_ - 1].is("at") : multiplies))
    return std::nullopt;
  ++at_;
  form_ = word->kind == NumberWord::Kind::kChange ? ValueMatch::Form::kChange : ValueMatch::Form::kMultiple;
  return StatedValue{.number = {word->number, 0}};
}

std::optional<StatedValue> ValueReader::read_plain() {
  if (auto part = read_part()) return part;
  if (auto multiple = read_multiple()) return multiple;
  if (auto date = read_date()) return with_last_month(*date);
  if (const auto second = read_time())
    return with_zone({.is_date = true, .half_day = half_day_, .date = {.second = *second}});
  std::optional<StatedValue> amount = read_amount();
  const std::size_t end = at_;
  if (!amount || !ranges_ || !(take("to") || take("through") || (peek().glued && take('-') && peek().glued)))
    return at_ = end, amount;
  const std::optional<StatedValue> high = read_amount();
  if (high && !high->units.empty() && amount->number < high->number) {
    if (auto both = range(*amount, *high)) return both;
  }
  return at_ = end, amount;
}

}  // namespace values

bool is_a_multiple(const Token& token) {
  const values::NumberWord* word = values::number_word(token);
  return word != nullptr && word->kind != values::NumberWord::Kind::kPart;
}

std::optional<ValueMatch> read_value(std::span<const Token> tokens, std::size_t at, bool ranges) {
  return values::ValueReader(tokens, at, ranges).run();
}

}  // namespace warrant::claims
