// The /v1 routes for ordinary programs: tools as plain JSON. An error means that the store is away.
#pragma once

#include "base/result.h"
#include "serve/api/visit.h"
#include "serve/http/message.h"

namespace warrant::serve {

Result<HttpResponse> get_tools(const Visit& visit);
Result<HttpResponse> post_tool(const Visit& visit);
// The version of a tool, which an A2A call may pin.
Result<HttpResponse> get_registry(const Visit& visit);
// What the token grants, and how much of it is spent.
Result<HttpResponse> get_session(const Visit& visit);

}  // namespace warrant::serve
