// An entry in brief, as `log`, `erase` and `audit --receipt` show it.
#pragma once

#include <string>

#include "base/json.h"
#include "base/terminal.h"
#include "ledger/record.h"

namespace warrant::cli {

// One line that is safe for a terminal.
std::string entry_line(const ledger::Record& record, const Painter& paint);

// The entry as World's clients read it, and beside it the members of its invocation record.
JsonObject entry_summary_json(const ledger::Record& record);

}  // namespace warrant::cli
