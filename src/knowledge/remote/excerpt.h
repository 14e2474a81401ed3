// The part of the knowledge that bears on a text, as RDF, for a client that judges the text itself.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "knowledge/knowledge.h"
#include "knowledge/remote/statement.h"

namespace warrant::knowledge {

// The facts of the things that the text names, with their names and the axioms of their relations
// and classes. A contested fact comes with all that disputes it.
Result<std::vector<Statement>> excerpt_for(const Knowledge& knowledge, std::string_view text);

}  // namespace warrant::knowledge
