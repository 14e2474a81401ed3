// AGENTS.md: one page from which an agent can work. Its list of tools comes from the tool table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "broker/tool.h"

namespace warrant::serve {

// Without a `base_url` the page leaves out how to connect.
[[nodiscard]] std::string agent_guide(const std::vector<const broker::Tool*>& tools, std::string_view base_url);

}  // namespace warrant::serve
