// The right value, written as the claim wrote the wrong one.
#pragma once

#include <vector>

#include "claims/evaluation/cells.h"
#include "claims/formula/formula.h"

namespace warrant::claims::evaluation {

// Literals that could stand in the place of `said`, the most like it first. The caller tries which of them holds.
std::vector<Literal> corrections_for(const CellReader& cells, const Literal& said, const Datum& right);

}  // namespace warrant::claims::evaluation
