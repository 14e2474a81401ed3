// The limits of the broker.
#pragma once

#include "base/limit.h"

namespace warrant::broker {

inline constexpr Limit kLabelSize{"label-size", 256, "bytes", "use a shorter reference, key or label"};
inline constexpr Limit kAnswerSize{"answer-size", 8 * kMiB, "bytes", "ask about less in one call"};
// No refusal: past it, a call that costs nothing leaves a digest of its arguments on the record.
inline constexpr Limit kUnchargedInput{"uncharged-input", 4 * kKiB, "bytes", "send arguments that fit the tool"};
inline constexpr Limit kEpisodeWait{"episode-wait", 1800, "seconds", "wait for the episode's running call to end"};
inline constexpr Limit kTokenLifetime{"token-lifetime", std::uint64_t{100} * 366 * 24 * 3600, "seconds",
                                      "use 0 for a token that does not expire"};
inline constexpr Limit kCallAttempts{"call-attempts", 100, "attempts",
                                     "call again when fewer others change the same thing"};

}  // namespace warrant::broker
