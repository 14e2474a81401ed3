// Calendar dates at any granularity, and their usual spellings.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warrant::knowledge {

struct Date {
  int year = 0;
  int month = 0;       // 1 to 12, or 0 when only the year is known.
  int day = 0;         // 1 to 31, or 0 when unknown.
  int second = -1;     // Since midnight, as written, or -1 when there is no time of day.
  int zone = kNoZone;  // Minutes east of UTC, where the time names its zone.

  static constexpr int kNoZone = 9999;

  [[nodiscard]] bool is_valid() const;
  // Whether `other` lies within this date: 2024 contains 2024-06-30, and not the reverse.
  [[nodiscard]] bool contains(const Date& other) const;
  [[nodiscard]] std::string to_string() const;  // ISO 8601, as far as it is known.

  friend auto operator<=>(const Date&, const Date&) = default;
};

// How to read 01/02/2024.
enum class DateOrder : std::uint8_t { kDayFirst, kMonthFirst };

// POSIX takes a year of two digits from the hundred years that start with this one.
inline constexpr int kPosixFirstYear = 1969;

// Reads "2024-06-30", "2024-06", "30 June 2024", "Jun 30th, 2024", "June 2024", "30-Jun-24" or
// "30/06/2024", each with an optional weekday and time. A bare year is a number, not a date.
// A spelling is ambiguous when the two orders give different dates.
std::optional<Date> parse_date(std::string_view text, DateOrder order, int first_year = kPosixFirstYear);

// 1 to 12 for "June", "jun" or "Sept.", and 0 for any other word.
int month_number(std::string_view word);

// The date that lies `days` after 1970-01-01.
Date date_from_days(std::int64_t days);

}  // namespace warrant::knowledge
