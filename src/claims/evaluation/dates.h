// Dates and times against each other and against stated ones, and the calendar's arithmetic.
#pragma once

#include <cstdint>
#include <optional>

#include "claims/evaluation/datum.h"

namespace warrant::claims::evaluation {

inline constexpr int kSecondsInDay = 86'400;
inline constexpr int kSecondsInMonth = 2'629'800;  // As the table of units has it.

// A date, or a bare number that could be a year.
bool is_moment(const Datum& value);
// Whether such a number is a year by its column, or by being the claim's own.
bool holds_years(const Datum& value);
Datum as_date(const Datum& moment);

// From Monday, or -1.
int weekday_of(const Datum& date);
// The same instant on another clock.
knowledge::Date in_zone(const knowledge::Date& date, int zone);

Match match_date(const Datum& known, const StatedValue& stated);

// -1, 0 or 1, or nothing when they cannot be put in order.
std::optional<int> order_of_dates(const Datum& left, const Datum& right);
// A number that sorts as the date does among those with the fields of `like`.
std::optional<std::int64_t> place_in_time(const Datum& date, const Datum& like);

Datum time_between(const Datum& from, const Datum& to);
// The same time in months by the calendar, if both its days are known.
std::optional<Rational> calendar_months(const Datum& time);
Datum moved(const Datum& date, const Datum& time);

}  // namespace warrant::claims::evaluation
