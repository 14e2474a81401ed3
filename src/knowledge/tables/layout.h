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
  std::string title;                  // The last line above the header, if it is brief.
  std::vector<std::string> warnings;  // One for each line below the header that is no row.
};

// One for each table of the grid, which mostly has one. A sheet has only the data rows, and notes what was passed over.
Result<std::vector<Layout>> take_layouts(Grid grid, const SourceOptions& options);

}  // namespace warrant::knowledge
