#include "claims/formula/value_text.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/formula/templates.h"

namespace warrant::claims {
namespace value_text {
namespace {

using knowledge::Date;
using knowledge::Decimal;
using Units = std::span<const knowledge::Unit* const>;

constexpr std::size_t kLongestValue = 120;
constexpr int kHour = 3600;
constexpr int kLeapYear = 2000;

std::string_view word(std::string_view list, std::size_t place = 0) { return formula_words(list)[place]; }

// Writing.

std::string_view spelling_of(Units units) {
  if (units.size() > 1) {
    for (const std::string_view shared : formula_words("shared units")) {
      if (std::ranges::equal(knowledge::units_named(shared), units)) return shared;
    }
  }
  return units.empty() ? "" : units.front()->symbol;
}

std::string write_amount(const StatedValue& value, Decimal number) {
  std::string scale;
  if (value.scaled) {
    const int magnitude = static_cast<int>(std::to_string(std::abs(number.digits)).size()) + number.exponent - 1;
    const int steps = std::clamp(magnitude / 3, 1, static_cast<int>(formula_words("scales").size()));
    number.exponent -= 3 * steps;
    scale = fmt::format(" {}", word("scales", steps - 1));
  }
  const std::string_view unit = spelling_of(value.units);
  std::string figures = (value.could_be_year ? number.to_string() : with_thousands(number)) + scale;
  if (unit.empty()) return figures;
  if (value.units.size() > 1 && !is_alpha(unit.front()))
    return number.digits < 0 ? fmt::format("-{}{}", unit, figures.substr(1)) : fmt::format("{}{}", unit, figures);
  return fmt::format("{}{}{}", figures, unit == "%" ? "" : " ", unit);
}

// `is_plain`: after the "T" of ISO 8601, where the clock always has 24 hours.
std::string write_time(const StatedValue& value, int second, bool is_plain) {
  const int hour = second / kHour;
  std::string text = fmt::format("{:0{}}:{:02}", hour, value.half_day ? 1 : 2, second / 60 % 60);
  if (second % 60 != 0) text += fmt::format(":{:02}", second % 60);
  if (!is_plain && !value.half_day && hour >= 10 && hour <= 12) text += fmt::format(" {}", word("halves", hour / 12));
  if (value.days_later != 0) text += fmt::format("{:+}", value.days_later);
  if (!value.zone) return text;
  text += fmt::format(" {}", word("zone"));
  const int minutes = std::abs(*value.zone);
  return minutes == 0 ? text
                      : fmt::format("{}{}{:02}:{:02}", text, *value.zone < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

std::string write_day(const StatedValue& value, const Date& date) {
  if (value.month_first && date.year != 0) return fmt::format("{:02}/{:02}/{}", date.day, date.month, date.year);
  if (value.month_first) return fmt::format("{:02}/{:02}", date.day, date.month);
  if (date.year != 0) return Date{date.year, date.month, date.day}.to_string();
  if (date.day == 0) return date.month == 0 ? "" : std::string(word("months", date.month - 1));
  return fmt::format("{} {}", date.month == 0 ? word("day") : word("months", date.month - 1), date.day);
}

std::string write_date(const StatedValue& value, const Date& date) {
  std::vector<std::string> pieces{std::string(value.weekday < 0 ? "" : word("weekdays", value.weekday)),
                                  write_day(value, date)};
  if (date.second >= 0 && date.year != 0 && date.day != 0 && !value.half_day && !value.month_first) {
    pieces.back() += "T" + write_time(value, date.second, true);
  } else if (date.second >= 0) {
    pieces.push_back(write_time(value, date.second, false));
  }
  std::erase(pieces, "");
  return join(pieces, " ");
}

// Reading. Each `take_` removes what it recognises from the front of the text.

bool take_words(std::string_view& text, std::string_view words) {
  const bool found = equals_ignoring_case(text.substr(0, words.size()), words) &&
                     (text.size() == words.size() || !is_alpha(text[words.size()]));
  if (found) text = trim(text.substr(words.size()));
  return found;
}

bool take_mark(std::string_view& text, char mark) {
  const bool found = text.starts_with(mark);
  if (found) text.remove_prefix(1);
  return found;
}

std::optional<int> take_listed(std::string_view& text, std::string_view list) {
  const std::span<const std::string_view> words = formula_words(list);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (take_words(text, words[i])) return static_cast<int>(i);
  }
  return std::nullopt;
}

// One or two figures.
std::optional<int> take_small(std::string_view& text) {
  const std::size_t length = std::min(text.find_first_not_of("0123456789"), text.size());
  if (length == 0 || length > 2) return std::nullopt;
  const auto number = static_cast<int>(*parse_integer(text.substr(0, length)));
  text.remove_prefix(length);
  return number;
}

std::optional<int> take_offset(std::string_view& text) {
  std::string_view rest = text;
  const int sign = take_mark(rest, '+') ? 1 : take_mark(rest, '-') ? -1 : 0;
  const std::optional<int> hours = sign == 0 ? std::nullopt : take_small(rest);
  const std::optional<int> minutes = hours && take_mark(rest, ':') ? take_small(rest) : std::nullopt;
  if (!minutes) return std::nullopt;
  text = rest;
  return sign * ((*hours * 60) + *minutes);
}

bool read_zone(std::string_view text, StatedValue& value) {
  if (text.size() >= 2 && text[0] == '+' && is_digit(text[1]) && (text.size() == 2 || text[2] == ' ')) {
    value.days_later = text[1] - '0';
    text = trim(text.substr(2));
  }
  if (take_mark(text, 'Z') || take_words(text, word("zone"))) value.zone = 0;
  // Without a sign of UTC before it, "-17:00" ends a range.
  if (value.zone || text.starts_with('+') || value.date.day != 0) {
    if (const std::optional<int> offset = take_offset(text)) value.zone = offset;
  }
  return text.empty();
}

bool read_time(std::string_view text, bool is_plain, StatedValue& value) {
  const bool padded = text.starts_with('0');
  std::array<int, 3> fields{};
  std::size_t count = 0;
  do {
    const std::size_t before = text.size();
    const std::optional<int> field = take_small(text);
    if (!field || (count > 0 && before - text.size() != 2)) return false;
    fields.at(count++) = *field;
  } while (count < fields.size() && take_mark(text, ':'));
  text = trim(text);
  if (const std::optional<int> half = take_listed(text, "halves")) {
    if (fields[0] == 0 || fields[0] > 12) return false;
    fields[0] = (fields[0] % 12) + (12 * *half);
  } else if (count == 1) {
    return false;
  } else {
    value.half_day = !is_plain && !padded && fields[0] <= 12;
  }
  value.date.second = (fields[0] * kHour) + (fields[1] * 60) + fields[2];
  return fields[0] < 24 && fields[1] < 60 && fields[2] < 60 && read_zone(text, value);
}

std::optional<int> year_in(std::string_view text) {
  if (text.size() != 4 || !std::ranges::all_of(text, is_digit) || text[0] == '0') return std::nullopt;
  return static_cast<int>(*parse_integer(text));
}

// "June", "June 30", "30 June" or "day 30".
bool read_yearless(std::string_view text, Date& date) {
  const std::vector<std::string_view> words = split_words(text);
  if (words.size() > 2) return false;
  for (std::string_view each : words) {
    const int month = knowledge::month_number(each);
    if (month != 0 && date.month == 0) {
      date.month = month;
    } else if (each != word("day") || words.size() == 1 || each.data() != text.data()) {
      if (date.day != 0) return false;
      date.day = take_small(each).value_or(0);
      if (date.day == 0 || !each.empty()) return false;
    }
  }
  return (date.month != 0 || words.size() == 2) && Date{kLeapYear, std::max(date.month, 1), date.day}.is_valid();
}

bool read_day(std::string_view text, StatedValue& value) {
  if (text.empty()) return true;
  // Words that parse_date() passes over could end a name, or begin the next phrase.
  if (is_alpha(text.back()) && std::ranges::any_of(text, is_digit) && split_words(text).size() > 2) return false;
  const std::optional<Date> day_first = knowledge::parse_date(text, knowledge::DateOrder::kDayFirst);
  const std::optional<Date> month_first = knowledge::parse_date(text, knowledge::DateOrder::kMonthFirst);
  if (!day_first && !month_first) return read_yearless(text, value.date);
  value.date = day_first ? *day_first : *month_first;
  if (day_first && month_first && day_first != month_first) value.month_first = month_first;
  return is_digit(text.back());
}

std::optional<StatedValue> read_date(std::string_view text) {
  StatedValue value{.is_date = true};
  const std::span<const std::string_view> weekdays = formula_words("weekdays");
  for (std::size_t i = 0; i < weekdays.size() && value.weekday < 0; ++i) {
    if (take_words(text, weekdays[i]) || take_words(text, weekdays[i].substr(0, 3)))
      value.weekday = static_cast<int>(i);
  }
  if (value.weekday >= 0 && take_mark(text, ',')) text = trim(text);
  std::size_t clock = text.find(':');
  if (clock == std::string_view::npos) {
    StatedValue timed = value;
    if (read_time(text, false, timed)) return timed;
    return read_day(text, value) ? std::optional(value) : std::nullopt;
  }
  while (clock > 0 && is_digit(text[clock - 1])) --clock;
  const bool is_plain = clock > 0 && text[clock - 1] == 'T';
  if (clock > 0 && !is_plain && text[clock - 1] != ' ') return std::nullopt;
  if (!read_day(trim(text.substr(0, clock - (is_plain ? 1 : 0))), value)) return std::nullopt;
  if (!read_time(text.substr(clock), is_plain, value)) return std::nullopt;
  if (value.month_first) value.month_first->second = value.date.second;
  return value;
}

std::optional<StatedValue> read_amount(std::string_view text) {
  StatedValue value{.could_be_year = year_in(text).has_value()};
  const bool negative = take_mark(text, '-');
  const std::size_t start = text.find_first_of("0123456789");
  if (start == std::string_view::npos) return std::nullopt;
  if (start > 0) {
    value.units = knowledge::units_named(trim(text.substr(0, start)));
    if (value.units.empty() || !value.units.front()->is_money()) return std::nullopt;
  }
  const std::size_t end = std::min(text.find_first_not_of("0123456789.,", start), text.size());
  std::optional<Decimal> number = knowledge::parse_number(text.substr(start, end - start));
  std::string_view rest = trim(text.substr(end));
  // Very large and very small numbers are written with an exponent.
  if (const std::string_view whole = text.substr(start, text.find(' ', start) - start); rest.starts_with('e')) {
    if (const std::optional<Decimal> powered = Decimal::parse(whole))
      std::tie(number, rest) = std::pair(powered, trim(text.substr(start + whole.size())));
  }
  if (!number) return std::nullopt;
  std::optional<int> scale = take_listed(rest, "scales");
  if (!scale && start > 0) scale = take_listed(rest, "short scales");
  if (scale && start > 0 && !contains(to_lower(text), word("scales", *scale))) scale = std::min(*scale, 2);
  value.scaled = scale.has_value();
  value.number = {negative ? -number->digits : number->digits, number->exponent + (3 * (scale.value_or(-1) + 1))};
  if (rest.empty()) return value;
  // Seat 12A and the 21st have no unit, whatever the table of units says.
  if (start == 0 && !scale && text[end] != ' ' && !knowledge::parse_quantity(text)) return std::nullopt;
  const Units after = knowledge::units_named(rest);
  if (after.empty() || (start > 0 && std::ranges::count(value.units, after.front()) == 0)) return std::nullopt;
  value.units = after;
  return value;
}

std::optional<StatedValue> read_plain(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const std::optional<StatedValue> amount = read_amount(text);
  return amount ? amount : read_date(text);
}

void make_date(StatedValue& value) {
  if (!value.could_be_year) return;
  value = {.is_date = true, .date = {.year = static_cast<int>(value.number.digits)}};
}

std::optional<StatedValue> range_of(StatedValue low, StatedValue high) {
  if (low.is_date != high.is_date) {
    make_date(low);
    make_date(high);
  }
  const bool units_differ = !low.units.empty() && !high.units.empty() && low.units.front() != high.units.front();
  if (low.is_date != high.is_date || units_differ || low.scaled != high.scaled) return std::nullopt;
  if (low.month_first || high.month_first || low.weekday != high.weekday) return std::nullopt;
  if (!low.is_date && high.number <= low.number) return std::nullopt;
  return low.up_to(high);
}

std::optional<StatedValue> read_range(std::string_view text, std::span<const std::string_view> joints) {
  for (const std::string_view joint : joints) {
    const std::string gap = is_alpha(joint.front()) ? fmt::format(" {} ", joint) : std::string(joint);
    for (std::size_t cut = text.find(gap, 1); cut != std::string_view::npos; cut = text.find(gap, cut + 1)) {
      const std::optional<StatedValue> low = read_plain(trim(text.substr(0, cut)));
      const std::optional<StatedValue> high = low ? read_plain(trim(text.substr(cut + gap.size()))) : std::nullopt;
      if (high) return range_of(*low, *high);
    }
  }
  return std::nullopt;
}

std::optional<StatedValue> read_bounded(std::string_view text) {
  const bool near = take_words(text, word("near"));
  const bool ceiling = !near && take_words(text, word("ceiling"));
  std::optional<int> place = ceiling ? std::nullopt : take_listed(text, "bounds");
  const bool dated = !place && !ceiling;
  if (dated) place = take_listed(text, "date bounds");
  if (!place && !ceiling) return std::nullopt;
  const Bound bound = ceiling ? Bound::kAtMost : static_cast<Bound>(*place + 1);
  std::optional<StatedValue> value =
      bound == Bound::kBetween ? read_range(text, formula_words("range").first(1)) : read_plain(text);
  if (!value) return value;
  if (dated) make_date(*value);
  if (dated && !value->is_date) return std::nullopt;
  value->bound = bound;
  value->near = near;
  value->ceiling = ceiling;
  return value;
}

}  // namespace
}  // namespace value_text

std::string with_thousands(const knowledge::Decimal& number) {
  std::string text = number.to_string();
  if (contains(text, "e")) return text;
  const std::size_t start = number.digits < 0 ? 1 : 0;
  for (std::size_t at = std::min(text.find('.'), text.size()); at > start + 3;) text.insert(at -= 3, ",");
  return text;
}

std::string write_stated(const StatedValue& value, std::string_view written) {
  using value_text::word;
  const bool is_bare = !value.is_date && value.bound == Bound::kExact && value.units.empty() && !value.scaled;
  if (is_bare && std::ranges::all_of(written, is_digit) && knowledge::Decimal::parse(written) == value.number)
    return std::string(written);
  const auto write = [&](const knowledge::Decimal& number, const knowledge::Date& date) {
    return value.is_date ? value_text::write_date(value, date) : value_text::write_amount(value, number);
  };
  std::string text = write(value.number, value.date);
  if (value.bound == Bound::kExact) return text;
  if (value.bound == Bound::kBetween)
    text += fmt::format(" {} {}", word("range"), write(value.upper, value.upper_date));
  if (value.ceiling) return fmt::format("{} {}", word("ceiling"), text);
  const std::string_view bound = word(value.is_date ? "date bounds" : "bounds", static_cast<int>(value.bound) - 1);
  return value.near ? fmt::format("{} {} {}", word("near"), bound, text) : fmt::format("{} {}", bound, text);
}

std::optional<StatedValue> read_stated(std::string_view text) {
  text = trim(text);
  if (text.size() > value_text::kLongestValue) return std::nullopt;
  if (const std::optional<StatedValue> plain = value_text::read_plain(text)) return plain;
  if (const std::optional<StatedValue> bounded = value_text::read_bounded(text)) return bounded;
  const std::optional<StatedValue> range = value_text::read_range(text, formula_words("range").subspan(1));
  // "555-1234" and a score of "1-2" are no ranges.
  const bool is_code = range && !range->is_date && range->units.empty() && !range->could_be_year;
  return is_code ? std::nullopt : range;
}

}  // namespace warrant::claims
