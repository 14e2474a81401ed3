// Facts, places and conflicts in words, as messages cite them.
#pragma once

#include <string>

#include "knowledge/knowledge.h"

namespace warrant::knowledge {

// "Summit Tent, Price, 310 USD"
std::string describe(const Knowledge& knowledge, const Triple& triple);
// "products.csv, line 7"
std::string describe(const Origin& origin);
// The reason, then each fact with its place.
std::string describe(const Knowledge& knowledge, const Conflict& conflict);

}  // namespace warrant::knowledge
