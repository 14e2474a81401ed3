// MCP's stdio transport: one JSON message a line.
#pragma once

#include <string>

#include "base/result.h"
#include "serve/gateway.h"

namespace warrant::serve {

struct StdioEnds {
  int input;
  int output;
  int stop;  // Readable once the server should stop.
};

// Answers in the order of asking. When the input ends it answers what has been asked; when told to
// stop it finishes the running call alone. An empty `token` gives the tools that need none.
Status serve_stdio(Gateway& gateway, const std::string& token, StdioEnds ends);

}  // namespace warrant::serve
