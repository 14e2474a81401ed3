// What has been said to an agent, and what it answered.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agents/operations/operation.h"

namespace warrant::agents {

struct Turn {
  std::string_view role;  // "user" or "agent"
  std::string content;
  std::string from;
};

// Adds turns with the operation's entry. Call it at most once for an agent in one operation.
Status converse(Operation& operation, NodeId id, const std::vector<Turn>& turns);

}  // namespace warrant::agents
