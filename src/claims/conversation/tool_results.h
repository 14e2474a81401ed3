// The tool results of a conversation as files of knowledge, with each thing as it was last seen.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "claims/conversation/messages.h"
#include "claims/verifier.h"
#include "knowledge/supplied/supplied.h"

namespace warrant::claims {

struct ToolResults {
  std::vector<knowledge::SuppliedFile> files;  // `order.call3.json` is from the third call.
  std::vector<Action> actions;                 // One for each call.
  std::vector<std::string> set_aside;          // Each names a result that is not used, and says why.
};

ToolResults results_of(std::span<const ToolCall> calls);

}  // namespace warrant::claims
