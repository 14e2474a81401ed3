// Reads the log a page at a time, so that no long scan holds memory, a connection or a snapshot.
#pragma once

#include <functional>
#include <vector>

#include "base/result.h"
#include "ledger/record.h"
#include "ledger/store/store.h"
#include "ledger/store/tables.h"

namespace warrant::ledger {

// The rows come with their objects. `visit` may use the store.
Status for_each_page(Store& store, Filter filter, const std::function<Status(std::vector<EntryRow>&)>& visit);

// The code of the error for a sound entry in the wrong place.
inline constexpr std::string_view kOutOfOrder = "out-of-order";

// Checks what can be checked of one row alone. The error says what is wrong with "it".
Result<Record> check_row(EntryRow& row);

}  // namespace warrant::ledger
