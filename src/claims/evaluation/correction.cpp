#include "claims/evaluation/correction.h"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/evaluation/comparison.h"
#include "claims/evaluation/dates.h"
#include "claims/formula/templates.h"
#include "claims/formula/value_text.h"
#include "knowledge/names.h"

namespace warrant::claims::evaluation {
namespace {

constexpr int kMorePlaces = 3;
constexpr int kHour = 3600;
constexpr std::string_view kFigures = "0123456789";

// The claim's own words for the literal, if they are known.
std::string_view style_of(const Literal& said) {
  return said.text.size() == said.span.end - said.span.begin ? std::string_view(said.text) : "";
}

// The figures of `style` are replaced, and what stands around them is kept: "$", "K", " kg".
std::string amount_in_style(std::string_view style, const StatedValue& said, const StatedValue& right) {
  const std::size_t start = style.find_first_of(kFigures);
  if (start == std::string_view::npos) {
    const std::span<const std::string_view> small = formula_words("small numbers");
    const bool in_words = place_among("small numbers", style) && right.number.exponent == 0 &&
                          right.number.digits >= 0 && right.number.digits < std::ssize(small);
    if (!in_words) return write_stated(right);
    std::string word(small[static_cast<std::size_t>(right.number.digits)]);
    if (is_upper(style.front())) word.front() = to_upper(word.front());
    return word;
  }
  const std::size_t end = style.find_last_of(kFigures, style.find_first_not_of("0123456789.,", start)) + 1;
  const std::string_view figures = style.substr(start, end - start);
  const std::optional<knowledge::Decimal> written = knowledge::parse_number(figures);
  // "1 hour 45 minutes", "the 3rd" and "-5" do not have their number in one run of figures.
  const bool is_ordinal = said.units.empty() && !said.scaled && end < style.size();
  if (!written || written->digits != said.number.digits || right.number.digits < 0 || is_ordinal)
    return write_stated(right);
  const knowledge::Decimal number{right.number.digits,
                                  right.number.exponent - said.number.exponent + written->exponent};
  const bool grouped = contains(figures, ",") || *written < knowledge::Decimal{1000, 0};
  return fmt::format("{}{}{}", style.substr(0, start), grouped ? with_thousands(number) : number.to_string(),
                     style.substr(end));
}

std::vector<Literal> amounts_for(const Literal& said, const Datum& known) {
  const StatedValue& stated = *said.value;
  const std::optional<Datum> right = in_stated_unit(known, stated);
  if (!right) return {};
  const int written = stated.scaled ? stated.number.exponent : std::min(stated.number.exponent, 0);
  std::vector<int> exponents;
  const std::optional<knowledge::Decimal> exact = right->number.as_decimal();
  if (exact && right->precision != Precision::kQuotient && !stated.scaled) {
    const int needed = std::min(exact->exponent, written);
    exponents.push_back(right->units.is_money() && needed == -1 ? -2 : needed);
  }
  for (int more = 0; more <= kMorePlaces; ++more) exponents.push_back(written - more);
  std::vector<Literal> made;
  for (const int exponent : exponents) {
    StatedValue value = stated;
    value.number = right->number.rounded(exponent);
    made.push_back({.text = amount_in_style(style_of(said), stated, value), .value = value});
  }
  return made;
}

std::string day_in_style(std::string_view style, const knowledge::Date& date) {
  const std::string key = knowledge::name_key(style);
  const std::vector<std::string_view> words = split_words(key);
  const auto named = std::ranges::find_if(words, knowledge::month_number);
  if (date.month == 0 || (named == words.end() && !style.empty() && date.year != 0))
    return write_stated({.is_date = true, .date = {date.year, date.month, date.day}});
  std::string text(formula_words("months")[static_cast<std::size_t>(date.month - 1)]);
  if (named != words.end() && !place_among("months", *named)) text.resize(3);
  const bool day_first =
      named != words.end() && std::any_of(words.begin(), named, [](auto word) { return is_digit(word[0]); });
  if (date.day != 0) text = day_first ? fmt::format("{} {}", date.day, text) : fmt::format("{} {}", text, date.day);
  return date.year == 0 ? text : fmt::format("{}{} {}", text, date.day != 0 && !day_first ? "," : "", date.year);
}

std::string time_in_style(std::string_view style, int second) {
  const std::string key = replace_all(knowledge::name_key(style), " m", "m");
  const bool by_halves = std::ranges::any_of(formula_words("halves"), [&](auto half) { return key.ends_with(half); });
  const int hour = second / kHour;
  const std::string minutes = second % 60 == 0 ? fmt::format("{:02}", second / 60 % 60)
                                               : fmt::format("{:02}:{:02}", second / 60 % 60, second % 60);
  if (!by_halves) return fmt::format("{:02}:{}", hour, minutes);
  const std::string_view half = formula_words("halves")[hour < 12 ? 0 : 1];
  return fmt::format("{}:{} {}", ((hour + 11) % 12) + 1, minutes,
                     style.ends_with('M') ? to_upper(half) : std::string(half));
}

std::vector<Literal> dates_for(const Literal& said, const Datum& known) {
  StatedValue stated = *said.value;
  if (!stated.is_date) stated.date = {.year = 1};
  if (stated.bound != Bound::kExact || stated.days_later != 0) return {};
  const knowledge::Date own = stated.zone ? in_zone(known.date, *stated.zone) : known.date;
  const StatedValue right{.is_date = true,
                          .date = {stated.date.year == 0 ? 0 : own.year, stated.date.month == 0 ? 0 : own.month,
                                   stated.date.day == 0 ? 0 : own.day, stated.date.second < 0 ? -1 : own.second},
                          .weekday = stated.weekday < 0 ? -1 : weekday_of(known),
                          .zone = stated.zone};
  std::string_view style = style_of(said);
  std::string zone;
  if (stated.zone) {
    // The claim's own name for its zone is its last word.
    const std::size_t gap = style.rfind(' ');
    if (gap == std::string_view::npos || !is_upper(style[gap + 1]))
      return {{.text = write_stated(right), .value = right}};
    zone = style.substr(gap);
    style = style.substr(0, gap);
  }
  std::vector<std::string> pieces{std::string(right.weekday < 0 ? "" : formula_words("weekdays")[right.weekday]),
                                  day_in_style(style, right.date)};
  std::erase(pieces, "");
  std::string text = join(pieces, ", ");
  if (right.date.second >= 0) text += (text.empty() ? "" : " at ") + time_in_style(style, right.date.second) + zone;
  if (text.empty()) return {};
  return {{.text = text, .value = right}};
}

}  // namespace

std::vector<Literal> corrections_for(const CellReader& cells, const Literal& said, const Datum& right) {
  if (said.flag || right.doubt || (said.value && said.value->bound > Bound::kAbout)) return {};
  const Datum value = said.value ? cells.spelled(right) : right;
  if (said.value && value.kind == Datum::Kind::kNumber && !said.value->is_date) return amounts_for(said, value);
  if (said.value && is_moment(value)) return dates_for(said, as_date(value));
  if (value.kind != Datum::Kind::kText || value.term == kAny) return {};
  return {{.text = cells.display(value), .terms = {value.term}}};
}

}  // namespace warrant::claims::evaluation
