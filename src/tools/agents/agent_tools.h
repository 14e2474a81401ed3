// The tools through which clients reach the agents of a `.tardy` program.
#pragma once

#include <memory>

#include "agents/system.h"
#include "broker/tool.h"
#include "tools/agents/judge.h"
#include "tools/claims/grounds.h"

namespace warrant::tools {

// Add these last: a small program's values become tools too, under names that are still free.
void add_agent_tools(broker::ToolTable& tools, const std::shared_ptr<agents::System>& system,
                     const std::shared_ptr<LiveGrounds>& grounds, const std::shared_ptr<reports::Examiner>& examiner);

}  // namespace warrant::tools
