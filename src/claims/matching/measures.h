// The scale that "heavier", "the highest price" or "released before" speaks of.
#pragma once

#include <optional>
#include <span>

#include "claims/matching/domain.h"
#include "claims/matching/paths.h"

namespace warrant::claims {

struct Measure {
  const RelationSense* sense = nullptr;
  int order = 0;  // 1 towards greater numbers and later dates.
  double confidence = 0;
};

// The one relation of `subject` that accounts for all the words. `order` is the direction when no word among them is
// a comparative or superlative.
std::optional<Measure> measure_for(const Domain& domain, TermId subject, std::span<const Slot> slots,
                                   std::optional<int> order = {});

}  // namespace warrant::claims
