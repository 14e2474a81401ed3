// Cells that hold several values: lists, and paths of categories.
#pragma once

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Where the header allows it, each item becomes a value of its own.
void split_lists(SheetColumn& column);

}  // namespace warrant::knowledge
