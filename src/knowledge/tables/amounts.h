// What stands outside a column and changes its numbers: a scale in a title, minor units, a billing period.
#pragma once

#include <string>
#include <vector>

#include "knowledge/sources/source.h"
#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Both give warnings about what they could not settle.

// Before typing: writes 1500 as 15.00 where the records or the options say that money is counted in minor units.
std::vector<std::string> spell_out_minor_units(Sheet& sheet, const Sheet* parent, const SourceOptions& options);

// For a sheet whose columns have their types.
std::vector<std::string> settle_amounts(Sheet& sheet);

// 2 for USD, and 0 for JPY.
int minor_digits(std::string_view currency);

}  // namespace warrant::knowledge
