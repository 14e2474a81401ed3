// Half a file often parses: a row cut after "31" says 31, and missing rows change counts.
#pragma once

#include "base/result.h"
#include "knowledge/sources/source.h"

namespace warrant::knowledge {

// Fails for a table that ends within a line while a program has it open for writing.
Status check_no_row_is_being_written(const SourceFile& file);

// Reads a file that has changed, and fails if it is not whole yet. `before` is its last good version, if any. A file
// that only grows may stay open, and is read up to its last line break; then the result is false, as more is to come.
// So it is for one that was rewritten in place and has lost its last lines, which is marked as partial for a while.
Result<bool> read_if_finished(SourceFile& file, const SourceFile* before);

}  // namespace warrant::knowledge
