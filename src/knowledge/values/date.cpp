#include "knowledge/values/date.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/values/zones.h"

namespace warrant::knowledge {
namespace {

constexpr std::array<std::string_view, 12> kMonths = {"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                                       "friday", "saturday", "sunday"};
constexpr std::size_t kLongestDate = 64;

// From 1, or 0 when `word` is neither one of the names nor a usual short form of one.
int position_among(std::span<const std::string_view> names, std::string_view word) {
  if (word.ends_with('.')) word.remove_suffix(1);
  const std::string lower = to_lower(word);
  const bool is_short = lower.size() == 3 || lower == "sept" || lower == "tues" || lower == "thurs";
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == lower || (is_short && names[i].starts_with(lower))) {
      return static_cast<int>(i) + 1;
    }
  }
  return 0;
}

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

struct DateField {
  int number = 0;
  std::size_t width = 0;  // 0 for the name of a month.
  char mark_after = ' ';
  bool is_spaced = false;
};

DateField take_date_number(std::string_view& text) {
  DateField field;
  for (; !text.empty() && is_digit(text[0]) && field.width < 9; text.remove_prefix(1)) {
    field.number = field.number * 10 + (text[0] - '0');
    ++field.width;
  }
  return field;
}

// Minutes east of UTC, from "z", "+01:00", "-0500" or "utc+2".
std::optional<int> parse_time_zone(std::string_view text) {
  if (text.empty()) return Date::kNoZone;
  if (const std::optional<int> hours = zone_hours(text)) return *hours * 60;
  // The offset of "+0100 CET" says it all.
  if (contains(text, " ") && zone_hours(text.substr(text.find(' ') + 1))) text = text.substr(0, text.find(' '));
  if (text.starts_with("utc") || text.starts_with("gmt")) text.remove_prefix(3);
  if (text.empty() || text == "z") return 0;
  if (text[0] != '+' && text[0] != '-') return std::nullopt;
  const int sign = text[0] == '-' ? -1 : 1;
  text.remove_prefix(1);
  const DateField first = take_date_number(text);
  const int hours = first.width == 4 ? first.number / 100 : first.number;
  int minutes = first.width == 4 ? first.number % 100 : 0;
  if (text.starts_with(':')) {
    text.remove_prefix(1);
    minutes = take_date_number(text).number;
  }
  if (first.width == 0 || !text.empty() || hours > 14 || minutes > 59) return std::nullopt;
  return sign * (hours * 60 + minutes);
}

std::optional<int> parse_time_of_day(std::string_view text, int& zone) {
  std::array<int, 3> parts = {};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const DateField field = take_date_number(text);
    if (field.width == 0 || field.width > 2) return std::nullopt;
    parts.at(i) = field.number;
    if (!text.starts_with(':')) break;
    text.remove_prefix(1);
  }
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    take_date_number(text);
  }
  const std::string lower = to_lower(trim(text));
  std::string_view rest = lower;
  if (rest.starts_with("am") || rest.starts_with("pm")) {
    if (parts[0] < 1 || parts[0] > 12) return std::nullopt;
    parts[0] = parts[0] % 12 + (rest[0] == 'p' ? 12 : 0);
    rest = trim(rest.substr(2));
  }
  const std::optional<int> offset = parse_time_zone(rest);
  if (!offset) return std::nullopt;
  zone = *offset;
  if (parts[0] > 23 || parts[1] > 59 || parts[2] > 59) return std::nullopt;
  return parts[0] * 3600 + parts[1] * 60 + parts[2];
}

// Weekdays, "the", "of" and ordinal endings carry nothing and are left out.
std::optional<std::vector<DateField>> split_date(std::string_view text) {
  static constexpr std::array<std::string_view, 7> kFillers = {"st", "nd", "rd", "th", "the", "of", "at"};
  std::vector<DateField> fields;
  while (!text.empty()) {
    if (is_digit(text[0])) {
      fields.push_back(take_date_number(text));
      if (!text.empty()) fields.back().mark_after = text[0];
      if (text.starts_with(" - ") || text.starts_with(" / ")) {
        fields.back().mark_after = text[1];
        fields.back().is_spaced = true;
      }
    } else if (is_alpha(text[0])) {
      const std::string word = to_lower(std::string_view(text.begin(), std::ranges::find_if_not(text, is_alpha)));
      text.remove_prefix(word.size());
      if (const int month = month_number(word); month != 0) {
        fields.push_back({.number = month});
      } else if (position_among(kWeekdays, word) == 0 && std::ranges::count(kFillers, word) == 0) {
        return std::nullopt;
      }
    } else if (std::string_view(" ,-/.").find(text[0]) != std::string_view::npos) {
      text.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  return fields;
}

std::optional<int> full_year(const DateField& field, int first_year) {
  if (field.width == 4 || field.width == 3) return field.number;
  if (field.width == 2) return first_year + ((field.number + 100 - (first_year % 100)) % 100);
  return std::nullopt;
}

std::optional<Date> month_and_year(const DateField& first, const DateField& second) {
  const bool year_first = first.width == 4;
  const DateField& year = year_first ? first : second;
  const DateField& month = year_first ? second : first;
  const bool joined = (first.mark_after == '-' || first.mark_after == '/') && !first.is_spaced;
  if (year.width != 4 || month.number == 0) return std::nullopt;
  if (month.width != 0 && (month.width != 2 || !joined)) return std::nullopt;
  return Date{.year = year.number, .month = month.number};
}

std::optional<Date> whole_date(std::span<const DateField> fields, DateOrder order, int first_year) {
  const auto names = std::ranges::count(fields, 0U, &DateField::width);
  const bool year_first = fields[0].width == 4;
  if (names > 1) return std::nullopt;
  if (names == 0) {
    const char mark = fields[0].mark_after;
    if (mark != fields[1].mark_after || mark == ' ' || mark == ',') return std::nullopt;
    if (!year_first && fields[2].width == 3) return std::nullopt;
    // 10 - 6 - 12 is a score.
    if (fields[0].is_spaced && !year_first && fields[2].width != 4) return std::nullopt;
    // 1.2.10 is a version.
    const bool padded = fields[0].width == 2 && fields[1].width == 2;
    if (mark == '.' && !year_first && fields[2].width == 2 && !padded) return std::nullopt;
  }
  const std::span<const DateField> rest = fields.subspan(year_first ? 1 : 0, 2);
  const bool month_first = names == 1 ? rest[0].width == 0 : year_first || order == DateOrder::kMonthFirst;
  const DateField& month = rest[month_first ? 0 : 1];
  const DateField& day = rest[month_first ? 1 : 0];
  const std::optional<int> year = full_year(fields[year_first ? 0 : 2], first_year);
  if (!year || month.width > 2 || day.width > 2 || day.number == 0) return std::nullopt;
  return Date{.year = *year, .month = month.number, .day = day.number};
}

}  // namespace

bool Date::is_valid() const {
  if (month < 0 || month > 12 || day < 0 || day > 31) return false;
  if (day == 0) return second < 0;
  return (std::chrono::year(year) / month / day).ok();
}

bool Date::contains(const Date& other) const {
  if (second >= 0 && other.second >= 0 && zone != kNoZone && other.zone != kNoZone) {
    const auto instant = [](const Date& date) {
      return std::chrono::sys_days(std::chrono::year(date.year) / date.month / date.day) +
             std::chrono::seconds(date.second) - std::chrono::minutes(date.zone);
    };
    return instant(*this) == instant(other);
  }
  return year == other.year && (month == 0 || month == other.month) && (day == 0 || day == other.day) &&
         (second < 0 || second == other.second);
}

std::string Date::to_string() const {
  std::string text = fmt::format("{:04}", year);
  if (month != 0) text += fmt::format("-{:02}", month);
  if (day != 0) text += fmt::format("-{:02}", day);
  if (second >= 0) {
    text += fmt::format("T{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60);
    if (zone == 0) text += 'Z';
    if (zone != 0 && zone != kNoZone)
      text += fmt::format("{}{:02}:{:02}", zone < 0 ? '-' : '+', std::abs(zone) / 60, std::abs(zone) % 60);
  }
  return text;
}

std::optional<Date> parse_date(std::string_view text, DateOrder order, int first_year) {
  if (text.size() < 6 || text.size() > kLongestDate) return std::nullopt;
  // "Mon Jan 2 15:04:05 UTC 2006" has its year last.
  if (const std::size_t colon = text.find(':'), gap = text.rfind(' '); colon < gap && gap != std::string_view::npos &&
                                                                       gap + 5 == text.size() && is_alpha(text[0]) &&
                                                                       parse_integer(text.substr(gap + 1))) {
    const std::size_t time = text.rfind(' ', colon);
    if (time == std::string_view::npos || std::ranges::count_if(text.substr(0, time), is_digit) > 2)
      return std::nullopt;
    return parse_date(fmt::format("{}{}{}", text.substr(0, time), text.substr(gap), text.substr(time, gap - time)),
                      order);
  }
  std::optional<int> second = -1;
  int zone = Date::kNoZone;
  if (std::size_t start = text.find(':'); start != std::string_view::npos) {
    while (start > 0 && is_digit(text[start - 1])) --start;
    if (start < 2 || (text[start - 1] != 'T' && text[start - 1] != ' ')) return std::nullopt;
    second = parse_time_of_day(text.substr(start), zone);
    text = text.substr(0, start - 1);
  }
  const auto fields = split_date(text);
  if (!second || !fields) return std::nullopt;
  std::optional<Date> date;
  if (fields->size() == 2) date = month_and_year(fields->front(), fields->back());
  if (fields->size() == 3) date = whole_date(*fields, order, first_year);
  if (!date) return std::nullopt;
  date->second = *second;
  date->zone = zone;
  return date->is_valid() ? date : std::nullopt;
}

std::optional<int> zone_hours(std::string_view name) {
  const auto* const zone = std::ranges::find(kZones, name, &std::pair<std::string_view, int>::first);
  return zone == kZones.end() ? std::nullopt : std::optional(zone->second);
}

int month_number(std::string_view word) { return position_among(kMonths, word); }

Date date_from_days(std::int64_t days) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return {.year = static_cast<int>(date.year()),
          .month = static_cast<int>(static_cast<unsigned>(date.month())),
          .day = static_cast<int>(static_cast<unsigned>(date.day()))};
}

}  // namespace warrant::knowledge
