// Groups the words of a clause into phrases and lists, and marks what each belongs to.
#pragma once

#include <optional>

#include "claims/documents/statement.h"

namespace warrant::claims::prose {

// Adds to the statement's terms. `verb` is the main verb, if `terms` are the main clause and have one.
void add_phrases(TermSpan terms, const std::optional<VerbGroup>& verb, bool attached, Statement& statement);

}  // namespace warrant::claims::prose
