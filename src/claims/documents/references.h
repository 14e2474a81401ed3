// Reads a sentence in the light of the one before it: "it", "this fee", "also".
#pragma once

#include <vector>

#include "claims/documents/statement.h"

namespace warrant::claims::prose {

// `previous` is the last statement before the sentence, if any. A word that points back to nothing clear stays, and
// must then be on both sides of a comparison.
std::vector<Statement> statements_of(TermSpan sentence, const Statement* previous);

}  // namespace warrant::claims::prose
