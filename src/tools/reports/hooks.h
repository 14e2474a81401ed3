// The hooks of Claude Code, Codex and Gemini CLI, which share one protocol: a JSON object in, a JSON object out.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/limit.h"
#include "tools/hooks/agent_session.h"
#include "tools/worktree/options.h"

namespace warrant::tools {

inline constexpr std::uint64_t kLargeRecordBytes = kGiB;
// Past this, no hook adds to the record.
inline constexpr Limit kHookRecordSize{
    "hook-record-size", 4 * kGiB, "bytes",
    "make room with `warrant erase --older-than 90d --reason room`, or install the hooks with another --state"};

struct HookOptions {
  // If empty: the checkout's attached episode, or else one for each session of the agent.
  std::string episode;
  std::vector<NamedCommand> commands;  // The stop hook runs the one called "test".
  std::chrono::milliseconds timeout;
};

// For SessionStart and UserPromptSubmit: notes the files as the agent finds them.
Result<JsonObject> hook_start(AgentSession& session, const JsonObject& input, const HookOptions& options);

// Before and after each of the agent's own commands and edits: records it.
Result<JsonObject> hook_tool(AgentSession& session, const JsonObject& input, const HookOptions& options);

// For Stop: judges the agent's last message. An empty object lets the agent stop.
Result<JsonObject> hook_stop(AgentSession& session, const JsonObject& input, const HookOptions& options);

// Lets the agent stop, and tells the user why nothing was checked.
JsonObject hook_warning(std::string_view cause);

}  // namespace warrant::tools
