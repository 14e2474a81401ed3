#include "knowledge/values/decimal.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <utility>
#include <vector>

#include "base/text.h"

namespace warrant::knowledge {
namespace {

constexpr int kMaxDigits = 18;
constexpr int kMaxExponent = 290;

int digit_count(std::int64_t digits) {
  int count = 0;
  for (; digits != 0; digits /= 10) ++count;
  return count;
}

std::int64_t pad_to_max_digits(std::int64_t digits) {
  for (int count = digit_count(digits); count < kMaxDigits; ++count) digits *= 10;
  return digits;
}

std::optional<int> parse_exponent(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  int exponent = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), exponent);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  if (exponent < -kMaxExponent || exponent > kMaxExponent) return std::nullopt;
  return exponent;
}

// The length of the thousands mark that starts `text`, or 0.
std::size_t group_mark_size(std::string_view text, DecimalMark mark) {
  static constexpr std::array<std::string_view, 6> kMarks = {" ", "'", "\u2019", "\u00A0", "\u202F", "\u2009"};
  if (text.starts_with(mark == DecimalMark::kPoint ? ',' : '.')) return 1;
  for (const std::string_view candidate : kMarks) {
    if (text.starts_with(candidate)) return candidate.size();
  }
  return 0;
}

// Groups of three, or of two before the last three as in India.
bool is_usual_grouping(const std::vector<std::size_t>& groups) {
  if (groups.front() == 0 || groups.front() > 3 || groups.back() != 3) return false;
  const auto all_inner_are = [&](std::size_t size) {
    return std::all_of(groups.begin() + 1, groups.end() - 1, [&](auto n) { return n == size; });
  };
  return all_inner_are(3) || (groups.front() <= 2 && all_inner_are(2));
}

}  // namespace

std::optional<Decimal> Decimal::parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  Decimal result;
  int significant = 0;
  bool any_digit = false;
  bool in_fraction = false;
  for (; !text.empty() && text[0] != 'e' && text[0] != 'E'; text.remove_prefix(1)) {
    if (text[0] == '.' && !in_fraction) {
      in_fraction = true;
      continue;
    }
    if (!is_digit(text[0])) return std::nullopt;
    any_digit = true;
    if (significant == kMaxDigits) {
      if (text[0] != '0') return std::nullopt;
      if (!in_fraction) ++result.exponent;
    } else {
      result.digits = result.digits * 10 + (text[0] - '0');
      if (result.digits != 0) ++significant;
      if (in_fraction) --result.exponent;
    }
    if (std::abs(result.exponent) > kMaxExponent) return std::nullopt;
  }
  const std::optional<int> exponent = text.empty() ? 0 : parse_exponent(text.substr(1));
  if (!any_digit || !exponent) return std::nullopt;
  result.exponent += *exponent;
  if (std::abs(result.exponent) > kMaxExponent) return std::nullopt;
  if (negative) result.digits = -result.digits;
  return result;
}

double Decimal::to_double() const {
  // Dividing by an exact power of ten rounds once; multiplying by its inverse would round twice.
  const long double power = std::pow(10.0L, std::abs(exponent));
  const auto whole = static_cast<long double>(digits);
  if (exponent < 0 && exponent > -23 && std::abs(digits) < (std::int64_t{1} << 53)) {
    return static_cast<double>(digits) / static_cast<double>(power);
  }
  return static_cast<double>(exponent < 0 ? whole / power : whole * power);
}

std::string Decimal::to_string() const {
  std::string text = std::to_string(std::abs(digits));
  const auto shift = static_cast<std::size_t>(std::abs(exponent));
  if (std::abs(exponent) > kMaxDigits + 3) {
    text += "e" + std::to_string(exponent);
  } else if (exponent < 0) {
    if (text.size() <= shift) text.insert(0, shift + 1 - text.size(), '0');
    text.insert(text.size() - shift, ".");
  } else if (digits != 0) {
    text.append(shift, '0');
  }
  return digits < 0 ? "-" + text : text;
}

bool Decimal::is_integer() const {
  std::int64_t rest = digits;
  for (int place = exponent; place < 0 && rest != 0; ++place, rest /= 10) {
    if (rest % 10 != 0) return false;
  }
  return true;
}

std::strong_ordering operator<=>(const Decimal& left, const Decimal& right) {
  if (left.digits == 0 || right.digits == 0 || (left.digits < 0) != (right.digits < 0)) {
    return left.digits <=> right.digits;
  }
  const int left_size = digit_count(left.digits) + left.exponent;
  const int right_size = digit_count(right.digits) + right.exponent;
  if (left_size != right_size) {
    return left.digits > 0 ? left_size <=> right_size : right_size <=> left_size;
  }
  return pad_to_max_digits(left.digits) <=> pad_to_max_digits(right.digits);
}

std::optional<Decimal> parse_number(std::string_view text, DecimalMark mark) {
  constexpr std::string_view kMinusSign = "\u2212";
  std::string plain;
  if (text.starts_with(kMinusSign) || text.starts_with('-')) {
    plain = "-";
    text.remove_prefix(text[0] == '-' ? 1 : kMinusSign.size());
  } else if (text.starts_with('+')) {
    text.remove_prefix(1);
  }
  const bool leading_zero = text.starts_with('0');
  std::vector<std::size_t> groups;
  std::size_t group = 0;
  while (!text.empty()) {
    if (is_digit(text[0])) {
      plain += text[0];
      ++group;
      text.remove_prefix(1);
    } else if (const std::size_t size = group_mark_size(text, mark); size != 0) {
      groups.push_back(std::exchange(group, 0));
      text.remove_prefix(size);
    } else {
      break;
    }
  }
  if (!groups.empty()) {
    groups.push_back(group);
    if (leading_zero || !is_usual_grouping(groups)) return std::nullopt;
  }
  if (text.starts_with(mark == DecimalMark::kPoint ? '.' : ',')) {
    text.remove_prefix(1);
    if (text.empty()) return std::nullopt;
    plain += '.';
  } else if (!text.empty() && text[0] != 'e' && text[0] != 'E') {
    return std::nullopt;
  }
  return Decimal::parse(plain.append(text));
}

}  // namespace warrant::knowledge
