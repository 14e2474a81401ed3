// What the `hook` commands share.
#pragma once

#include <string_view>
#include <vector>

#include "cli/command.h"
#include "tools/hooks/clients.h"
#include "tools/reports/hooks.h"

namespace warrant::cli {

// The event by which `hook status` finds out whether a hook's command works, and the member of the answer.
inline constexpr std::string_view kProbeEvent = "Probe";
inline constexpr std::string_view kProbeAnswer = "warrant";

std::vector<Option> with_hook_options(std::vector<Option> options);
Result<tools::HookOptions> read_hook_options(const Arguments& arguments);

// The member `hooks` of the client's settings: this program, with these arguments.
Result<JsonObject> hooks_with_arguments(const tools::HookClient& client, const Arguments& arguments);

// The top of the checkout around the working folder.
Result<Path> current_checkout();

}  // namespace warrant::cli
