// The one door: every tool call is validated, authorised, charged, performed and recorded here.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "broker/caller.h"
#include "broker/tool.h"
#include "ledger/ledger.h"
#include "ledger/record.h"

namespace warrant::broker {

struct Request {
  std::string tool;
  JsonObject arguments;
  std::string transport = "cli";  // "mcp", "a2a", "http", "repl" or "cli".
  // Sending the same call under the same key again returns the stored reply and does nothing.
  // Keys belong to the episode or, without one, to the credential.
  std::string idempotency_key;
  std::string reference;     // The caller's own label, such as a ticket number.
  std::string tool_version;  // If set, the call is refused unless this is the tool's version.
  // The caller's token was checked for this very call, and nothing has been waited for since.
  bool just_authenticated = false;
};

enum class Ending : std::uint8_t {
  kOk,
  kRefused,
  kDenied,
  kBadArguments,   // They do not fit the schema. MCP sets `isError`.
  kFailed,         // The handler failed. MCP sets `isError`.
  kIndeterminate,  // A stored reply of a call that was cut off. MCP sets `isError`.
  kUnknownTool,    // No such tool, or not one of this caller's. Recorded all the same.
  kKeyInUse,       // The idempotency key belongs to another call, or to one that still runs.
};

struct Reply {
  Ending ending = Ending::kOk;
  // The result, with `world` and `provenance`. To what the tool put in the latter, the broker adds
  // `entry_index`, `entry_hash`, `world_ref` and `invocation_id`.
  JsonObject body;
  ledger::Index entry = 0;
  std::string world_ref;
  std::string invocation_id;
  bool repeated = false;  // This is the stored reply to an earlier request.

  [[nodiscard]] bool is_error() const {
    return ending != Ending::kOk && ending != Ending::kRefused && ending != Ending::kDenied;
  }
};

// What goes into every invocation record.
struct Settings {
  std::string program;  // The version of the `.tardy` program.
  JsonObject policy;    // Keep it small: only what differs from the defaults, say.
};

// Any number of threads may call at once, and a handler may itself call the broker.
class Broker {
 public:
  // Turns the intents that dead processes left open into `indeterminate` entries.
  static Result<std::unique_ptr<Broker>> open(std::shared_ptr<ledger::Ledger> ledger, ToolTable tools,
                                              Settings settings = {});
  Broker(std::shared_ptr<ledger::Ledger> ledger, ToolTable tools, Settings settings);

  // Exactly the tools that the caller may use, in the table's order.
  [[nodiscard]] std::vector<const Tool*> visible_tools(const Caller& caller) const;

  // Blocks until the call's entry is durable. An error means that the store could not be reached
  // or written; its message says whether anything may have been done.
  Result<Reply> call(const Caller& caller, const Request& request);

  // The reply that was stored under an idempotency key, and the keys that the caller has used.
  Result<std::optional<Reply>> stored_reply(const Caller& caller, std::string_view key) const;
  Result<std::vector<std::pair<std::string, ledger::Index>>> stored_keys(const Caller& caller) const;

  [[nodiscard]] ledger::Ledger& ledger() const { return *ledger_; }
  [[nodiscard]] const ToolTable& tools() const { return tools_; }

 private:
  class Dispatch;

  std::shared_ptr<ledger::Ledger> ledger_;
  ToolTable tools_;
  Settings settings_;
};

}  // namespace warrant::broker
