// A known number or date against a stated one, with the precision that the words allow, or against another.
#pragma once

#include <optional>

#include "claims/evaluation/datum.h"

namespace warrant::claims::evaluation {

Match match_stated(const Datum& known, const StatedValue& stated);

// Whether `left` is below, at most, exactly, at least or above `right`.
Match match_values(Datum left, Datum right, Bound bound);

// The number in the unit that the claim uses, or nothing if it cannot be put so.
std::optional<Datum> in_stated_unit(const Datum& known, const StatedValue& stated);

}  // namespace warrant::claims::evaluation
