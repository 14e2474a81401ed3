// A check, a run of tests or a command, as the operator's page shows it.
#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "ledger/ledger.h"

namespace warrant::serve {

// "passed", "failed", "no_results" or how a command was cut short. Nothing if the facts note no run.
[[nodiscard]] std::optional<std::string> outcome_of_run(const JsonObject& facts);

// `{command?, exit_code?, ending?, junit?, notices, tests?, failures: [{name, suite, file, message}]}`
[[nodiscard]] JsonObject run_card(const ledger::Ledger& ledger, const ledger::Record& record, const JsonObject& output);

}  // namespace warrant::serve
