// Inferring what each column holds, and reading its cells accordingly.
#pragma once

#include <cstdint>
#include <optional>

#include "base/result.h"
#include "knowledge/sources/source.h"
#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Also removes the cells that only say "unknown", such as N/A. Fails on a number or date that can
// be read in two ways when neither its table nor the options decide.
// Knowledge that was recorded has loaded before, and opens as it did then.
Status type_columns(Sheet& sheet, const SourceOptions& options, bool is_recorded);

// Each gives nothing for a value that does not fit, which then counts as text.
std::optional<Quantity> quantity_in(const SheetColumn& column, std::uint32_t value);
std::optional<Date> date_in(const SheetColumn& column, std::uint32_t value);
std::optional<bool> truth_in(const SheetColumn& column, std::uint32_t value);

}  // namespace warrant::knowledge
