#pragma once

#include "base/limit.h"

namespace warrant::claims {

inline constexpr Limit kClaimSize{"claim-size", 4 * kMiB, "bytes", "split the text"};
inline constexpr Limit kSentenceLength{"sentence-length", 400, "words and marks", "split the sentence"};
inline constexpr Limit kClaimTriples{"claim-triples", 5'000, "triples", "split the claim"};
// A verdict is some fifty times the size of its sentence.
inline constexpr Limit kClaimSentences{"claim-sentences", 2'500, "sentences", "split the text"};

}  // namespace warrant::claims
