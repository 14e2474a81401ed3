// An export of orders with a line for each item, in which only the first line has the order's own amounts.
#pragma once

#include <optional>

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Leaves a row for each order, and gives their items as a table whose `parent_rows` point there.
std::optional<Sheet> take_line_items(Sheet& sheet);

}  // namespace warrant::knowledge
