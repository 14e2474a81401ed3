// What a coding agent's client says around one of its own tools, in one form for all clients.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/result.h"

namespace warrant::tools {

struct CommandResult {
  // As in ExecOutcome, or "background" for a command that still runs, or "unknown" if the client does not say.
  std::string ending = "unknown";
  std::optional<std::int64_t> exit_code;
  std::string out;  // Both streams, where the client merges them.
  std::string err;
  bool cut = false;  // The client left some of it out.
  Path output_file;  // Where a command in the background writes.
};

struct ToolEvent {
  enum class Kind : std::uint8_t { kOther, kCommand, kEdit };

  Kind kind = Kind::kOther;
  bool has_ended = false;
  std::string call;      // The same before and after.
  std::string subagent;  // Empty for the agent itself.
  std::string typed;     // The command as the agent gave it.
  std::string command;   // Without the `cd FOLDER &&` at its front.
  Path folder;           // Where `command` runs. Reliable only before it does: the agent's folder follows its `cd`.
  std::vector<Path> edited;
  CommandResult result;
};

Result<ToolEvent> read_tool_event(const JsonObject& input);

// The agent's folder, without links.
Result<Path> agent_folder(const JsonObject& input);

}  // namespace warrant::tools
