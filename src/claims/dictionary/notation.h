// The lines of a phrasings file that describe the data rather than its English:
//
//   column orders.fee: means delivery charge; unit USD; scale 0.01
//   value STS OPEN: available
//   measure margin: (revenue - cogs) / revenue
//   table reservation: supplied
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "claims/catalog/catalog.h"
#include "claims/phrasings.h"

namespace warrant::claims {

// Whether the line starts with one of the four words above.
bool is_dictionary_line(std::string_view line);
// A failure does not name `place`.
Result<void> read_dictionary_line(std::string_view line, const std::string& place, Phrasings& phrasings);

// One note for each column. Those that name a table come first, and hold what is said of that header in any table.
std::vector<Phrasings::ColumnNote> gathered_notes(const std::vector<Phrasings::ColumnNote>& lines);

// The columns that a measure's expression names. Fails for one that is malformed.
Result<std::vector<std::string>> names_in_expression(std::string_view expression);

// A table, header or code as a line must spell it: in quotation marks where it would be misread without.
std::string dictionary_spelling(std::string_view name);
std::string_view role_word(ColumnRole role);

}  // namespace warrant::claims
