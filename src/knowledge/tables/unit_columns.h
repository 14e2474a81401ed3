// Columns that hold the unit of another, row by row: "Currency" beside "Price".
#pragma once

#include <span>
#include <string>

#include "knowledge/tables/grid.h"

namespace warrant::knowledge {

// Writes each such unit after its number, as if the cell had held both. Otherwise 500 g would pass for 500 kg.
void join_unit_columns(Grid& grid, std::span<const std::string> headers);

}  // namespace warrant::knowledge
