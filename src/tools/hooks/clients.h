// The coding agents' programs, and the hooks that each of them gets.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/file.h"
#include "base/json.h"
#include "base/result.h"

namespace warrant::tools {

struct HookClient {
  std::string_view name;  // Also that of its program.
  std::string_view title;
  std::string_view settings;  // From the top of a checkout.
  // Its events, separated by spaces, for `hook start`, `hook tool` and `hook stop`.
  std::string_view start_events;
  std::string_view tool_events;
  std::string_view stop_events;
  std::string_view tools;
  std::chrono::milliseconds timeout_unit;

  // Where it keeps the user's own settings.
  [[nodiscard]] Path home() const;
  // Whether its program is on the PATH, or it has been used by this user or in this checkout.
  [[nodiscard]] bool is_present(const Path& top) const;
};

std::span<const HookClient> hook_clients();
Result<const HookClient*> hook_client_named(std::string_view name);

// The member `hooks` of the client's settings. `command` gives the line that runs "start", "tool" or "stop".
JsonObject hooks_for(const HookClient& client, const std::function<std::string(std::string_view hook)>& command,
                     std::chrono::milliseconds test_timeout);

bool is_on_path(std::string_view program);

}  // namespace warrant::tools
