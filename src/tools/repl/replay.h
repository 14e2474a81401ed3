// Repeating a call of `repl-eval` from the record: the session is rebuilt from the credential's earlier entries, and
// every effect is answered as it was then.
#pragma once

#include "base/json.h"
#include "base/result.h"
#include "broker/tool.h"
#include "tools/worktree/options.h"

namespace warrant::tools {

// `ending` is the last message of the LispWorker.
void attach_evaluation(broker::Call& call, const RunPolicy& policy, const JsonObject& ending);

Result<broker::Replayed> replay_evaluation(const ledger::Ledger& ledger, const ledger::Record& record);

}  // namespace warrant::tools
