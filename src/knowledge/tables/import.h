// Turning tables into facts: a row becomes a thing, a column a relation, and a cell that names a
// row, in any table, a reference to it.
#pragma once

#include "base/result.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

// Takes the tables that the sink has gathered.
Status import_tables(Sink& sink);

}  // namespace warrant::knowledge
