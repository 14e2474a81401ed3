// Tables that are laid out for the eye or for an importer, made plain: each row says all that holds for it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "knowledge/sources/source.h"
#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Carries down group labels and what variants share, and makes columns of attribute names and values.
// Gives warnings about the lines that it leaves out.
std::vector<std::string> reshape(Sheet& sheet, const SourceOptions& options);

// `kept` is in order.
void keep_rows(Sheet& sheet, const std::vector<std::uint32_t>& kept);

}  // namespace warrant::knowledge
