// Where a table ends: at its notes, or at the header of another table.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>

#include "base/result.h"
#include "knowledge/tables/grid.h"
#include "knowledge/tables/heading.h"

namespace warrant::knowledge {

// Whether a row of a delimited file has the fields that its header names, and no more that are filled.
bool has_width_of(const Row& row, const Row& header);

// In these, `waiting` holds the last line that is surely a row, and the lines since.

// Whether `row` is as surely one, and with it all that are waiting.
bool continues_table(const Heading& heading, const std::deque<Row>& waiting, const Row& row);
// The place of the titles or header of another table, if `row` is its first. Fails if they might be rows as well.
Result<std::optional<std::size_t>> start_of_next_table(const Heading& heading, const std::deque<Row>& waiting,
                                                       const Row& row);
// How many of the lines come before the notes that end the table.
std::size_t start_of_notes(const Heading& heading, const std::deque<Row>& waiting);

}  // namespace warrant::knowledge
