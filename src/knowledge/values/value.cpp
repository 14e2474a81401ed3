#include "knowledge/values/value.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"

namespace warrant::knowledge {
namespace {

constexpr std::size_t kLongestQuantity = 96;

std::string_view trim_with_hard_spaces(std::string_view text) {
  text = trim(text);
  for (const std::string_view space : {"\u00A0", "\u202F"}) {
    if (text.starts_with(space)) text.remove_prefix(space.size());
    if (text.ends_with(space)) text.remove_suffix(space.size());
  }
  return text;
}

bool take_minus(std::string_view& text) {
  for (const std::string_view sign : {"-", "\u2212"}) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return true;
  }
  return false;
}

// Seat 12A, the 1990s, the 21st and 5K have no unit, whatever the table says.
bool is_code_ending(std::string_view number, std::string_view ending) {
  static constexpr std::array<std::string_view, 9> kEndings = {"A", "B", "C", "F", "J", "K", "N", "st", "d"};
  return std::ranges::count(kEndings, ending) != 0 || (ending == "s" && number.size() == 4);
}

// The power of ten that starts `text`, as in "1.2 million", which is then removed.
int take_scale_word(std::string_view& text, bool is_money) {
  struct Scale {
    std::string_view word;
    int exponent;
    bool money_only;
  };
  static constexpr std::array<Scale, 10> kScales = {{{"thousand", 3, false},
                                                     {"million", 6, false},
                                                     {"billion", 9, false},
                                                     {"trillion", 12, false},
                                                     {"bn", 9, false},
                                                     {"k", 3, true},
                                                     {"m", 6, true},
                                                     {"mn", 6, true},
                                                     {"b", 9, true},
                                                     {"t", 12, true}}};
  const std::string word = to_lower(text.substr(0, text.find(' ')));
  for (const Scale& scale : kScales) {
    if (word != scale.word || (scale.money_only && !is_money)) continue;
    text = trim(text.substr(word.size()));
    return scale.exponent;
  }
  return 0;
}

// The unit that `before` and `after` a number spell together: "$" and "/month", or "" and "kg".
std::optional<std::string> unit_around(std::string_view before, std::string_view after) {
  const bool bracketed = after.size() > 2 && after.front() == '(' && after.back() == ')';
  if (bracketed) after = trim(after.substr(1, after.size() - 2));
  if (before.empty()) {
    if (after.empty()) return "";
    if (const Unit* unit = find_unit(after)) return std::string(unit->symbol);
    const std::size_t slash = after.find('/');
    const bool is_rate =
        slash == 0 || (slash != std::string_view::npos && find_unit(after.substr(0, slash)) != nullptr);
    return bracketed && (is_rate || std::ranges::none_of(after, is_digit)) ? std::optional(std::string(after))
                                                                           : std::nullopt;
  }
  const auto currencies = units_named(before);
  if (after.empty()) return std::string(currencies[0]->symbol);
  const Unit* named = find_unit(after);
  if (std::ranges::count(currencies, named) != 0) return std::string(named->symbol);
  const Unit* rate = find_unit(std::string(before) + " " + std::string(after));
  return rate != nullptr ? std::optional(std::string(rate->symbol)) : std::nullopt;
}

bool numbers_differ(const Value& left, const Value& right) {
  if (left.unit == nullptr || right.unit == nullptr || left.unit == right.unit) {
    const bool comparable = left.unit_text == right.unit_text || left.unit_text.empty() || right.unit_text.empty();
    return comparable && left.number != right.number;
  }
  const std::optional<double> converted = convert(left.number.to_double(), *left.unit, *right.unit);
  const double other = right.number.to_double();
  return converted && std::abs(*converted - other) > 1e-9 * std::abs(other);
}

// 310.00 reads as 310, while 34.50 keeps its cents.
std::string number_for_people(Decimal number) {
  if (number.is_integer()) {
    for (; number.exponent < 0; ++number.exponent) number.digits /= 10;
  }
  return number.to_string();
}

}  // namespace

std::optional<Quantity> parse_quantity(std::string_view text, DecimalMark mark) {
  text = trim_with_hard_spaces(text);
  if (text.size() > kLongestQuantity) return std::nullopt;
  // "$(12.00)" and "(12.5)%" are "($12.00)" and "(12.5%)".
  if (const std::size_t open = text.find('('), close = text.find(')');
      open < close && close != std::string_view::npos && (open == 0) != (close + 1 == text.size()) &&
      (open == 0 ? trim(text.substr(close + 1)) == "%" : std::ranges::none_of(text.substr(0, open), is_digit))) {
    std::string inside(text);
    inside.erase(close, 1).erase(open, 1);
    return contains(inside, "(") ? std::nullopt : parse_quantity("(" + inside + ")", mark);
  }
  bool negative = text.size() > 2 && text.front() == '(' && text.back() == ')';
  if (negative) text = text.substr(1, text.size() - 2);
  // Ledgers write "12.50-". "1990-" is a span of years.
  if (text.ends_with('-') && text.size() > 1 && is_digit(text[text.size() - 2]) &&
      text.find_first_of(".,") != std::string_view::npos) {
    text.remove_suffix(1);
    negative = true;
  }
  negative = take_minus(text) || negative;

  std::size_t start = text.find_first_of("0123456789");
  if (start == std::string_view::npos) return std::nullopt;
  if (start > 0 && text[start - 1] == (mark == DecimalMark::kPoint ? '.' : ',')) --start;
  std::string_view before = trim_with_hard_spaces(text.substr(0, start));
  if (before.starts_with('+')) before = trim(before.substr(1));
  if (before.size() > 1 && before.ends_with('-') && !is_alpha(before[before.size() - 2])) {
    before = trim(before.substr(0, before.size() - 1));
    negative = true;
  }
  if (!before.empty()) {
    const Unit* currency = before.size() <= 4 ? find_unit(before) : nullptr;
    if (currency == nullptr || !currency->is_money()) return std::nullopt;
  }

  // The longest run that reads as a number; the digit of "m2" belongs to the unit.
  text.remove_prefix(start);
  for (std::size_t end = text.size(); end > 0; --end) {
    if (!is_digit(text[end - 1]) || (end < text.size() && is_digit(text[end]))) continue;
    std::optional<Decimal> number = parse_number(text.substr(0, end), mark);
    if (!number) continue;
    if (before.empty() && is_code_ending(text.substr(0, end), text.substr(end))) break;
    std::string_view after = trim_with_hard_spaces(text.substr(end));
    number->exponent += take_scale_word(after, !before.empty());
    std::optional<std::string> unit = unit_around(before, after);
    if (!unit) break;
    if (negative) number->digits = -number->digits;
    return Quantity{*number, std::move(*unit)};
  }
  return std::nullopt;
}

std::optional<bool> parse_boolean(std::string_view text) {
  static constexpr std::array<std::string_view, 6> kYes = {"yes", "true", "y", "✓", "✔", "✅"};
  static constexpr std::array<std::string_view, 6> kNo = {"no", "false", "n", "✗", "✘", "❌"};
  if (text.size() > 5) return std::nullopt;
  const std::string lower = to_lower(text);
  if (std::ranges::count(kYes, lower) != 0) return true;
  if (std::ranges::count(kNo, lower) != 0) return false;
  return std::nullopt;
}

bool values_differ(const Value& left, const Value& right) {
  using Kind = Value::Kind;
  if (left.kind != right.kind) {
    const Value& date = left.kind == Kind::kDate ? left : right;
    const Value& number = left.kind == Kind::kDate ? right : left;
    if (date.kind == Kind::kDate && number.kind == Kind::kNumber) {
      return number.number != Decimal{date.date.year, 0};
    }
    return left.text != right.text;
  }
  switch (left.kind) {
    case Kind::kNumber:
      return numbers_differ(left, right);
    case Kind::kDate:
      return !left.date.contains(right.date) && !right.date.contains(left.date);
    case Kind::kBoolean:
      return left.truth != right.truth;
    default:
      return left.text != right.text;
  }
}

std::string to_string(const Value& value) {
  switch (value.kind) {
    case Value::Kind::kNumber:
      if (value.unit_text.empty()) return number_for_people(value.number);
      return number_for_people(value.number) + (value.unit_text == "%" ? "" : " ") + value.unit_text;
    case Value::Kind::kDate:
      return value.date.to_string();
    case Value::Kind::kBoolean:
      return value.truth ? "yes" : "no";
    default:
      return std::string(value.text);
  }
}

}  // namespace warrant::knowledge
