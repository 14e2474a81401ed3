// "I've cancelled your order" holds if a tool call of the conversation did just that.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "claims/verifier.h"

namespace warrant::claims {

// A grounded part, if the clause at `span` says that something was done and a call that succeeded accounts for all
// of its words. An unknown one if the last such call failed.
std::optional<Part> judge_action(std::string_view text, TextSpan span, std::span<const Action> actions);

}  // namespace warrant::claims
