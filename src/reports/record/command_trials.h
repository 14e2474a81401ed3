// The trials in a recorded command: one for each step of a line of shell.
#pragma once

#include <vector>

#include "reports/record/trial.h"

namespace warrant::reports {

// `fact` is the entry's fact `exec`.
Result<std::vector<Trial>> command_trials(const ledger::Ledger& ledger, const ledger::Record& record,
                                          const JsonObject& fact);

}  // namespace warrant::reports
