// The numbers and dates of a text, and what arithmetic makes of them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "claims/formula/stated_value.h"

namespace warrant::claims {

// A number with what it measures, which decides what may be done with it.
struct Figure {
  enum class Sort : std::uint8_t { kPlain, kMoney, kShare };

  double amount = 0;
  Sort sort = Sort::kPlain;
};
Figure figure_of(const StatedValue& value);

// Such a number may count anything.
bool is_a_small_count(const StatedValue& value);

// Both ends of a range count.
std::vector<StatedValue> values_in(std::string_view text);

// Whether the amount, whatever its sign, is the stated one to the places that are written. A share may be a fraction.
bool comes_to(double amount, const StatedValue& stated);
// Whether one is the other, as far as both say, and in whatever unit.
bool is_the_same(const StatedValue& known, const StatedValue& stated);

// Whether one step of arithmetic leads to it from one of `some` and one of `others`.
bool is_one_step_from(std::span<const Figure> some, std::span<const Figure> others, const StatedValue& stated);
// The same from a text's own figures, in up to two steps or as the sum of a run of them.
bool follows_from(std::span<const Figure> figures, const StatedValue& stated);

// The days from one date to another, in the same year unless both name theirs.
int days_between(knowledge::Date from, knowledge::Date to, int this_year);

}  // namespace warrant::claims
