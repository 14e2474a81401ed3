// From source files to a finished index: read, import tables, reason, index names.
#pragma once

#include "base/result.h"
#include "knowledge/contents.h"

namespace warrant::knowledge {

class Input;
class Sink;

// Reads the file that the sink is at.
Status read_format(Input& input, Sink& sink);

Result<Index> build_index(const Sources& sources, const LoadOptions& options);

}  // namespace warrant::knowledge
