// `--state` and `--store`, for every command that uses the record.
#pragma once

#include <memory>
#include <vector>

#include "base/result.h"
#include "cli/command.h"
#include "ledger/ledger.h"
#include "ledger/location.h"

namespace warrant::cli {

std::vector<Option> state_options();
// `options`, then the two above.
std::vector<Option> with_state_options(std::vector<Option> options);

// The folder is --state, else $WARRANT_STATE, else $XDG_STATE_HOME/warrant, else ~/.local/state/warrant. The store is
// --store, else $WARRANT_STORE, else SQLite in that folder.
Result<ledger::Location> state_location(const Arguments& arguments);

// Opening for writing also recovers the calls that a crash cut off.
Result<std::shared_ptr<ledger::Ledger>> open_ledger(const Arguments& arguments,
                                                    ledger::Access access = ledger::Access::kCreate);
// The same, but a state that cannot be written, as on a full disk, is opened for reading.
Result<std::shared_ptr<ledger::Ledger>> open_for_listing(const Arguments& arguments);

}  // namespace warrant::cli
