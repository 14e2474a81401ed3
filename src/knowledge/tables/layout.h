// Telling a table's header and rows from the titles, notes and totals around them.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "knowledge/sources/source.h"
#include "knowledge/tables/grid.h"
#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

struct Layout {
  Sheet sheet;
  std::vector<std::string> warnings;  // One for each line below the header that is no row.
};

// The sheet has only the data rows, and notes what was passed over.
Result<Layout> take_layout(Grid grid, const SourceOptions& options);

}  // namespace warrant::knowledge
