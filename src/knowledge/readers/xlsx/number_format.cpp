#include "knowledge/readers/xlsx/number_format.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/values/date.h"
#include "knowledge/values/units.h"

namespace warrant::knowledge {
namespace {

std::string_view built_in_format(int id) {
  if (id == 9 || id == 10) return "0%";
  if (id == 17) return "mmm-yy";
  if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47)) return "h:mm";
  const bool is_asian_date = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return (id >= 14 && id <= 22) || is_asian_date ? "d-mmm-yy" : "";
}

struct FormatParts {
  std::string symbols;  // The letters and digits that place the number.
  std::string literal;  // What is printed beside it.
};

FormatParts split_format(std::string_view code) {
  FormatParts parts;
  for (std::size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    if (code[i] == '"' || code[i] == '[') {
      const std::size_t end = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
      const std::string_view inside = code.substr(i + 1, end - i - 1);
      if (code[i] == '"') parts.literal += inside;
      if (code[i] == '[' && inside.starts_with('$')) parts.literal += inside.substr(1, inside.find('-') - 1);
      i = end;
    } else if (code[i] == '\\') {
      parts.literal += code.substr(++i, 1);
    } else if (code[i] == '_' || code[i] == '*') {
      ++i;  // Padding.
    } else if (code[i] == '$' || static_cast<unsigned char>(code[i]) >= 0x80) {
      parts.literal += code[i];
    } else {
      parts.symbols += to_lower(code[i]);
    }
  }
  return parts;
}

}  // namespace

NumberFormat NumberFormat::from(int id, std::string_view code) {
  const auto [symbols, literal] = split_format(code.empty() ? built_in_format(id) : code);
  if (symbols == "general") return {};
  if (contains(symbols, "d")) return {.kind = Kind::kDate};
  if (contains(symbols, "y")) return {.kind = Kind::kMonth};
  if (contains(symbols, "h") || contains(symbols, "s")) return {.kind = Kind::kTime};
  if (contains(symbols, "%")) return {.kind = Kind::kPercent, .unit = "%"};
  NumberFormat format;
  if (find_unit(trim(literal)) != nullptr) format.unit = trim(literal);
  if (std::ranges::count(symbols, '0') == std::ssize(symbols))
    format.padded_to = std::min<std::size_t>(symbols.size(), 32);
  return format;
}

std::string NumberFormat::spell(std::string_view stored, bool counts_from_1904) const {
  constexpr std::int64_t kSecondsPerDay = 86'400;
  constexpr double kLastDay = 2'958'465;
  const std::optional<double> number = parse_double(stored);
  if (!number) return std::string(stored);
  if (kind == Kind::kPlain || kind == Kind::kPercent || !(*number >= 0 && *number <= kLastDay)) {
    // Spreadsheets keep fifteen digits; the rest is the noise of binary fractions.
    std::string text = fmt::format("{:.15g}", *number * (kind == Kind::kPercent ? 100 : 1));
    if (text.size() < padded_to && std::ranges::all_of(text, is_digit)) text.insert(0, padded_to - text.size(), '0');
    if (unit == "$") return unit + text;
    return unit.empty() ? text : text + " " + unit;
  }
  const std::int64_t seconds = std::llround(*number * kSecondsPerDay);
  if (kind == Kind::kTime) {
    const std::string time = fmt::format("{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    return seconds % 60 == 0 ? time : fmt::format("{}:{:02}", time, seconds % 60);
  }
  // Days count from the last of 1899, with a 29 February 1900 that never was.
  const std::int64_t days = seconds / kSecondsPerDay;
  const std::int64_t days_at_1970 = counts_from_1904 ? 24'107 : 25'569 - (days < 60 ? 1 : 0);
  Date date = date_from_days(days - days_at_1970);
  if (kind == Kind::kMonth) date.day = 0;
  if (kind == Kind::kDate && seconds % kSecondsPerDay != 0) date.second = static_cast<int>(seconds % kSecondsPerDay);
  return date.to_string();
}

}  // namespace warrant::knowledge
