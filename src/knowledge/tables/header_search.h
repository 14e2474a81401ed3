// Which line of a table is its header.
#pragma once

#include <cstddef>
#include <span>

#include "knowledge/tables/grid.h"

namespace warrant::knowledge {

// The place of the header among the first rows of a table. Titles, comments and lines such as "Account: 1234" may
// come before it.
std::size_t find_header(std::span<const Row> top);

// A cell that shows the row to be no header, or null.
const Cell* data_in_header(const Row& header, const Row* below);

}  // namespace warrant::knowledge
