// What a text mentions of sources that are too large to read again for each call.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "base/result.h"
#include "knowledge/knowledge.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

// Gives the sink the rows and facts that `base` has from the files called `names` about whatever `text` names, with
// the rows that are joined to them, and all their sentences and short tables. The sink's sources list those files too.
Status copy_mentioned(const Knowledge& base, const std::set<std::string, std::less<>>& names, std::string_view text,
                      Sink& sink);

}  // namespace warrant::knowledge
