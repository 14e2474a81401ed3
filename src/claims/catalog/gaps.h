// What an empty cell means. By itself it decides nothing, but a table may show that it stands for "none".
#pragma once

#include "claims/catalog/catalog.h"

namespace warrant::claims {

// Sets `Column::gaps` for each column of the table.
void explain_gaps(Table& table, const knowledge::Knowledge& knowledge);

}  // namespace warrant::claims
