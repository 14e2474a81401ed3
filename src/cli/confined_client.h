// How to start a coding agent so that warrant's tools are the only way to its files.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace warrant::cli {

inline constexpr std::array<std::string_view, 2> kConfinableClients{"claude", "codex"};

struct ConfinedClient {
  std::string_view title;
  std::map<std::string, std::string> environment;
  std::vector<std::string> options;       // They go before the user's own. The token is taken from WORLD_SESSION.
  std::vector<std::string_view> undoing;  // The client's options that would undo these.

  // `name` is one of kConfinableClients, and `url` the daemon's MCP endpoint.
  static ConfinedClient of(std::string_view name, const std::string& url);
  Status check_arguments(const std::vector<std::string>& arguments) const;
};

}  // namespace warrant::cli
