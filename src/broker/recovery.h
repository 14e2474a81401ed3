// After a crash: a call that had announced an effect, and has no entry, gets an `indeterminate` one.
#pragma once

#include <cstddef>

#include "base/json.h"
#include "base/result.h"
#include "ledger/ledger.h"

namespace warrant::broker {

// Leaves alone the calls that are still running, in any process.
Status recover(ledger::Ledger& ledger);

// What to note, before an announcement, for a list that a long call builds bit by bit: only the items that have
// changed, by key, with null for one that is gone. Recovery gives all the items in key order. A call that ends must
// note the whole list itself.
[[nodiscard]] Json list_update(JsonObject items);

// Calls that have announced an effect and have no entry yet, running or not.
Result<std::size_t> count_open_intents(const ledger::Ledger& ledger);

}  // namespace warrant::broker
