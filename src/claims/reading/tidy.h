// Rewrites a few turns of phrase into the plainer ones that the grammar knows.
#pragma once

#include <vector>

#include "claims/reading/items.h"

namespace warrant::claims {

// With `loose`, also those that could as well be read as they stand.
void tidy(std::vector<Item>& items, bool loose);

}  // namespace warrant::claims
