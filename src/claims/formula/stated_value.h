// A number, amount, date or time as a sentence states it, with its bound and its precision.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "knowledge/values/value.h"

namespace warrant::claims {

enum class Bound : std::uint8_t { kExact, kAbout, kBelow, kAtMost, kAbove, kAtLeast, kBetween };

struct StatedValue {
  bool is_date = false;
  Bound bound = Bound::kExact;

  knowledge::Decimal number;
  knowledge::Decimal upper;                       // kBetween
  std::span<const knowledge::Unit* const> units;  // All that the written unit can mean.
  bool scaled = false;                            // "1.2 million" says how precise it is.
  bool could_be_year = false;
  bool near = false;      // "just under" also says that it is close.
  bool ceiling = false;   // "up to" gives the limit itself.
  bool half_day = false;  // A time of 12:59 or less, with nothing to say which half of the day.

  knowledge::Date date;  // Any of its fields may be unstated: "in June", "at 9:30".
  knowledge::Date upper_date;
  std::optional<knowledge::Date> month_first;  // The other reading of 01/02/2024.
  int weekday = -1;                            // From Monday.
  std::optional<int> zone;                     // Minutes east of UTC, where a time names its zone.
  int days_later = 0;                          // The "+1" or "next day" after a time.

  // The range from this to that.
  [[nodiscard]] StatedValue up_to(const StatedValue& high) const {
    StatedValue range = *this;
    if (units.empty()) range.units = high.units;
    range.bound = Bound::kBetween;
    range.upper = high.number;
    range.upper_date = high.date;
    range.could_be_year = could_be_year && high.could_be_year;
    return range;
  }
};

}  // namespace warrant::claims
