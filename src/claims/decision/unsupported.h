// Figures and names that come from nowhere, found also where the sentence around them was not understood.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "claims/domain.h"
#include "claims/layers.h"

namespace warrant::claims {

// Those of the parts that do not hold which are neither in the knowledge, nor computed from the text's other figures,
// nor repeated from `context`.
std::vector<Excerpt> unsupported_values(const Domain& domain, std::string_view text, std::span<const Judged> parts,
                                        std::string_view context, Circumstances circumstances);

}  // namespace warrant::claims
