// Who asks something of the agents, and what they get back.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agents/options.h"
#include "base/json.h"
#include "ledger/state.h"

namespace warrant::agents {

struct Client {
  std::string credential;
  // The agents that it may act as, with all inside them. Without a list, it may act as any.
  std::optional<std::vector<std::string>> acts_as;
  Judge judge;  // if empty, the one of the Options
};

// The `code` of the failure of a request whose reads another's commit came between. Make it again.
inline constexpr std::string_view kOvertaken = "overtaken";

// A request changes nothing by itself. Commit `writes` with the request's log entry and then call
// `committed`; if a write finds another version than it expects, make the request again.
struct Outcome {
  JsonObject reply;  // a refusal is {"ok": false, "refused": ...}
  std::vector<ledger::StateWrite> writes;
  std::function<void(ledger::Index entry)> committed;
};

}  // namespace warrant::agents
