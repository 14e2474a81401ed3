#include "claims/evaluation/dates.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <utility>

#include "claims/evaluation/amounts.h"

namespace warrant::claims::evaluation {
namespace {

using knowledge::Date;

constexpr int kHalfDay = kSecondsInDay / 2;
constexpr int kHalfHour = 1800;
constexpr std::int64_t kLastYear = 9999;

bool has_day(const Date& date) { return date.year != 0 && date.month != 0 && date.day != 0; }
bool has_zone(const Date& date) { return date.zone != Date::kNoZone && date.second >= 0; }
bool is_time_alone(const Date& date) { return date.year == 0 && date.month == 0 && date.day == 0 && date.second >= 0; }

std::int64_t days_of(const Date& date) {
  return std::chrono::sys_days(std::chrono::year(date.year) / date.month / date.day).time_since_epoch().count();
}

std::int64_t floor_divided(std::int64_t above, std::int64_t below) {
  return (above / below) - (above % below < 0 ? 1 : 0);
}

// Since 1970 for a day, and since midnight for a time alone.
std::int64_t seconds_of(const Datum& moment) {
  const Date& date = moment.date;
  return (((has_day(date) ? days_of(date) : 0) + moment.days_later) * kSecondsInDay) + std::max(date.second, 0) -
         (has_zone(date) ? date.zone * 60 : 0);
}

Date plus_seconds(const Date& date, std::int64_t seconds) {
  const std::int64_t total = std::max(date.second, 0) + seconds;
  const std::int64_t days = floor_divided(total, kSecondsInDay);
  Date later = has_day(date) ? knowledge::date_from_days(days_of(date) + days) : date;
  later.second = date.second < 0 ? -1 : static_cast<int>(total - (days * kSecondsInDay));
  later.zone = date.zone;
  return later;
}

Date plus_months(Date date, std::int64_t months) {
  const std::int64_t total = (std::int64_t{date.year} * 12) + std::max(date.month, 1) - 1 + months;
  date.year = static_cast<int>(floor_divided(total, 12));
  if (date.month != 0) date.month = static_cast<int>(total - (std::int64_t{date.year} * 12)) + 1;
  while (date.day != 0 && !date.is_valid()) --date.day;
  return date;
}

// Compares the fields that `stated` has. Nothing when `known` lacks one that would decide.
std::optional<int> order_by_fields(const Date& known, const Date& stated) {
  for (const auto& [have, said] : {std::pair(known.year, stated.year), std::pair(known.month, stated.month),
                                   std::pair(known.day, stated.day), std::pair(known.second + 1, stated.second + 1)}) {
    if (said == 0) continue;
    if (have == 0) return std::nullopt;
    if (have != said) return have < said ? -1 : 1;
  }
  return 0;
}

// `date` stands for the stated one, which may have two readings.
Truth date_truth(Datum known, const StatedValue& stated, const Date& date) {
  const bool is_point = stated.bound == Bound::kExact || stated.bound == Bound::kAbout;
  // "At 9:30" is true of 9:30:20.
  if (is_point && known.date.second >= 0 && date.second % 60 == 0) known.date.second -= known.date.second % 60;
  const std::optional<int> lower = order_by_fields(known.date, date);
  const std::optional<int> upper = stated.bound == Bound::kBetween ? order_by_fields(known.date, stated.upper_date) : 0;
  // "Before June" does not say of which year, nor "from 22:00 to 06:00" of which day.
  const bool floats = !is_point && date.year == 0 &&
                      (!is_time_alone(date) || stated.weekday >= 0 ||
                       (stated.bound == Bound::kBetween && stated.upper_date.second < date.second));
  if (!lower || !upper || floats || (stated.weekday >= 0 && weekday_of(known) < 0)) return Truth::kUnknown;
  if (is_point && stated.weekday >= 0 && stated.weekday != weekday_of(known)) return Truth::kFalse;
  const bool holds = is_within(stated.bound, *lower, *upper);
  return stated.bound == Bound::kAbout && !holds ? Truth::kUnknown : truth_of(holds);
}

// What "+1" after either time makes of a truth that went by the clock alone.
Truth with_days_later(Truth truth, const Datum& known, const StatedValue& stated) {
  if (known.days_later == stated.days_later) return truth;
  if (stated.bound == Bound::kExact) {
    if (stated.days_later == 0 || truth != Truth::kTrue) return truth;
    return known.days_later == 0 ? Truth::kUnknown : Truth::kFalse;
  }
  const int order = known.days_later < stated.days_later ? -1 : 1;
  return truth_of(is_within(stated.bound, order, order)) == truth ? truth : Truth::kUnknown;
}

Datum time_in(std::string_view unit, Rational number) {
  return {.kind = Datum::Kind::kNumber,
          .precision = Precision::kCount,
          .relative = true,
          .number = std::move(number),
          .units = units_spelled(unit)};
}

}  // namespace

bool is_moment(const Datum& value) {
  if (value.kind != Datum::Kind::kNumber) return value.kind == Datum::Kind::kDate;
  const std::int64_t year = value.number.as_integer().value_or(0);
  return value.units.unit == nullptr && !value.units.plain && value.spread == 0 && year >= 1000 && year <= 2999;
}

bool holds_years(const Datum& value) {
  if (value.column == nullptr) return value.stated != nullptr && value.stated->could_be_year;
  const ColumnRole role = value.column->role;
  return role == ColumnRole::kPeriod || role == ColumnRole::kStart || role == ColumnRole::kEnd ||
         role == ColumnRole::kDate;
}

Datum as_date(const Datum& moment) {
  Datum date = moment;
  if (moment.kind == Datum::Kind::kNumber) date.date = {.year = static_cast<int>(*moment.number.as_integer())};
  date.kind = Datum::Kind::kDate;
  return date;
}

int weekday_of(const Datum& date) {
  if (date.weekday >= 0 || !has_day(date.date)) return date.weekday;
  const std::chrono::sys_days day{std::chrono::days(days_of(date.date))};
  return static_cast<int>(std::chrono::weekday(day).iso_encoding()) - 1;
}

Date in_zone(const Date& date, int zone) {
  if (!has_zone(date)) return date;
  Date there = plus_seconds(date, std::int64_t{zone - date.zone} * 60);
  there.zone = zone;
  return there;
}

Match match_date(const Datum& known, const StatedValue& stated) {
  Datum local = known;
  const int zone = stated.zone.value_or(stated.date.zone);
  const bool is_zoned = zone != Date::kNoZone && stated.date.second >= 0;
  if (is_zoned) local.date = in_zone(known.date, zone);
  Match match{with_days_later(date_truth(local, stated, stated.date), known, stated)};
  if (stated.month_first && date_truth(local, stated, *stated.month_first) != date_truth(local, stated, stated.date))
    return {Truth::kAmbiguous, Cause::kDayOrMonth};
  if (stated.half_day && match.truth == Truth::kFalse) {
    StatedValue other = stated;
    for (Date* each : {&other.date, &other.upper_date}) each->second = (each->second + kHalfDay) % kSecondsInDay;
    if (date_truth(local, other, other.date) != Truth::kFalse) return {};
  }
  if (is_zoned && !has_zone(known.date)) {
    match.allowances |= kAssumedZone;
    const bool could_be_elsewhere =
        stated.bound != Bound::kExact ||
        (known.date.second != stated.date.second && (known.date.second - stated.date.second) % kHalfHour == 0);
    if (match.truth == Truth::kFalse && could_be_elsewhere) return {};
  }
  return match;
}

std::optional<int> order_of_dates(const Datum& left, const Datum& right) {
  Date one = left.date;
  Date other = has_zone(one) ? in_zone(right.date, one.zone) : right.date;
  if (is_time_alone(one) != is_time_alone(other) || (one.year == 0) != (other.year == 0)) return std::nullopt;
  if (is_time_alone(one) && left.days_later != right.days_later) return left.days_later < right.days_later ? -1 : 1;
  if (one == Date{} || other == Date{})
    return left.weekday >= 0 && left.weekday == right.weekday ? std::optional(0) : std::nullopt;
  // A day and a time on that day are the same day.
  if (one.second < 0 || other.second < 0) one.second = other.second = -1;
  const std::optional<int> order = order_by_fields(one, other);
  return order_by_fields(other, one) ? order : std::nullopt;
}

std::optional<std::int64_t> place_in_time(const Datum& date, const Datum& like) {
  const auto fields = [](const Date& each) { return std::tuple(each.year != 0, each.month != 0, each.day != 0); };
  if (fields(date.date) != fields(like.date)) return std::nullopt;
  if (has_day(date.date) || is_time_alone(date.date)) return seconds_of(date);
  if (date.date.year == 0) return std::nullopt;
  return (std::int64_t{date.date.year} * 12) + date.date.month;
}

Datum time_between(const Datum& from, const Datum& to) {
  const Date& start = from.date;
  const Date& end = to.date;
  const bool by_clock = start.second >= 0 && end.second >= 0;
  Datum time;
  if (by_clock && has_zone(start) != has_zone(end)) return unknown({Cause::kUnlike});
  if (is_time_alone(start) && is_time_alone(end)) {
    time = time_in("min", Rational(seconds_of(to) - seconds_of(from), 60));
    time.wraps = time.number.sign() < 0;
  } else if (has_day(start) && has_day(end)) {
    const std::int64_t seconds =
        by_clock ? seconds_of(to) - seconds_of(from) : (days_of(end) - days_of(start)) * kSecondsInDay;
    const bool in_hours = by_clock && std::abs(seconds) < 2 * kSecondsInDay;
    time = in_hours ? time_in("h", Rational(seconds, 3600)) : time_in("days", Rational(seconds, kSecondsInDay));
    if (by_clock) time.precision = Precision::kQuotient;
    std::tie(time.since, time.date) = std::minmax(start, end);
  } else if (start.year != 0 && end.year != 0) {
    const int years = end.year - start.year;
    time = start.month != 0 && end.month != 0 ? time_in("months", Rational((years * 12) + end.month - start.month))
                                              : time_in("years", Rational(years));
    time.rough = true;
  } else {
    return unknown({Cause::kUnlike});
  }
  return time;
}

std::optional<Rational> calendar_months(const Datum& time) {
  if (!has_day(time.since)) return std::nullopt;
  const auto day_after = [&](std::int64_t months) { return days_of(plus_months(time.since, months)); };
  std::int64_t whole = (std::int64_t{time.date.year - time.since.year} * 12) + time.date.month - time.since.month;
  if (day_after(whole) > days_of(time.date)) --whole;
  const Rational part(days_of(time.date) - day_after(whole), day_after(whole + 1) - day_after(whole));
  return (Rational(whole) + part) * Rational(time.number.sign());
}

Datum moved(const Datum& date, const Datum& time) {
  const knowledge::Unit* unit = time.units.unit;
  if (unit == nullptr) return unknown({time.units.unstated != nullptr ? Cause::kNoUnit : Cause::kUnlike});
  const std::optional<Rational> exact = converted(time.number, *unit, *knowledge::find_unit("s"), true);
  const std::optional<std::int64_t> seconds = exact ? exact->as_integer() : std::nullopt;
  if (!seconds || std::abs(*seconds) > kLastYear * 12 * kSecondsInMonth) return unknown({Cause::kUnlike});
  Datum later{.kind = Datum::Kind::kDate};
  if (unit->scale >= kSecondsInMonth) {
    const std::int64_t step = std::int64_t{kSecondsInMonth} * (date.date.month == 0 ? 12 : 1);
    if (date.date.year == 0 || *seconds % step != 0) return unknown({Cause::kUnlike});
    later.date = plus_months(date.date, *seconds / kSecondsInMonth);
  } else if (is_time_alone(date.date)) {
    later.date = plus_seconds(date.date, *seconds);
    later.days_later = date.days_later + static_cast<int>(floor_divided(date.date.second + *seconds, kSecondsInDay));
  } else if (has_day(date.date) && (date.date.second >= 0 || *seconds % kSecondsInDay == 0)) {
    later.date = plus_seconds(date.date, *seconds);
  } else {
    return unknown({Cause::kUnlike});
  }
  return is_time_alone(date.date) || (later.date.year > 0 && later.date.year <= kLastYear) ? later
                                                                                           : unknown({Cause::kUnlike});
}

}  // namespace warrant::claims::evaluation
