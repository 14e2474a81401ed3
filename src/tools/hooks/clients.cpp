#include "tools/hooks/clients.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/text.h"

namespace warrant::tools {
namespace {

constexpr std::array kHookClients{
    HookClient{"claude", "Claude Code", ".claude/settings.local.json", "SessionStart UserPromptSubmit",
               "PreToolUse PostToolUse PostToolUseFailure", "Stop", "Bash|Write|Edit|MultiEdit|NotebookEdit",
               std::chrono::seconds(1)},
    HookClient{"codex", "Codex", ".codex/hooks.json", "SessionStart UserPromptSubmit", "PreToolUse PostToolUse", "Stop",
               "Bash|apply_patch", std::chrono::seconds(1)},
    HookClient{"gemini", "Gemini CLI", ".gemini/settings.json", "SessionStart BeforeAgent", "BeforeTool AfterTool",
               "AfterAgent", "^(run_shell_command|write_file|replace)$", std::chrono::milliseconds(1)},
};

std::string variable_or_empty(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Path HookClient::home() const {
  const Path folder = Path(settings).parent_path();
  const Path moved = variable_or_empty(name == "claude"  ? "CLAUDE_CONFIG_DIR"
                                       : name == "codex" ? "CODEX_HOME"
                                                         : "GEMINI_CLI_HOME");
  if (moved.empty()) return variable_or_empty("HOME") / folder;
  return name == "gemini" ? moved / folder : moved;
}

bool HookClient::is_present(const Path& top) const {
  std::error_code error;
  return is_on_path(name) || is_directory(home(), error) || is_directory((top / settings).parent_path(), error);
}

std::span<const HookClient> hook_clients() { return kHookClients; }

Result<const HookClient*> hook_client_named(std::string_view name) {
  const auto* const found = std::ranges::find(kHookClients, name, &HookClient::name);
  if (found == kHookClients.end()) return fail("the client must be claude, codex or gemini, not \"{}\"", name);
  return found;
}

JsonObject hooks_for(const HookClient& client, const std::function<std::string(std::string_view hook)>& command,
                     std::chrono::milliseconds test_timeout) {
  // The client must wait longer than we do, or it would cut off the verdict on a test run that timed out.
  constexpr std::chrono::seconds kMargin(120);
  JsonObject hooks;
  const auto add = [&](std::string_view hook, std::string_view events, std::chrono::seconds timeout) {
    JsonObject group;
    if (hook == "tool") group["matcher"] = client.tools;
    group["hooks"] = JsonArray(
        1, JsonObject{{"type", "command"}, {"command", command(hook)}, {"timeout", timeout / client.timeout_unit}});
    for (const std::string_view event : split_words(events)) hooks[event] = JsonArray(1, group);
  };
  add("start", client.start_events, kMargin);
  add("tool", client.tool_events, kMargin);
  add("stop", client.stop_events, std::chrono::ceil<std::chrono::seconds>(test_timeout) + kMargin);
  return hooks;
}

bool is_on_path(std::string_view program) {
  const std::string path = variable_or_empty("PATH");
  return std::ranges::any_of(split(path, ':'), [&](std::string_view folder) {
    const Path file = Path(folder) / program;
    std::error_code error;
    return is_regular_file(file, error) && ::access(file.c_str(), X_OK) == 0;
  });
}

}  // namespace warrant::tools
