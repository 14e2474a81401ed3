// Finds the numbers, amounts, dates and times of a sentence: "about 5 pounds", "before June 2024".
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "claims/english/tokens.h"
#include "claims/formula/stated_value.h"

namespace warrant::claims {

struct ValueMatch {
  StatedValue value;
  std::size_t length = 0;  // In tokens.
};

// The longest value that starts at `tokens[at]`. Without `ranges`, "from 5 to 8" is two values.
std::optional<ValueMatch> read_value(std::span<const Token> tokens, std::size_t at, bool ranges = true);

}  // namespace warrant::claims
