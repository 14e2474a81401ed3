// Every route of `warrant serve --http`, and what each demands of a request before it runs.
#pragma once

#include "serve/gateway.h"
#include "serve/http/server.h"
#include "serve/http/site.h"

namespace warrant::serve {

// Both arguments must outlive the service.
[[nodiscard]] HttpService daemon_service(Gateway& gateway, const Site& site);

}  // namespace warrant::serve
