// Greetings, thanks and the like: the parts of a reply that claim nothing.
#pragma once

#include <string_view>

#include "claims/phrasings.h"
#include "claims/verdict.h"

namespace warrant::claims {

// What is left of the sentence at `span` without the courtesies that open and close it. Empty when it has nothing
// else. They are those of lib/english/courtesies.txt and the operator's.
TextSpan without_courtesies(std::string_view text, TextSpan span, const Phrasings& phrasings);

}  // namespace warrant::claims
