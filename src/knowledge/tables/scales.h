// Scales and units that a title, another column or the label of a row gives to figures.
#pragma once

#include <string>
#include <vector>

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// For a sheet whose columns have their types. Gives warnings about the columns that a title may also mean.
std::vector<std::string> apply_scales(Sheet& sheet);

}  // namespace warrant::knowledge
