// What else a column of figures is called, where its header says too little or too much.
#pragma once

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// "Value" in gdp.csv is the GDP, and "Literacy rate (NSO)" the literacy rate. For a sheet that has its keys.
void add_plain_labels(Sheet& sheet);

}  // namespace warrant::knowledge
