#include "base/clock.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include <fmt/core.h>

#include "base/text.h"

namespace warrant {
namespace {

namespace chrono = std::chrono;

// Takes one of `separators`, if any are given, and then exactly `digits` digits.
std::optional<int> take_field(std::string_view& text, std::string_view separators, std::size_t digits, int maximum) {
  const std::size_t start = separators.empty() ? 0 : 1;
  if (text.size() < start + digits || (start == 1 && !contains(separators, text.substr(0, 1)))) return std::nullopt;
  const std::string_view field = text.substr(start, digits);
  if (!std::ranges::all_of(field, is_digit) || *parse_integer(field) > maximum) return std::nullopt;
  text.remove_prefix(start + digits);
  return static_cast<int>(*parse_integer(field));
}

chrono::milliseconds take_fraction(std::string_view& text) {
  if (text.size() < 2 || text[0] != '.' || !is_digit(text[1])) return {};
  text.remove_prefix(1);
  int milliseconds = 0;
  for (int weight = 100; !text.empty() && is_digit(text[0]); weight /= 10, text.remove_prefix(1)) {
    milliseconds += (text[0] - '0') * weight;
  }
  return chrono::milliseconds(milliseconds);
}

std::optional<chrono::minutes> parse_zone(std::string_view text) {
  if (text.empty() || text == "Z" || text == "z") return chrono::minutes(0);
  const int sign = text[0] == '-' ? -1 : 1;
  const auto hours = take_field(text, "+-", 2, 23);
  const auto minutes = take_field(text, ":", 2, 59);
  if (!hours || !minutes || !text.empty()) return std::nullopt;
  return chrono::minutes(sign * (*hours * 60 + *minutes));
}

}  // namespace

Timestamp now() { return chrono::floor<chrono::milliseconds>(chrono::system_clock::now()); }

std::string format_timestamp(Timestamp time) {
  const auto midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(midnight);
  const chrono::hh_mm_ss clock(time - midnight);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  const auto year = take_field(text, "", 4, 9999);
  const auto month = take_field(text, "-", 2, 12);
  const auto day = take_field(text, "-", 2, 31);
  if (!year || !month || !day) return std::nullopt;
  const auto date = chrono::year(*year) / *month / *day;
  if (!date.ok()) return std::nullopt;
  Timestamp time = chrono::sys_days(date);
  if (text.empty()) return time;

  const auto hour = take_field(text, "Tt ", 2, 23);
  const auto minute = take_field(text, ":", 2, 59);
  if (!hour || !minute) return std::nullopt;
  time += chrono::hours(*hour) + chrono::minutes(*minute);
  if (const auto second = take_field(text, ":", 2, 60)) time += chrono::seconds(*second) + take_fraction(text);
  const auto zone = parse_zone(text);
  if (!zone) return std::nullopt;
  return time - *zone;
}

std::optional<chrono::milliseconds> parse_duration(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, std::int64_t>, 7> kUnits{
      {{"ms", 1}, {"", 1000}, {"s", 1000}, {"m", 60'000}, {"h", 3'600'000}, {"d", 86'400'000}, {"w", 604'800'000}}};
  const auto digits = static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  const auto count = parse_integer(text.substr(0, digits));
  for (const auto& [unit, length] : kUnits) {
    // Half the range, so that adding the result to the present cannot overflow.
    if (count && text.substr(digits) == unit && *count <= INT64_MAX / 2 / length) {
      return chrono::milliseconds(*count * length);
    }
  }
  return std::nullopt;
}

}  // namespace warrant
