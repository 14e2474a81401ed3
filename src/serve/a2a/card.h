// The agent card. One document holds the fields of A2A 1.0, 0.3 and 0.1.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "broker/tool.h"

namespace warrant::serve {

[[nodiscard]] JsonObject agent_card(const std::vector<const broker::Tool*>& tools, const std::string& base_url);

// For those who have shown no token.
[[nodiscard]] JsonObject public_agent_card(const std::string& base_url);

}  // namespace warrant::serve
