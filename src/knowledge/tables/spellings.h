// Figures and periods as programs and statistical offices spell them, written plainly before a column gets its type.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Gives notes on what is no longer as it was written.
std::vector<std::string> respell_cells(SheetColumn& column);

// Headers such as Jan-24 and Feb-24 become 2024-01 and 2024-02, where each is the month after its neighbour.
void spell_out_months(std::vector<std::string>& headers);

// "2024-06" for "2024M06", and "2019" for "2019 [YR2019]". Empty for any other text.
std::string plain_period(std::string_view text);

}  // namespace warrant::knowledge
