// Which columns name a table's rows, and what kind of thing a row is.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"
#include "knowledge/sources/source.h"
#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Being unique is not enough to name rows: in a short table each manufacturer may occur once, and
// Northpeak would then cost what its tent costs.
Result<Keys> find_keys(const Sheet& sheet, const SourceOptions& options);

// What a header names, less the words that only say it is a name or id: "product" for "Product name".
std::string thing_named_by(std::string_view header);
// Whether `thing` is `noun` or its last word, in full or as headers shorten it: "appt", "po".
bool stands_for(std::string_view thing, std::string_view noun);
// Whether the rows are things that happen, such as orders.
bool holds_events(const Sheet& sheet);

std::string joined_cells(const Sheet& sheet, std::uint32_t row, std::span<const std::uint32_t> columns);

}  // namespace warrant::knowledge
