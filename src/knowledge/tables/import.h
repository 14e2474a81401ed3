// Turning tables into facts: a row becomes a thing, a column a relation, each cell a fact, and a
// column that refers to rows also a link to them.
#pragma once

#include "base/result.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

// Takes the tables that the sink has gathered. True if some row stands in two of them, which may then disagree.
Result<bool> import_tables(Sink& sink);

}  // namespace warrant::knowledge
