// After a crash: a call that had announced an effect, and has no entry, gets an `indeterminate` one.
#pragma once

#include <cstddef>

#include "base/result.h"
#include "ledger/ledger.h"

namespace warrant::broker {

// Leaves alone the calls that are still running, in any process.
Status recover(ledger::Ledger& ledger);

// Calls that have announced an effect and have no entry yet, running or not.
Result<std::size_t> count_open_intents(const ledger::Ledger& ledger);

}  // namespace warrant::broker
