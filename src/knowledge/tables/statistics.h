// The habits of statistical offices, undone before a table's columns get their types.
#pragma once

#include <string>
#include <vector>

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// "unit,geo\time" over "NR,DE" is two columns, and the letters after the figures of such a table are footnotes.
void split_dimensions(Sheet& sheet);

// A header over a column of codes also stands over the unheaded names beside them.
void head_names_beside_codes(Sheet& sheet);

// ".Alabama" is Alabama, set in under its region.
void remove_indenting_dots(Sheet& sheet);

// "Percent change" under 2023 and 2024 is no period, and its figures are not what their headers say. Gives a warning.
std::vector<std::string> remove_change_lines(Sheet& sheet);

// A first or last line that has only figures, which are sums of the others. Gives a warning.
std::vector<std::string> remove_unlabelled_total(Sheet& sheet);

}  // namespace warrant::knowledge
