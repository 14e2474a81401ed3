// The limits of a running program. Those of its text are in lang/tardy/limits.h.
#pragma once

#include <chrono>
#include <cstddef>

#include "base/limit.h"

namespace warrant::agents {

inline constexpr Limit kInboxSize{"inbox-size", 64, "messages", "wait until the recipient has read its inbox"};
inline constexpr Limit kValueSize{"value-size", kMiB, "bytes", "keep the content elsewhere and store its name"};
inline constexpr Limit kValueMemory{"value-memory", kGiB, "bytes", "keep large texts in the knowledge"};
inline constexpr Limit kLoadSteps{"load-steps", 4'000'000, "statements", "spawn and fork less"};
inline constexpr Limit kOpenClaims{"open-claims", 256, "claims", "verify the claims that wait in this slot"};
inline constexpr Limit kQuerySize{"query-size", 4 * kKiB, "bytes", "ask with a few keywords"};
inline constexpr Limit kExecTime{"exec-time", 60, "seconds", "run the command beforehand and read its output"};

// For this long, the word of a remote source on a fact stands.
inline constexpr std::chrono::minutes kRemoteWordLasts{1};

inline constexpr std::size_t kQueryResults = 16;
inline constexpr std::size_t kListPage = 1000;
// Beyond these the oldest leave memory and the state. The log keeps them all.
inline constexpr std::size_t kErrorAgents = 256;
inline constexpr std::size_t kErrorMessageSize = 2 * kKiB;
inline constexpr std::size_t kConversationTurns = 64;

}  // namespace warrant::agents
