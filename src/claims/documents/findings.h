// What some source sentences say of a claim, as the part of a verdict.
#pragma once

#include <optional>
#include <span>

#include "claims/documents/claim.h"
#include "claims/documents/library.h"

namespace warrant::claims::prose {

// Nothing if no sentence is near.
std::optional<Part> judge_against(const ClaimText& claim, std::span<const SourcePtr> sources);

}  // namespace warrant::claims::prose
