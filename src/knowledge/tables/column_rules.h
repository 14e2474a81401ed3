// What the operator's dictionary says of columns that must be known while the tables are still being read.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "knowledge/load.h"
#include "knowledge/sources/source.h"
#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Takes out the private columns, which thus never become facts or names, and declares the joins.
Status apply_column_rules(std::span<const ColumnRule> rules, std::vector<Sheet>& sheets, const Sources& sources);

// "order_lines", "Order lines" and "order line" all name one table.
bool names_sheet(std::string_view name, const Sheet& sheet);

}  // namespace warrant::knowledge
