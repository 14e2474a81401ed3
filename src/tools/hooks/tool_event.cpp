#include "tools/hooks/tool_event.h"

#include "base/text.h"
#include "tools/hooks/command_result.h"
#include "tools/hooks/shell_text.h"

namespace warrant::tools {
namespace {

Path resolved_from(const Path& folder, const Path& path) {
  std::error_code error;
  const Path canonical = std::filesystem::weakly_canonical(folder / path, error);
  return ((error ? folder / path : canonical) / "").lexically_normal().parent_path();
}

// `cd FOLDER && COMMAND` is how agents say where a command is to run.
void follow_leading_cd(ToolEvent& event) {
  for (std::string_view rest = event.command; rest.starts_with("cd "); rest = event.command) {
    rest = trim(rest.substr(3));
    const std::optional<std::string> place = take_literal_word(rest);
    while (rest.starts_with(' ')) rest.remove_prefix(1);
    const std::size_t joint = rest.starts_with("&&") ? 2 : rest.starts_with(';') || rest.starts_with('\n') ? 1 : 0;
    if (!place || joint == 0) return;
    const Path folder = resolved_from(event.folder, *place);
    if (std::error_code error; !is_directory(folder, error)) return;
    event.folder = folder;
    event.command = std::string(trim(rest.substr(joint)));
  }
}

// The files that a patch in Codex's format names.
std::vector<std::string_view> patched_files(std::string_view patch) {
  std::vector<std::string_view> files;
  for (const std::string_view line : split_lines(patch)) {
    for (const std::string_view mark : {"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "}) {
      if (line.starts_with(mark)) files.push_back(trim(line.substr(mark.size())));
    }
  }
  return files;
}

}  // namespace

Result<Path> agent_folder(const JsonObject& input) {
  std::error_code error;
  // The agent may just have deleted it.
  const Path folder = std::filesystem::absolute(string_at(input, "cwd").value_or("."), error);
  if (error) return fail("the agent's folder cannot be found: {}", error.message());
  return resolved_from(folder, ".");
}

Result<ToolEvent> read_tool_event(const JsonObject& input) {
  const std::string_view name = string_at(input, "hook_event_name").value_or("");
  const auto tool = string_at(input, "tool_name");
  const JsonObject* arguments = object_at(input, "tool_input");
  if (!tool || arguments == nullptr) return fail("the event has no tool_name or no tool_input");
  ToolEvent event;
  event.has_ended = name != "PreToolUse" && name != "BeforeTool";
  event.call = string_at(input, "tool_use_id").value_or("");
  if (event.call.empty()) event.call = to_canonical_json(*arguments);
  event.subagent = string_at(input, "agent_id").value_or("");
  event.folder = resolved_from(WARRANT_TRY(agent_folder(input)), string_at(*arguments, "dir_path").value_or("."));
  const auto command = string_at(*arguments, "command");
  if (tool == "Bash" || tool == "run_shell_command") {
    if (!command) return fail("the event of {} has no command", *tool);
    event.kind = ToolEvent::Kind::kCommand;
    event.typed = trim(*command);
    event.command = event.typed;
    follow_leading_cd(event);
    if (event.has_ended) event.result = read_command_result(input);
    return event;
  }
  std::vector<std::string_view> files = patched_files(command.value_or(""));
  for (const std::string_view key : {"file_path", "notebook_path"}) {
    if (const auto path = string_at(*arguments, key)) files.push_back(*path);
  }
  for (const std::string_view file : files) event.edited.push_back(resolved_from(event.folder, file));
  if (!files.empty()) event.kind = ToolEvent::Kind::kEdit;
  return event;
}

}  // namespace warrant::tools
