// Labels that name a whole beside its parts, so that no sum is needed to tell: rates and means have none.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// `keys` holds the name_key() of every value of a column, and the numbers of some of those values are returned.

// "Total" or "Both sexes", and a country among its own states, where the column is a dimension of the table.
std::vector<std::uint32_t> named_wholes(const Sheet& sheet, const SheetColumn& labels,
                                        const std::vector<std::string>& keys);
// "World" and "Euro area". They overlap, and stand in alphabetical order among the countries.
std::vector<std::uint32_t> groups_of_countries(const Sheet& sheet, const SheetColumn& labels,
                                               const std::vector<std::string>& keys);
// Years among their quarters or months, and quarters among their months.
std::vector<std::uint32_t> longer_periods(const Sheet& sheet, const SheetColumn& periods,
                                          const std::vector<std::string>& keys);
// First or last rows that fill none of the columns which all others fill, as the balances of a statement do.
std::vector<std::uint32_t> summary_rows(const Sheet& sheet);
// The only country among other places, or kAbsent.
std::uint32_t lone_country(const std::vector<std::string>& keys);

}  // namespace warrant::knowledge
