// Finds the numbers, amounts, dates and times of a sentence: "about 5 pounds", "before June 2024".
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "claims/english/tokens.h"
#include "claims/formula/stated_value.h"

namespace warrant::claims {

struct ValueMatch {
  // kMultiple is "twice", and kChange "doubled". Their words say "times" and "grew" as well as the number.
  enum class Form : std::uint8_t { kPlain, kMultiple, kChange };

  StatedValue value;
  std::size_t length = 0;
  Form form = Form::kPlain;  // In tokens.
};

// The longest value that starts at `tokens[at]`. Without `ranges`, "from 5 to 8" is two values.
std::optional<ValueMatch> read_value(std::span<const Token> tokens, std::size_t at, bool ranges = true);

// "Twice", "double" or "tripled".
bool is_a_multiple(const Token& token);

}  // namespace warrant::claims
