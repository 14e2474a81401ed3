// The limits of a .tardy program.
#pragma once

#include "base/limit.h"

namespace warrant::lang::tardy {

inline constexpr Limit kProgramSize{"tardy-file-size", 64 * kMiB, "bytes", "split the program into modules"};
inline constexpr Limit kNameSize{"tardy-name-size", 128, "bytes", "choose a shorter name"};
inline constexpr Limit kNestingDepth{"agent-depth", 64, "levels", "nest, spawn or fork agents less deeply"};
inline constexpr Limit kAgentCount{"agents", 2'000'000, "agents", "split the program and serve the parts separately"};
inline constexpr Limit kInvariantCount{"invariants", 16, "rules", "combine some in one custom invariant"};
inline constexpr Limit kCustomSteps{"invariant-steps", 10'000'000, "steps", "make the function simpler"};
inline constexpr Limit kMemberCount{"coordinate-members", 16, "members", "coordinate in smaller groups"};
inline constexpr Limit kPayloadSize{"message-size", 512, "bytes", "send a name for the content, or several messages"};
inline constexpr Limit kDiagnosticCount{"tardy-errors", 100, "errors", "fix these and check again"};

}  // namespace warrant::lang::tardy
