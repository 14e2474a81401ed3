// Weighs what one passage says of a claim against what the others say.
#pragma once

#include <span>
#include <vector>

#include "claims/documents/library.h"

namespace warrant::claims::prose {

// One claimed statement against one passage.
struct Finding {
  const Source* source = nullptr;
  const Passage* passage = nullptr;
  const Statement* claimed = nullptr;
  Comparison comparison;
  const Condition* unmet = nullptr;

  [[nodiscard]] bool is(Comparison::Kind kind) const { return comparison.kind == kind && unmet == nullptr; }
};

// What rests on words that one side lacks stands only if no other passage speaks against it.
void drop_contested(std::vector<Finding>& findings);

// A true claim may be worded too far from its own sentence, and still fit a sibling that has another number. Null
// where that may be so, or nothing conflicts.
const Finding* conflict_in(std::span<const Finding> findings);

// "We hold reservations for 14 days at no cost" rests on two statements that stand side by side. Empty if none do.
std::vector<const Finding*> joint_support(std::span<const Finding> findings);

}  // namespace warrant::claims::prose
