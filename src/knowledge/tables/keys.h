// Which columns name a table's rows, and what kind of thing a row is.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "knowledge/sources/source.h"
#include "knowledge/tables/columns.h"
#include "knowledge/tables/grid.h"

namespace warrant::knowledge {

struct Keys {
  std::vector<std::uint32_t> name;  // Joined, their cells are the row's name.
  std::vector<std::uint32_t> ids;   // Each of these names the row too, as a SKU does.
  // Tell rows of one name apart. With none, such rows are one thing, and may contradict each other.
  std::vector<std::uint32_t> distinguishing;
  bool lists_pairs = false;        // Two columns, where a name has a row for each of its values.
  std::vector<std::string> nouns;  // The likeliest first.
};

// Being unique is not enough to name rows: in a short table each manufacturer may occur once, and
// Northpeak would then cost what its tent costs. `title` is the table's or its file's name.
Result<Keys> find_keys(const Grid& grid, std::span<const TypedColumn> columns, std::string_view title,
                       const SourceOptions& options);

std::string joined_cells(const Row& row, std::span<const std::uint32_t> columns);

}  // namespace warrant::knowledge
