// What rests on a file that has since changed is neither true nor false.
#pragma once

#include <span>
#include <string>

#include "claims/verdict.h"
#include "knowledge/knowledge.h"

namespace warrant::claims {

// Whether the evidence may come from one of the knowledge's stale files.
[[nodiscard]] bool is_stale(const knowledge::Knowledge& known, std::span<const Evidence> evidence);
std::string stale_detail(const knowledge::Knowledge& known);

// Turns each part that such evidence decided into a stale one.
void mark_stale(const knowledge::Knowledge& known, Part& part);

}  // namespace warrant::claims
