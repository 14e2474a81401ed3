// Rewrites a few turns of phrase into the plainer ones that the grammar knows.
#pragma once

#include <vector>

#include "claims/reading/items.h"

namespace warrant::claims {

void tidy(std::vector<Item>& items, Liberties liberties);

}  // namespace warrant::claims
