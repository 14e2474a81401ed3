// How a command ended and what it printed. Each client says that in a way of its own.
#pragma once

#include "base/json.h"
#include "tools/hooks/tool_event.h"

namespace warrant::tools {

// `input` is the event that follows the command.
CommandResult read_command_result(const JsonObject& input);

// From the file that Claude Code keeps for a command in the background. Nothing, while that still runs.
std::optional<CommandResult> background_result(const Path& output_file);

}  // namespace warrant::tools
