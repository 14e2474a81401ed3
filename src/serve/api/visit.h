// What a route is given.
#pragma once

#include <string>
#include <string_view>

#include "broker/caller.h"
#include "serve/gateway.h"
#include "serve/http/message.h"

namespace warrant::serve {

struct Visit {
  Gateway& gateway;
  const HttpRequest& request;
  const broker::Caller& caller;  // Grants nothing on a route that needs no token.
  std::string_view name;         // What the path has in place of the route's final "*".
  std::string base_url;
};

}  // namespace warrant::serve
