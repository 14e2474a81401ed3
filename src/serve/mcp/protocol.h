// The Model Context Protocol, apart from its transports. It keeps no state between messages, so one
// endpoint serves the revisions that open with a handshake (to 2025-11-25) and the one that does not.
#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "broker/caller.h"
#include "serve/gateway.h"
#include "serve/json_rpc.h"

namespace warrant::serve {

// What HTTP says about a message besides its body.
struct McpHeaders {
  std::optional<std::string> version;
  std::optional<std::string> method;
  std::optional<std::string> name;
  std::optional<std::string> idempotency_key;
};

struct McpAnswer {
  Json message;  // Null if there is nothing to answer.
  int http_status = 200;
};

// `message` is one JSON-RPC message or a batch. On stdio there are no `headers`.
[[nodiscard]] McpAnswer answer_mcp(Gateway& gateway, const broker::Caller& caller, Json message,
                                   const McpHeaders* headers);

}  // namespace warrant::serve
