// From the readings of a clause to the parts of a verdict. This is where the reader and the evaluator meet.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "claims/domain.h"
#include "claims/layers.h"
#include "claims/reading/sentence.h"

namespace warrant::claims {

// A clause holds only if all its best readings do, and is false only if they all fail and no near one holds.
Result<std::vector<Judged>> decide(const Domain& domain, std::string_view text, const ReadClause& clause,
                                   Circumstances& circumstances);

Judged unjudged(std::string_view text, TextSpan span, PartStatus status, std::string detail);

bool all_grounded(std::span<const Judged> parts);
bool any_has(std::span<const Judged> parts, PartStatus status);

// Leaves it open, since a true sentence could have been meant.
void excuse(Part& contradicted);

}  // namespace warrant::claims
