// Lays the rows that came with a call over the operator's tables of the same things.
#pragma once

#include <vector>

#include "knowledge/sources/source.h"
#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Before the series are joined: keeps supplied files among themselves, and marks those that are only a part.
void mark_supplied(std::vector<Sheet>& sheets, const Sources& sources);

// A supplied table joins the operator's table of its kind. Where both have a row with the same id, the supplied cells
// count, and the operator's row loses those that they replace or put in doubt.
void override_rows(std::vector<Sheet>& sheets, const Sources& sources);

}  // namespace warrant::knowledge
