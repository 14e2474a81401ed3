#include "tools/hooks/command_result.h"

#include "base/text.h"

namespace warrant::tools {
namespace {

// `error` is "Exit code N", a line break and both streams.
CommandResult claude_failure(const JsonObject& input) {
  constexpr std::string_view kExitCode = "Exit code ";
  const std::string_view error = string_at(input, "error").value_or("");
  const std::string_view first = error.substr(0, error.find('\n'));
  CommandResult result;
  if (first.starts_with(kExitCode)) result.exit_code = parse_integer(first.substr(kExitCode.size()));
  result.out = result.exit_code ? error.substr(std::min(error.size(), first.size() + 1)) : error;
  result.ending = bool_at(input, "is_interrupt") == true ? "interrupted" : result.exit_code ? "exited" : "not_started";
  if (result.out.starts_with("Command timed out")) result.ending = "timeout";
  result.cut = contains(error, " characters truncated] ...");
  return result;
}

// The event itself means success.
CommandResult claude_success(const JsonObject& response) {
  CommandResult result;
  result.out = string_at(response, "stdout").value_or("");
  result.err = string_at(response, "stderr").value_or("");
  if (const auto path = string_at(response, "persistedOutputPath")) {
    Result<std::string> whole = read_file(*path);
    result.cut = !whole;
    if (whole) result.out = std::move(*whole);
  }
  if (response.contains("backgroundTaskId") || response.contains("timedOutAfterMs")) {
    result.ending = "background";
  } else if (bool_at(response, "interrupted") == true) {
    result.ending = "interrupted";
  } else {
    result.ending = "exited";
    // Only for the 1 by which grep, diff and their like say no is there an interpretation.
    result.exit_code = response.contains("returnCodeInterpretation") ? 1 : 0;
  }
  return result;
}

}  // namespace

CommandResult read_command_result(const JsonObject& input) {
  if (string_at(input, "hook_event_name") == "PostToolUseFailure") return claude_failure(input);
  if (const JsonObject* response = object_at(input, "tool_response")) return claude_success(*response);
  return {.out = std::string(string_at(input, "tool_response").value_or(""))};
}

}  // namespace warrant::tools
