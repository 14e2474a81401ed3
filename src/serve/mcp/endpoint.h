// MCP's Streamable HTTP transport.
#pragma once

#include "broker/caller.h"
#include "serve/gateway.h"
#include "serve/http/message.h"

namespace warrant::serve {

[[nodiscard]] HttpResponse post_mcp(Gateway& gateway, const broker::Caller& caller, const HttpRequest& request);

}  // namespace warrant::serve
