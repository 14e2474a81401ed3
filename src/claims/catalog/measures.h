// Measures that are no column, but follow from a table's columns: a margin, a cost per click.
#pragma once

#include <deque>

#include "claims/catalog/catalog.h"

namespace warrant::claims {

// Those of the operator's dictionary and of lib/english/ratios.txt for which the table has the columns.
std::deque<Column> computed_measures(const Table& table, const Phrasings& phrasings);

// An account's budget, as a column of its invoices.
std::deque<Column> borrowed_measures(const Table& table);

}  // namespace warrant::claims
