// What clients can ask of the agents. docs/agent-tools.md gives the arguments and the replies.
#pragma once

#include "base/json.h"
#include "base/result.h"

namespace warrant::agents {

class Operation;
using Request = Result<JsonObject> (*)(Operation&);

Result<JsonObject> list_agents(Operation& operation);
Result<JsonObject> read_agent(Operation& operation);
Result<JsonObject> query_agents(Operation& operation);

Result<JsonObject> submit_claim(Operation& operation);
Result<JsonObject> verify_claim(Operation& operation);

Result<JsonObject> write_agent(Operation& operation);
Result<JsonObject> kill_agent(Operation& operation);
Result<JsonObject> heal_agent(Operation& operation);

Result<JsonObject> send_message(Operation& operation);
Result<JsonObject> read_inbox(Operation& operation);
Result<JsonObject> get_conversation(Operation& operation);

}  // namespace warrant::agents
