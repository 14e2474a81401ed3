// Telling a table's header and rows from the titles, notes and totals around them.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "knowledge/sources/source.h"
#include "knowledge/tables/grid.h"

namespace warrant::knowledge {

struct Layout {
  std::vector<std::string> headers;   // Empty for a column with no header and no cell.
  std::vector<std::string> warnings;  // One for each line below the header that is no row.
};

// Leaves only the data rows in `grid`, and notes there what it passed over.
Result<Layout> take_layout(Grid& grid, const SourceOptions& options);

}  // namespace warrant::knowledge
