// The one spelling that formulas give a number, amount, date or time: "about 1.18 million USD", "before 2024-06-30".
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "claims/formula/stated_value.h"

namespace warrant::claims {

// Where it was `written` as bare figures, those are kept, since they may be an identifier: "007", "10234".
std::string write_stated(const StatedValue& value, std::string_view written = {});

// Reads that spelling, and the usual ones of cells: "$540K", "10-20 days", "01:00:00+1", "Mon", "08/2028".
// The whole text must be the value.
std::optional<StatedValue> read_stated(std::string_view text);

// "1,585,000.50"
std::string with_thousands(const knowledge::Decimal& number);

}  // namespace warrant::claims
