// Periods that the calendar or today's date gives: "Q3 2026", "last month", "next Friday".
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "claims/english/tokens.h"
#include "claims/formula/stated_value.h"

namespace warrant::claims {

struct PeriodMatch {
  std::vector<StatedValue> dates;  // It is any one of these.
  std::size_t length = 0;          // In tokens.
  bool is_relative = false;
};

std::optional<PeriodMatch> read_period(std::span<const Token> tokens, std::size_t at, const knowledge::Date& now);

// The months from one to the other, if both are months.
std::vector<StatedValue> months_between(const knowledge::Date& first, const knowledge::Date& last);

// October for November, where each `period` is a "month"; likewise for a "week" and a "year".
std::optional<StatedValue> one_period_before(StatedValue value, std::string_view period);

}  // namespace warrant::claims
