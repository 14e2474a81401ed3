// `repl-eval`: the Lisp as a tool, with a session for each credential.
#pragma once

#include <functional>
#include <memory>

#include "broker/broker.h"
#include "tools/worktree/options.h"

namespace warrant::tools {

// `product` gives the broker that will hold `table`, for the calls that evaluated code makes.
void add_repl_tool(broker::ToolTable& table, const std::shared_ptr<ledger::Ledger>& ledger,
                   const WorktreeOptions& options, std::function<broker::Broker&()> product);

}  // namespace warrant::tools
