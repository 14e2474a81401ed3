// Numbers in figures or words, with their scale, currency and unit.
#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/english/lexicon.h"
#include "claims/spans/value_parser.h"

namespace warrant::claims::values {
namespace {

constexpr std::size_t kLongestUnit = 5;  // "inhabitants per square kilometre", in tokens.

constexpr auto kSmallNumbers = std::to_array<std::string_view>(
    {"zero", "one",    "two",    "three",    "four",     "five",    "six",     "seven",     "eight",    "nine",
     "ten",  "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"});
constexpr auto kTens =
    std::to_array<std::string_view>({"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"});
constexpr auto kScales = std::to_array<std::string_view>({"thousand", "million", "billion", "trillion"});
constexpr auto kPeriods = std::to_array<std::string_view>({"month", "mo", "year", "yr", "day", "week"});

}  // namespace

std::optional<StatedValue> ValueReader::read_amount() {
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
void ValueReader::read_rating_scale() {
  const std::size_t scale = peek().is_mark('/') ? 1 : peek().is("out") && peek(1).is("of") ? 2 : 0;
  if (scale != 0 && contains(tokens_[at_ - 1].text, ".") && (peek(scale).text == "5" || peek(scale).text == "10"))
    at_ += scale + 1;
}

// The rest of "an hour and a half", "1 hour 45 minutes" or "5 ft 10 in".
void ValueReader::read_remainder(StatedValue& value) {
  const std::size_t end = at_;
  const knowledge::Unit& unit = *value.units.front();
  const bool joined = take("and");
  if (joined && peek().is("a") && peek(1).is("half") && value.number.exponent <= 0 && value.number.is_integer()) {
    at_ += 2;
    value.number = {(static_cast<std::int64_t>(value.number.to_double()) * 10) + 5, -1};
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
std::optional<Decimal> ValueReader::read_fraction() {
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

bool ValueReader::read_minus() {
  if (peek().is("minus")) return take("minus");
  const bool after_word = at_ > 0 && peek().glued && tokens_[at_ - 1].kind != Token::Kind::kMark;
  return take_if(peek().is_mark('-') && peek().text != "—" && !after_word && peek(1).glued);
}

std::span<const knowledge::Unit* const> ValueReader::read_currency() {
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

std::optional<Decimal> ValueReader::read_figures() {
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

std::optional<int> ValueReader::read_below_hundred() {
  if (const int small = index_of(kSmallNumbers, peek().key); take_if(small >= 0)) return small;
  const int tens = index_of(kTens, peek().key);
  if (!take_if(tens >= 0)) return std::nullopt;
  const std::size_t hyphen = peek().is_mark('-') ? 1 : 0;
  const int ones = index_of(std::span(kSmallNumbers).first(10), peek(hyphen).key);
  if (ones > 0) at_ += hyphen + 1;
  return ((tens + 2) * 10) + std::max(ones, 0);
}

std::optional<int> ValueReader::read_below_thousand() {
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
std::optional<Decimal> ValueReader::read_article() {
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

std::optional<Decimal> ValueReader::read_number_words() {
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

void ValueReader::read_scale(StatedValue& value) {
  int scale = index_of(kScales, peek().key);
  if (peek().glued && (peek().text == "k" || (peek().text == "K" && value.number.exponent >= -1))) scale = 0;
  if (peek().glued && peek().text == "M") scale = 1;
  if (peek().glued && !value.units.empty())
    scale = std::max(scale, index_of(std::array<std::string_view, 3>{"k", "m", "bn"}, peek().key));
  value.scaled = take_if(scale >= 0);
  value.number.exponent += 3 * (scale + 1);
}

std::span<const knowledge::Unit* const> ValueReader::read_unit() {
  const std::size_t start = at_;
  const bool bracketed = take('(');
  // "40 per km²" counts inhabitants.
  const bool per = !bracketed && (take("per") || take('/'));
  take_if(peek().is_mark('-') && peek().glued && peek(1).glued);
  std::size_t length = 0;
  while (length < kLongestUnit && may_be_in_unit(length)) ++length;
  for (; length > 0; --length) {
    const bool opens_amount =
        peek(length).kind == Token::Kind::kNumber && peek(length).glued && peek(length - 1).kind == Token::Kind::kMark;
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

bool ValueReader::may_be_in_unit(std::size_t ahead) const {
  const Token& token = peek(ahead);
  if (token.is("per") || token.is_mark('/')) return ahead > 0 && index_of(kPeriods, peek(ahead + 1).key) < 0;
  if (token.kind == Token::Kind::kWord) return !token.is_grammar() || (ahead == 0 && token.glued) || token.text == "US";
  if (token.is_mark('.')) return ahead > 0 && peek(ahead - 1).is("sq");
  return token.kind == Token::Kind::kMark && !token.text.empty() &&
         (token.mark == 0 || token.mark == '%' || token.mark == '$');
}

}  // namespace warrant::claims::values
