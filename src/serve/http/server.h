// An HTTP server with a thread for each open connection. Calls block on the store and on child
// processes anyway, and this way a request never waits in a queue behind somebody else's.
#pragma once

#include <functional>

#include "serve/http/connection.h"
#include "serve/http/message.h"
#include "serve/http/socket.h"

namespace warrant::serve {

struct HttpService {
  // Runs on many threads at once.
  std::function<HttpResponse(const HttpRequest&)> answer;
  // Optional. Hears of requests that never reached `answer`.
  std::function<void(const HttpResponse&)> turned_away;
  HttpLimits limits;
};

// Serves until `stop` can be read. It then closes the listener, and returns once every request that
// had arrived has been answered.
void serve_http(Listener listener, const HttpService& service, int stop);

}  // namespace warrant::serve
