#include "knowledge/readers/xlsx/number_format.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/embedded.h"
#include "base/text.h"
#include "knowledge/values/date.h"
#include "knowledge/values/units.h"

namespace warrant::knowledge {
namespace {

std::string_view built_in_format(int id) {
  if (id == 1 || id == 3 || id == 37 || id == 38) return "#,##0";
  if (id == 2 || id == 4 || id == 39 || id == 40) return "#,##0.00";
  if (id == 9 || id == 10) return id == 9 ? "0%" : "0.00%";
  if (id == 46) return "[h]:mm:ss";
  if (id == 17) return "mmm-yy";
  if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47)) return "h:mm";
  const bool is_asian_date = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return (id >= 14 && id <= 22) || is_asian_date ? "d-mmm-yy" : "";
}

struct FormatParts {
  std::string symbols;  // The letters and digits that place the number.
  std::string literal;  // What is printed beside it.
  std::string locale;   // From "[$$-80A]" or "[$$-es-MX]".
  char elapsed = 0;     // From "[h]".
};

FormatParts split_format(std::string_view code) {
  FormatParts parts;
  for (std::size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    if (code[i] == '"' || code[i] == '[') {
      const std::size_t end = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
      const std::string_view inside = code.substr(i + 1, end - i - 1);
      if (code[i] == '"') parts.literal += inside;
      if (code[i] == '[' && inside.starts_with('$')) {
        parts.literal += inside.substr(1, inside.find('-') - 1);
        parts.locale = to_upper(inside.substr(inside.rfind('-') + 1));
      } else if (code[i] == '[' && !inside.empty() && inside.find_first_not_of("hHmMsS") == std::string_view::npos) {
        parts.elapsed = to_lower(inside[0]);
      }
      i = end;
    } else if (code[i] == '\\') {
      if (const std::string_view next = code.substr(++i, 1); !contains("()-", next)) parts.literal += next;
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

// A $ is a peso in Mexico, and a ¥ a yuan in China.
std::string currency_under(std::string_view sign, std::string_view locale) {
  const std::string plain = replace_all(replace_all(sign, ".", ""), "￥", "¥");
  locale.remove_prefix(std::min(locale.find_first_not_of('0'), locale.size()));
  for (const std::string_view line : split_lines(embedded("lib/knowledge/locale-currencies.tsv"))) {
    const std::vector<std::string_view> cells = split(line, '\t');
    if (cells.size() < 4 || cells[0] != plain) continue;
    if (cells[2] == locale || std::ranges::count(split(cells[3], ','), locale) != 0) return std::string(cells[1]);
  }
  const bool is_code = plain.size() == 3 && std::ranges::all_of(plain, is_upper);
  return is_code || find_unit(plain) != nullptr ? plain : find_unit(sign) != nullptr ? std::string(sign) : "";
}

// The unit in what is printed beside the number, less a word for its scale: "$" for "$M".
std::string_view without_scale(std::string_view literal) {
  for (const std::string_view word : {"k", "K", "M", "m", "mn", "B", "bn", "Mio.", "Tsd.", "million", "thousand"}) {
    for (const std::string_view rest :
         {literal.ends_with(word) ? literal.substr(0, literal.size() - word.size()) : literal,
          literal.starts_with(word) ? literal.substr(word.size()) : literal}) {
      const Unit* const unit = find_unit(trim(rest));
      if (rest != literal && (trim(rest).empty() || (unit != nullptr && unit->is_money()))) return trim(rest);
    }
  }
  return literal;
}

// Spreadsheets keep fifteen digits, the rest being the noise of binary fractions, and round a half away from zero.
std::string rounded_text(double number, int decimals) {
  const auto tidy = [](double value) { return fmt::format("{:.15g}", value); };
  if (decimals < 0 || std::abs(number) >= 1e15) return tidy(number);
  const double power = std::pow(10.0, decimals);
  return tidy(std::round(parse_double(tidy(number * power)).value_or(0)) / power + 0.0);
}

std::string elapsed_text(double days, const NumberFormat& format) {
  constexpr double kSecondsPerDay = 86'400;
  const std::int64_t seconds = std::llround(days * kSecondsPerDay);
  const std::int64_t step = format.unit == "h" ? 3600 : format.unit == "min" ? 60 : 1;
  if (!format.shows_parts) return fmt::format("{} {}", seconds / step, format.unit);
  // In the largest unit in which it is exact.
  if (seconds * 100 % step == 0)
    return fmt::format("{} {}", static_cast<double>(seconds) / static_cast<double>(step), format.unit);
  return seconds % 60 == 0 ? fmt::format("{} min", seconds / 60) : fmt::format("{} s", seconds);
}

}  // namespace

NumberFormat NumberFormat::from(int id, std::string_view code) {
  const auto [symbols, literal, locale, elapsed] = split_format(code.empty() ? built_in_format(id) : code);
  if (elapsed != 0) {
    return {.kind = Kind::kElapsed,
            .unit = elapsed == 'h'   ? "h"
                    : elapsed == 'm' ? "min"
                                     : "s",
            .shows_parts = symbols.find_first_of("ms") != std::string::npos};
  }
  if (symbols == "general") return {.unit = currency_under(trim(literal), locale)};
  if (contains(symbols, "d")) return {.kind = Kind::kDate};
  if (contains(symbols, "y")) return {.kind = Kind::kMonth};
  if (contains(symbols, "h") || contains(symbols, "s")) return {.kind = Kind::kTime};
  NumberFormat format;
  const std::size_t last_digit = symbols.find_last_of("0#");
  if (last_digit != std::string::npos && symbols.find_first_of("e/") == std::string::npos) {
    const std::size_t point = symbols.find('.');
    format.decimals = point < last_digit ? static_cast<int>(std::min<std::size_t>(last_digit - point, 15)) : 0;
    format.thousands = static_cast<int>(std::ranges::count(symbols.substr(last_digit), ','));
  }
  if (contains(symbols, "%")) return {.kind = Kind::kPercent, .unit = "%", .decimals = format.decimals};
  std::string_view unit = trim(literal);
  // "$1.2M" says the number that is stored.
  if (format.thousands != 0 && without_scale(unit) != unit) {
    unit = without_scale(unit);
    format = {};
  }
  format.unit = currency_under(unit, locale);
  if (std::ranges::count(symbols, '0') == std::ssize(symbols))
    format.padded_to = std::min<std::size_t>(symbols.size(), 32);
  return format;
}

std::string NumberFormat::spell(std::string_view stored, bool counts_from_1904) const {
  constexpr std::int64_t kSecondsPerDay = 86'400;
  constexpr double kLastDay = 2'958'465;
  const std::optional<double> number = parse_double(stored);
  if (!number) return std::string(stored);
  if (kind == Kind::kElapsed && std::abs(*number) <= kLastDay) return elapsed_text(*number, *this);
  if (kind == Kind::kPlain || kind == Kind::kPercent || !(*number >= 0 && *number <= kLastDay)) {
    std::string text =
        rounded_text(*number * (kind == Kind::kPercent ? 100 : 1) / std::pow(1000.0, thousands), decimals);
    if (text.size() < padded_to && std::ranges::all_of(text, is_digit)) text.insert(0, padded_to - text.size(), '0');
    if (unit == "$") return unit + text;
    if (!unit.empty() && find_unit(unit) == nullptr) return fmt::format("{} ({})", text, unit);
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
