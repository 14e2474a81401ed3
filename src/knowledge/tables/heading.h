// The top of a table: its titles, and a header of one line or several.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "knowledge/sources/source.h"
#include "knowledge/tables/grid.h"

namespace warrant::knowledge {

// The header is looked for among so many rows.
inline constexpr std::size_t kHeadingRows = 150;

// The code of the failure where the first line is data.
inline constexpr std::string_view kNoHeader = "no-header";

struct Heading {
  std::vector<std::string> captions;
  std::vector<std::string> warnings;  // About lines that might have been rows.
  std::vector<Row> lines;             // Of the header, as they stand. The first sets the number of fields.
  std::vector<std::string> headers;   // Empty for a column that has none. Neighbours with one header hold a list.
};

// Removes these lines from `grid`, and notes there what they were.
Result<Heading> take_heading(Grid& grid, const SourceOptions& options);

// "Sales 2024" from both lines. "No." under "Yes" adds nothing.
std::string header_under(std::string_view above, std::string_view below);

// "Population" for "Population¹", and "12.5" for "12.5 [p]".
std::string_view without_footnote_mark(std::string_view text);

}  // namespace warrant::knowledge
