// A2A over JSON-RPC: 1.0, 0.3, and the 0.1 that AILANG World speaks. The method's name tells which.
#pragma once

#include "broker/caller.h"
#include "serve/gateway.h"
#include "serve/http/message.h"

namespace warrant::serve {

[[nodiscard]] HttpResponse post_a2a(Gateway& gateway, const broker::Caller& caller, const HttpRequest& request,
                                    const std::string& base_url);

// The body of the 401 for a request whose token is not valid.
[[nodiscard]] JsonObject a2a_token_error(const HttpRequest& request, broker::Authentication::Status status);

}  // namespace warrant::serve
