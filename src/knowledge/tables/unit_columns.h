// Columns that hold the unit of another, row by row: "Currency" beside "Price".
#pragma once

#include <string_view>

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Writes each such unit after its number, as if the cell had held both. Otherwise 500 g would pass for 500 kg.
void join_unit_columns(Sheet& sheet);

bool names_money(std::string_view header);

}  // namespace warrant::knowledge
