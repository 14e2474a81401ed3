// Turns the requests of a Lisp session into calls of the broker.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "broker/broker.h"
#include "machine/effects.h"
#include "tools/repl/operations.h"

namespace warrant::tools {

inline constexpr std::string_view kReplEvalTool = "repl-eval";

class ReplDoor {
 public:
  // `product` gives the broker that holds every other tool, for tool/call.
  ReplDoor(std::shared_ptr<ledger::Ledger> ledger, const ReplPlace& place, std::function<broker::Broker&()> product);

  // A failure's code says what kind it is, such as "file/not-found" or "denied/budget".
  Result<Json> perform(const broker::Caller& caller, std::string_view operation, const Json& arguments);

 private:
  Result<Json> call_tool(const broker::Caller& caller, const JsonObject& request);

  broker::Broker operations_;
  std::function<broker::Broker&()> product_;
};

}  // namespace warrant::tools
