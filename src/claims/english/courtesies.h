// Greetings, thanks and the like: the parts of a reply that claim nothing.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "claims/verdict.h"

namespace warrant::claims {

// What is left of the sentence at `span` without the courtesies that open and close it. Empty when it has nothing
// else. `more` are the operator's, beside those of lib/english/courtesies.txt.
TextSpan without_courtesies(std::string_view text, TextSpan span, std::span<const std::string> more);

}  // namespace warrant::claims
