// Units, and arithmetic that keeps them.
#pragma once

#include <optional>
#include <string_view>

#include "claims/evaluation/datum.h"
#include "claims/formula/formula.h"

namespace warrant::claims::evaluation {

// "kg", "USD/month", "seats".
Units units_spelled(std::string_view text);
Units units_from(const knowledge::Unit& unit);

// A literal's number or date, without its bound.
Datum datum_of(const StatedValue& stated);

// Nothing unless the two measure the same. One currency never converts to another.
std::optional<Rational> converted(const Rational& number, const knowledge::Unit& from, const knowledge::Unit& to,
                                  bool relative);

// Brings two numbers to one unit, or says why not.
Cause align(Datum& left, Datum& right);

// kPlus, kDifference, kProduct, kRatio, kChange or kShare of two known values. An unknown result has only its cause.
Datum calculate(Op op, Datum left, Datum right);

// The number as people would write it: whole if it has an end, and otherwise to a few places.
knowledge::Decimal for_people(const Datum& amount);

}  // namespace warrant::claims::evaluation
