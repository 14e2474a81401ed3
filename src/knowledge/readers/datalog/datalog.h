// The operator's rules, tied by name to the relations and things of all other files.
#pragma once

#include <span>

#include "base/result.h"
#include "knowledge/fact.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

// Takes the rule files that the sink has gathered. The graph must be indexed, and `relations` sorted.
Status read_datalog(Sink& sink, std::span<const TermId> relations);

}  // namespace warrant::knowledge
