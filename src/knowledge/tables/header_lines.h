// Lines below a header that only describe the columns again: their units, labels, tags or types.
#pragma once

#include "knowledge/tables/grid.h"
#include "knowledge/tables/heading.h"

namespace warrant::knowledge {

// Removes them from `grid`, and adds to the headers what they say.
void take_column_descriptions(Grid& grid, Heading& heading);

}  // namespace warrant::knowledge
