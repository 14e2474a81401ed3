#include "claims/spans/value_reader.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/english/lexicon.h"

namespace warrant::claims {
namespace {

using knowledge::Date;
using knowledge::Decimal;

constexpr std::size_t kLongestUnit = 5;  // "inhabitants per square kilometre", in tokens.

struct BoundWords {
  std::array<std::string_view, 3> words;
  Bound bound;
  bool for_dates = false;
};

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

constexpr auto kSmallNumbers = std::to_array<std::string_view>(
    {"zero", "one",    "two",    "three",    "four",     "five",    "six",     "seven",     "eight",    "nine",
     "ten",  "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"});
constexpr auto kTens =
    std::to_array<std::string_view>({"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"});
constexpr auto kScales = std::to_array<std::string_view>({"thousand", "million", "billion", "trillion"});
constexpr auto kWeekdays =
    std::to_array<std::string_view>({"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});
// Hours east of UTC.
constexpr auto kZones = std::to_array<std::pair<std::string_view, int>>({{"utc", 0},
                                                                         {"gmt", 0},
                                                                         {"bst", 1},
                                                                         {"cet", 1},
                                                                         {"cest", 2},
                                                                         {"est", -5},
                                                                         {"edt", -4},
                                                                         {"cst", -6},
                                                                         {"cdt", -5},
                                                                         {"mst", -7},
                                                                         {"mdt", -6},
                                                                         {"pst", -8},
                                                                         {"pdt", -7},
                                                                         {"jst", 9},
                                                                         {"aest", 10}});
constexpr auto kPeriods = std::to_array<std::string_view>({"month", "mo", "year", "yr", "day", "week"});

int index_of(std::span<const std::string_view> list, std::string_view word) {
  const auto found = std::ranges::find(list, word);
  return found == list.end() ? -1 : static_cast<int>(found - list.begin());
}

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

// Each `read_` method either consumes what it recognises or leaves the position as it was.
class ValueReader {
 public:
  ValueReader(std::span<const Token> tokens, std::size_t at, bool ranges)
      : tokens_(tokens), start_(at), at_(at), ranges_(ranges) {}

  std::optional<ValueMatch> run() {
    std::optional<StatedValue> value = ranges_ && peek().is("between") ? read_between()
                                       : ranges_ && take("from")       ? read_span()
                                                                       : read_bounded();
    if (!value) return std::nullopt;
    return ValueMatch{*value, at_ - start_, form_};
  }

 private:
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    static const Token kEnd;
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : kEnd;
  }
  bool take_if(bool wanted) {
    at_ += wanted ? 1 : 0;
    return wanted;
  }
  bool take(std::string_view word) { return take_if(peek().is(word)); }
  bool take(char mark) { return take_if(peek().is_mark(mark)); }
  std::nullopt_t back_to(std::size_t position) {
    at_ = position;
    return std::nullopt;
  }

  std::optional<StatedValue> read_bounded() {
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

  static void make_date(StatedValue& value) {
    if (!value.is_date) value.date.year = static_cast<int>(value.number.digits);
    value.is_date = true;
  }

  const BoundWords* read_bound_words() {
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
  std::optional<StatedValue> read_span() {
    const std::optional<StatedValue> value = read_plain();
    return value && value->bound == Bound::kBetween ? value : std::nullopt;
  }

  std::optional<StatedValue> read_between() {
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

  static std::optional<StatedValue> range(StatedValue low, const StatedValue& high) {
    if (!low.units.empty() && !high.units.empty() && low.units.front() != high.units.front()) return std::nullopt;
    if (low.month_first || high.month_first || low.bound != Bound::kExact || high.bound != Bound::kExact) {
      return std::nullopt;
    }
    if (high.scaled && !low.scaled) return std::nullopt;  // "Between 2 and 3 million" has two readings.
    if (low.units.empty()) low.units = high.units;
    low.bound = Bound::kBetween;
    low.upper = high.number;
    low.upper_date = high.date;
    low.could_be_year = low.could_be_year && high.could_be_year;
    return low;
  }

  // "Half", "two thirds of", "a quarter full"; but not "half an hour", "the first half" or "$5 a quarter".
  std::optional<StatedValue> read_part() {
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
    const bool is_picked = before != nullptr &&
                           (before->kind == Token::Kind::kNumber ||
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
  std::optional<StatedValue> read_multiple() {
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

  std::optional<StatedValue> read_plain() {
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

  // "September through November"
  StatedValue with_last_month(const StatedValue& first) {
    const std::size_t end = at_;
    const auto is_a_month = [](const StatedValue& value) {
      return value.date.month != 0 && value.date.day == 0 && !value.month_first;
    };
    const bool goes_on =
        is_a_month(first) && (take("through") || (ranges_ && (take("to") || (peek().glued && take('-')))));
    const std::optional<StatedValue> last = goes_on ? read_date() : std::nullopt;
    const std::optional<StatedValue> both =
        last && is_a_month(*last) && last->date.month > first.date.month ? range(first, *last) : std::nullopt;
    if (!both) at_ = end;
    return both.value_or(first);
  }

  // Amounts.

  std::optional<StatedValue> read_amount() {
    const std::size_t start = at_;
    StatedValue value;
    bool negative = read_minus();
    value.units = read_currency();
    negative = negative || read_minus();
    const Token& first = peek();
    const std::optional<Decimal> number = first.kind == Token::Kind::kNumber ? read_figures() : read_number_words();
    if (!number) return back_to(start);
    value.number = {negative ? -number->digits : number->digits, number->exponent};
    if (value.number.exponent == 0 && peek().is("and") && peek(1).is("a") && peek(2).is("half")) {
      at_ += 3;
      value.number = {(value.number.digits * 10) + (negative ? -5 : 5), -1};
    }
    read_scale(value);
    const auto written_after = read_unit();
    if (!written_after.empty()) {
      const auto agrees = [&](const knowledge::Unit* unit) { return unit == written_after.front(); };
      if (!value.units.empty() && std::ranges::none_of(value.units, agrees)) return back_to(start);
      value.units = written_after;
      read_remainder(value);
    }
    const bool pronoun =
        first.is("one") && at_ == start + 1 &&
        (peek().kind != Token::Kind::kWord || peek().is_grammar() || peek().word->inflection != Inflection::kBase);
    // "where one language is"
    const bool article =
        first.is("one") && at_ == start + 1 && start > 0 &&
        (tokens_[start - 1].is("where") ||
         (start > 1 && tokens_[start - 1].word && tokens_[start - 1].word->role == Role::kBe &&
          !tokens_[start - 2].is("there") && peek().word && peek().word->is_content() && value.units.empty()));
    if (pronoun || article) return back_to(start);
    if (value.units.empty()) read_rating_scale();
    value.could_be_year = at_ == start + 1 && first.text.size() == 4 && std::ranges::all_of(first.text, is_digit) &&
                          first.text.front() <= '2';
    return value;
  }

  // "4.5/5" and "4.5 out of 5" are 4.5.
  void read_rating_scale() {
    const std::size_t scale = peek().is_mark('/') ? 1 : peek().is("out") && peek(1).is("of") ? 2 : 0;
    if (scale != 0 && contains(tokens_[at_ - 1].text, ".") && (peek(scale).text == "5" || peek(scale).text == "10"))
      at_ += scale + 1;
  }

  // The rest of "an hour and a half", "1 hour 45 minutes" or "5 ft 10 in".
  void read_remainder(StatedValue& value) {
    const std::size_t end = at_;
    const knowledge::Unit& unit = *value.units.front();
    const bool joined = take("and");
    if (joined && peek().is("a") && peek(1).is("half") && value.number.exponent == 0) {
      at_ += 2;
      value.number = {(value.number.digits * 10) + 5, -1};
      return;
    }
    const auto smaller = peek().kind == Token::Kind::kNumber ? read_figures() : read_number_words();
    const auto units = smaller ? read_unit() : std::span<const knowledge::Unit* const>();
    const auto ratio = units.empty() || unit.is_money() ? std::nullopt : knowledge::convert(1, unit, *units.front());
    const auto sum =
        ratio && *ratio > 1 && smaller->to_double() < *ratio && value.number.exponent == 0 && value.number.digits > 0
            ? Decimal::parse(fmt::format("{:.10g}", (value.number.to_double() * *ratio) + smaller->to_double()))
            : std::nullopt;
    if (!sum) return void(at_ = end);
    std::tie(value.number, value.units) = std::tie(*sum, units);
  }

  // "1/2 kg", but not the date or the name "1/2".
  std::optional<Decimal> read_fraction() {
    if (!peek(1).is_mark('/') || !peek(1).glued || !peek(2).glued || peek(3).key.empty() ||
        knowledge::find_unit(peek(3).text) == nullptr)
      return std::nullopt;
    const std::int64_t above = parse_integer(peek().text).value_or(0);
    const std::int64_t below = parse_integer(peek(2).text).value_or(0);
    constexpr std::int64_t kThousandths = 1000;
    if (above <= 0 || below <= above || kThousandths % below != 0) return std::nullopt;
    at_ += 3;
    return Decimal{above * (kThousandths / below), -3};
  }

  bool read_minus() {
    if (peek().is("minus")) return take("minus");
    const bool after_word = at_ > 0 && peek().glued && tokens_[at_ - 1].kind != Token::Kind::kMark;
    return take_if(peek().is_mark('-') && peek().text != "—" && !after_word && peek(1).glued);
  }

  std::span<const knowledge::Unit* const> read_currency() {
    for (const std::size_t length : {std::size_t{2}, std::size_t{1}}) {
      if (peek(length).kind != Token::Kind::kNumber) continue;
      if (length == 2 ? !peek(1).is_mark('$') : peek().kind == Token::Kind::kWord && !peek().is_acronym()) continue;
      auto units = knowledge::units_named(text_between(peek(), peek(length - 1)));
      if (units.empty() && length == 2 && peek().is_acronym()) units = knowledge::units_named(peek().text);
      if (units.empty() || !units.front()->is_money()) continue;
      at_ += length;
      return units;
    }
    return {};
  }

  std::optional<Decimal> read_figures() {
    if (const std::optional<Decimal> fraction = read_fraction()) return fraction;
    const std::string text = (peek().text.starts_with('.') ? "0" : "") + std::string(peek().text);
    const bool signed_exponent = peek(1).is("e") && (peek(2).is_mark('-') || peek(2).is_mark('+'));
    const std::size_t more = signed_exponent ? 3 : peek(1).key.starts_with('e') ? 1 : 0;
    if (more != 0 && peek(1).glued && !peek(more).text.empty()) {
      if (const auto number = Decimal::parse(text_between(peek(), peek(more)))) return at_ += more + 1, number;
    }
    auto number = knowledge::parse_number(text);
    if (!number) number = knowledge::parse_number(text, knowledge::DecimalMark::kComma);
    take_if(number.has_value());
    return number;
  }

  std::optional<int> read_below_hundred() {
    if (const int small = index_of(kSmallNumbers, peek().key); take_if(small >= 0)) return small;
    const int tens = index_of(kTens, peek().key);
    if (!take_if(tens >= 0)) return std::nullopt;
    const std::size_t hyphen = peek().is_mark('-') ? 1 : 0;
    const int ones = index_of(std::span(kSmallNumbers).first(10), peek(hyphen).key);
    if (ones > 0) at_ += hyphen + 1;
    return ((tens + 2) * 10) + std::max(ones, 0);
  }

  std::optional<int> read_below_thousand() {
    const bool article =
        peek().is("a") && (peek(1).is("hundred") || peek(1).is("dozen") || index_of(kScales, peek(1).key) >= 0);
    const std::optional<int> count = take_if(article) ? 1 : read_below_hundred();
    if (count && take("dozen")) return *count * 12;
    if (!count || !take("hundred")) return count;
    const std::size_t end = at_;
    take("and");
    const std::optional<int> rest = read_below_hundred();
    if (!rest) at_ = end;
    return (*count * 100) + rest.value_or(0);
  }

  // "Lasts an hour", but not "$5 an hour".
  std::optional<Decimal> read_article() {
    const std::size_t article = peek().is("half") ? 1 : 0;
    const bool is_joined = article == 1 && peek(1).is_mark('-');
    if (!peek(article).is("a") && !peek(article).is("an") && !is_joined) return std::nullopt;
    const knowledge::Unit* unit =
        peek(article + 1).key.size() > 2 ? knowledge::find_unit(peek(article + 1).key) : nullptr;
    const auto counts = [](const Token& token) {
      return token.kind == Token::Kind::kNumber || token.is("once") || token.is("twice") || token.is("times") ||
             token.is("dollars") || token.is("euros") || index_of(kSmallNumbers, token.key) >= 0;
    };
    const std::size_t before = std::min<std::size_t>(at_, 3);
    const WordPtr& after = peek(article + 2).word;
    const bool ends_phrase =
        is_joined ||
        (after && (after->has(Tag::kOverdue) || ((after->has(Tag::kMore) || after->has(Tag::kLess)) &&
                                                 after->entry.adverb > 0 && after->degree == Degree::kPlain))) ||
        !peek(article + 2).word || peek(article + 2).is_grammar() || peek(article + 2).is("long");
    if (unit == nullptr || unit->dimension != "time" || !ends_phrase ||
        std::ranges::any_of(tokens_.subspan(at_ - before, before), counts))
      return std::nullopt;
    at_ += article + 1;
    return article == 0 ? Decimal{10, -1} : Decimal{50, -2};
  }

  std::optional<Decimal> read_number_words() {
    if (const std::optional<Decimal> one = read_article()) return one;
    const std::optional<int> count = read_below_thousand();
    if (!count) return std::nullopt;
    const std::size_t end = at_;
    if (take("thousand")) {
      take("and");
      if (const auto rest = read_below_thousand()) return Decimal{(*count * 1000) + *rest, 0};
    }
    at_ = end;
    return Decimal{*count, 0};
  }

  void read_scale(StatedValue& value) {
    int scale = index_of(kScales, peek().key);
    if (peek().glued && (peek().text == "k" || (peek().text == "K" && value.number.exponent >= -1))) scale = 0;
    if (peek().glued && peek().text == "M") scale = 1;
    if (peek().glued && !value.units.empty())
      scale = std::max(scale, index_of(std::array<std::string_view, 3>{"k", "m", "bn"}, peek().key));
    value.scaled = take_if(scale >= 0);
    value.number.exponent += 3 * (scale + 1);
  }

  std::span<const knowledge::Unit* const> read_unit() {
    const std::size_t start = at_;
    const bool bracketed = take('(');
    // "40 per km²" counts inhabitants.
    const bool per = !bracketed && (take("per") || take('/'));
    take_if(peek().is_mark('-') && peek().glued && peek(1).glued);
    std::size_t length = 0;
    while (length < kLongestUnit && may_be_in_unit(length)) ++length;
    for (; length > 0; --length) {
      const bool opens_amount = peek(length).kind == Token::Kind::kNumber && peek(length).glued &&
                                peek(length - 1).kind == Token::Kind::kMark;
      if (opens_amount || peek(length - 1).is_mark('.') || (bracketed && !peek(length).is_mark(')'))) continue;
      const std::string_view written = text_between(peek(), peek(length - 1));
      auto units = knowledge::units_named(written);
      if (per)
        units = !units.empty() && units.front()->dimension == "area"
                    ? knowledge::units_named("people per " + std::string(written))
                    : decltype(units)();
      // "500 residents" names a relation, and so does the period in "$5 per hour".
      if (units.empty() || units.front()->dimension == "people") continue;
      if (length > 1 && units.front()->symbol == units.front()->dimension && contains(units.front()->symbol, "/"))
        continue;
      at_ += length + (bracketed ? 1 : 0);
      return units;
    }
    at_ = start;
    return {};
  }

  [[nodiscard]] bool may_be_in_unit(std::size_t ahead) const {
    const Token& token = peek(ahead);
    if (token.is("per") || token.is_mark('/')) return ahead > 0 && index_of(kPeriods, peek(ahead + 1).key) < 0;
    if (token.kind == Token::Kind::kWord)
      return !token.is_grammar() || (ahead == 0 && token.glued) || token.text == "US";
    if (token.is_mark('.')) return ahead > 0 && peek(ahead - 1).is("sq");
    return token.kind == Token::Kind::kMark && !token.text.empty() &&
           (token.mark == 0 || token.mark == '%' || token.mark == '$');
  }

  // Dates and times.

  // "10:25 UTC", "01:00 (next day)"
  StatedValue with_zone(StatedValue value) {
    for (bool more = true; more;) {
      const std::size_t end = at_;
      const bool bracketed = take('(');
      const auto* const zone = std::ranges::find(kZones, peek().key, &std::pair<std::string_view, int>::first);
      const std::size_t article = peek().is("the") ? 1 : 0;
      const bool next_day = peek(article).is("next") && peek(article + 1).is("day");
      const bool plus_one = peek().is_mark('+') && peek(1).text == "1";
      more = zone != kZones.end() || next_day || plus_one;
      at_ += next_day ? article + 2 : plus_one ? (peek(2).is("day") ? 3 : 2) : 1;
      more = more && (!bracketed || take(')'));
      if (!more) at_ = end;
      if (more && zone != kZones.end()) value.zone = zone->second * 60;
      if (more && zone == kZones.end()) value.days_later = 1;
    }
    return value;
  }

  std::optional<StatedValue> read_date() {
    StatedValue value{.is_date = true};
    value.weekday = index_of(kWeekdays, peek().word ? peek().word->base : "");
    const std::size_t start = at_ + (value.weekday >= 0 ? 1 : 0);
    if (take_if(value.weekday >= 0)) take(',');
    if (!read_figure_date(value) && !read_spelled_date(value.date)) {
      at_ = start;
      return value.weekday >= 0 ? std::optional(value) : std::nullopt;
    }
    const std::size_t end = at_;
    if (const auto second = value.date.day != 0 && !value.month_first ? read_time() : std::nullopt) {
      value.date.second = *second;
      return with_zone(value);
    }
    at_ = end;
    return value;
  }

  bool read_figure_date(StatedValue& value) {
    if (peek().kind != Token::Kind::kNumber) return false;
    std::size_t length = 1;
    while (length < 5 && peek(length).glued && (peek(length).is_mark('-') || peek(length).is_mark('/')) &&
           peek(length + 1).glued && peek(length + 1).kind != Token::Kind::kMark) {
      length += 2;
    }
    if (length == 1 && std::ranges::count(peek().text, '.') != 2) return false;
    const std::string_view text = text_between(peek(), peek(length - 1));
    const auto day_first = knowledge::parse_date(text, knowledge::DateOrder::kDayFirst);
    const auto month_first = knowledge::parse_date(text, knowledge::DateOrder::kMonthFirst);
    if (!day_first && !month_first) return false;
    value.date = day_first ? *day_first : *month_first;
    if (day_first && month_first && day_first != month_first) value.month_first = month_first;
    at_ += length;
    return true;
  }

  // A whole number of so many digits, which no colon or unit follows.
  int read_date_figures(std::size_t fewest, std::size_t most) {
    const std::string_view key = peek().key;
    const std::size_t digits = std::min(key.find_first_not_of("0123456789"), key.size());
    const bool whole =
        peek().kind == Token::Kind::kNumber ? digits == key.size() : digits + 2 == key.size() && most == 2;
    const bool clock = peek(1).is_mark(':') && peek(2).glued;
    if (!take_if(whole && !clock && digits >= fewest && digits <= most)) return 0;
    return static_cast<int>(parse_integer(key.substr(0, digits)).value_or(0));
  }

  // "May use the sauna"
  [[nodiscard]] bool is_a_verb_next() const {
    const WordPtr& word = peek().word;
    return word && word->inflection == Inflection::kBase && word->entry.verb > 0 &&
           (word->entry.verb > word->entry.noun || (peek(1).word && peek(1).word->role == Role::kDefinite));
  }

  // "May" and "march" are other words too.
  [[nodiscard]] bool names_a_month(std::size_t at) const {
    const Token& month = tokens_[at];
    if (at > 0 && tokens_[at - 1].is("in")) return true;
    return month.word->entry.verb == 0 && !month.word->has(Tag::kHedge)
               ? month.key.size() > 3 || month.is_capitalised()
               : month.is_capitalised() && !(at == 0 && (peek().is_grammar() || is_a_verb_next()));
  }

  bool read_spelled_date(Date& date) {
    const std::size_t start = at_;
    Date read{.day = read_date_figures(1, 2)};
    if (read.day != 0) take("of");
    const Token& month = peek();
    read.month = month.kind == Token::Kind::kWord ? knowledge::month_number(month.key) : 0;
    if (!take_if(read.month != 0)) return at_ = start, false;
    std::size_t end = at_;
    take_if(month.key.size() <= 4 && peek().is_mark('.'));
    if (read.day == 0) {
      take("the");
      read.day = read_date_figures(1, 2);
      if (read.day != 0) end = at_;
    }
    if (!take(',') && !take("of") && read.day != 0) take("in");
    read.year = read_date_figures(4, 4);
    if (read.year == 0) at_ = end;
    const bool alone = read.year == 0 && read.day == 0;
    constexpr int kLeapYear = 2000;
    const Date whole{read.year == 0 ? kLeapYear : read.year, read.month, read.day};
    if (!whole.is_valid() || (alone && !names_a_month(start))) return at_ = start, false;
    date = read;
    return true;
  }

  std::optional<int> read_time() {
    constexpr int kHour = 3600;
    if (take("noon") || take("midday")) return 12 * kHour;
    const std::size_t start = at_;
    std::array<std::int64_t, 3> fields{};
    std::size_t count = 0;
    do {
      const auto field = peek().text.size() <= 2 ? parse_integer(peek().text) : std::nullopt;
      if (!take_if(field.has_value())) return back_to(start);
      fields.at(count++) = *field;
    } while (count < fields.size() && take_if(peek().is_mark(':') && peek().glued && peek(1).glued));
    const bool dotted = peek(1).is_mark('.') && peek(2).is("m");
    const bool in_words = peek().is("in") && peek(1).is("the") &&
                          (peek(2).is("morning") || peek(2).is("afternoon") || peek(2).is("evening"));
    const bool morning = in_words ? peek(2).is("morning") : peek().is(dotted ? "a" : "am");
    half_day_ = !in_words && !morning && !peek().is(dotted ? "p" : "pm") && fields[0] < 12 &&
                !tokens_[start].text.starts_with('0');
    if (in_words || morning || peek().is(dotted ? "p" : "pm")) {
      if (fields[0] == 0 || fields[0] > 12) return back_to(start);
      fields[0] = (fields[0] % 12) + (morning ? 0 : 12);
      at_ += dotted || in_words ? 3 : 1;
    } else if (count == 1) {
      return back_to(start);
    }
    if (fields[0] > 23 || fields[1] > 59 || fields[2] > 59) return back_to(start);
    return static_cast<int>((fields[0] * kHour) + (fields[1] * 60) + fields[2]);
  }

  std::span<const Token> tokens_;
  std::size_t start_;
  std::size_t at_;
  bool ranges_;
  ValueMatch::Form form_ = ValueMatch::Form::kPlain;
  bool half_day_ = false;  // Of the last time that was read.
};

}  // namespace

bool is_a_multiple(const Token& token) {
  const NumberWord* word = number_word(token);
  return word != nullptr && word->kind != NumberWord::Kind::kPart;
}

std::optional<ValueMatch> read_value(std::span<const Token> tokens, std::size_t at, bool ranges) {
  return ValueReader(tokens, at, ranges).run();
}

}  // namespace warrant::claims
