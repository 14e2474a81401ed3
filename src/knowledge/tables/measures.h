// Columns of amounts, as opposed to years, ids and ranks.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

bool is_measure(const SheetColumn& column);
bool is_money(const SheetColumn& column);

// Writes each number out with its unit, after `change` has seen it with its row. `how` is for the description.
void rewrite_numbers(SheetColumn& column, const std::string& how,
                     const std::function<void(std::uint32_t, Quantity&)>& change);

}  // namespace warrant::knowledge
