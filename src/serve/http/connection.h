// One HTTP/1.1 connection: bytes to requests, and responses to bytes.
#pragma once

#include <chrono>
#include <string>
#include <variant>

#include "base/limit.h"
#include "serve/http/message.h"
#include "serve/limits.h"

namespace warrant::serve {

struct HttpLimits {
  Limit head = kRequestHeadSize;
  Limit body = kRequestSize;
  Limit pause = kRequestPause;
  Limit duration = kRequestTime;
  Limit idle = kIdleTime;
  Limit connections = kConnections;
  // How long a new client waits for the thread of one that is dropped in its favour.
  std::chrono::milliseconds handover{1000};
};

// Does not own its socket.
class HttpConnection {
 public:
  struct Closed {};
  // A response here turns the client away: what it sent was malformed, too large or too slow.
  using Arrival = std::variant<HttpRequest, HttpResponse, Closed>;

  HttpConnection(int socket, const HttpLimits& limits) : socket_(socket), limits_(limits) {}

  [[nodiscard]] Arrival read();
  // Answers the request that was read last. Returns whether another may follow.
  [[nodiscard]] bool answer(const HttpResponse& response, bool last);
  // Sends a response to a client that may still be sending, and ends the exchange.
  void turn_away(const HttpResponse& response);

 private:
  int socket_;
  const HttpLimits& limits_;
  std::string unread_;
  bool first_ = true;
  bool keep_alive_ = false;
  bool head_only_ = false;
};

}  // namespace warrant::serve
