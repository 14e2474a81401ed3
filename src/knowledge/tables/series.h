// Several files of one kind, such as the pages of a result or one file for each order, are one table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// "orders" for "exports/orders.2.json".
std::string stem_of(std::string_view file_name);

// Joins the sheets of records that have the same path and much the same members.
std::vector<Sheet> join_series(std::vector<Sheet> sheets);

// "order" for "order_17". A year stays, since it says what the rows are about.
std::string without_serial_number(std::string_view stem);

}  // namespace warrant::knowledge
