// The habits of statistical offices, undone before a table's columns get their types.
#pragma once

#include <string>
#include <vector>

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// "unit,geo\time" over "NR,DE" is two columns, and the letters after the figures of such a table are footnotes.
void split_dimensions(Sheet& sheet);

// ".Alabama" is Alabama, set in under its region.
void remove_indenting_dots(Sheet& sheet);

// "Percent change" under 2023 and 2024 is no period, and its figures are not what their headers say. Gives a warning.
std::vector<std::string> remove_change_lines(Sheet& sheet);

}  // namespace warrant::knowledge
