// A sentence as terms: amounts read, phrases in their common form, and "we" and "you" known.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "claims/documents/term.h"
#include "claims/documents/voice.h"

namespace warrant::claims::prose {

// What the forms and synonyms of a word have in common.
std::vector<std::string> stems_of(const Term& term);

// Empty for a sentence over the limit on length.
Terms terms_of(std::string_view text, TextSpan span, const Voice& voice);
inline Terms terms_of(std::string_view text, const Voice& voice) { return terms_of(text, {0, text.size()}, voice); }

}  // namespace warrant::claims::prose
