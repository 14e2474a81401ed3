// Rows that sum or compare other rows, as a country does among its provinces. Sums and ranks must leave them out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// For a sheet that has its types and keys. Fills in `is_total`, and gives warnings that name those rows.
std::vector<std::string> set_totals_apart(Sheet& sheet);

// "% change" and "Percent of total", but not "Milk 2%".
bool labels_percentages(std::string_view label);

}  // namespace warrant::knowledge
