// The tools with which an agent works in its episode's worktree.
#pragma once

#include <memory>

#include "base/result.h"
#include "broker/tool.h"
#include "ledger/ledger.h"
#include "tools/worktree/options.h"

namespace warrant::tools {

// Fails if the options cannot be served, for example a folder of examples that cannot be read.
Status add_worktree_tools(broker::ToolTable& table, const std::shared_ptr<ledger::Ledger>& ledger,
                          WorktreeOptions options);

// Runs a recorded `ailang-run` again, with every file and other input taken from the record.
Result<broker::Replayed> replay_run(const ledger::Ledger& ledger, const ledger::Record& record);

}  // namespace warrant::tools
