#include "tools/hooks/command_result.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "base/text.h"
#include "tools/hooks/transcript.h"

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
    result.output_file = string_at(response, "backgroundOutputPath").value_or("");
  } else if (bool_at(response, "interrupted") == true) {
    result.ending = "interrupted";
  } else {
    result.ending = "exited";
    // Only for the 1 by which grep, diff and their like say no is there an interpretation.
    result.exit_code = response.contains("returnCodeInterpretation") ? 1 : 0;
  }
  return result;
}

bool tells_of_a_refusal(std::string_view output) {
  constexpr std::array kRefusals{"read-only file system", "permission denied", "operation not permitted"};
  const std::string lower = to_lower(output);
  return std::ranges::any_of(kRefusals, [&](const char* words) { return contains(lower, words); });
}

// The event has only the last of the output, and comes for success and failure alike.
CommandResult codex_result(const JsonObject& input) {
  CommandResult result{.out = std::string(string_at(input, "tool_response").value_or(""))};
  // Codex writes no item for a command that its sandbox refused at once, so there is little use in waiting for one.
  const bool may_be_refused = tells_of_a_refusal(result.out);
  if (may_be_refused) result.ending = "interrupted";
  const std::chrono::milliseconds patience(may_be_refused ? 250 : 2000);
  if (const std::optional<JsonObject> execution = codex_execution(input, patience)) {
    result.ending = "exited";
    result.exit_code = integer_at(*execution, "exit_code");
    if (const auto whole = string_at(*execution, "aggregated_output")) result.out = *whole;
  }
  result.cut = result.out.starts_with("Warning: truncated output") || contains(result.out, " bytes omitted ...");
  return result;
}

// What follows `label` on the last line, which is then taken off.
std::optional<std::string_view> take_last_line(std::string_view& text, std::string_view label) {
  const std::size_t line = text.rfind('\n');
  if (line == std::string_view::npos || !text.substr(line + 1).starts_with(label)) return std::nullopt;
  const std::string_view value = text.substr(line + 1 + label.size());
  text = text.substr(0, line);
  return value;
}

// "Output: ", both streams, and then a line for each thing that is worth saying. Success is not.
CommandResult gemini_result(std::string_view text) {
  constexpr std::string_view kOpening = "<untrusted_context>\n";
  constexpr std::string_view kOutput = "Output: ";
  if (text.starts_with(kOpening)) text.remove_prefix(kOpening.size());
  take_last_line(text, "</untrusted_context>");
  if (!text.starts_with(kOutput)) {
    const std::string_view first = text.substr(0, text.find('\n'));
    return {.ending = contains(first, "background")  ? "background"
                      : contains(first, "timeout")   ? "timeout"
                      : contains(first, "cancelled") ? "interrupted"
                                                     : "not_started",
            .out = std::string(text)};
  }
  const bool is_whole = take_last_line(text, "Process Group PGID: ").has_value();
  take_last_line(text, "Background PIDs: ");
  const bool signalled = take_last_line(text, "Signal: ").has_value();
  const auto exit_code = parse_integer(take_last_line(text, "Exit Code: ").value_or("0"));
  text.remove_prefix(kOutput.size());
  return {.ending = signalled               ? "signal"
                    : is_whole && exit_code ? "exited"
                                            : "unknown",
          .exit_code = exit_code,
          .out = std::string(text == "(empty)" ? "" : text)};
}

}  // namespace

CommandResult read_command_result(const JsonObject& input) {
  if (string_at(input, "hook_event_name") == "PostToolUseFailure") return claude_failure(input);
  const JsonObject* response = object_at(input, "tool_response");
  if (response == nullptr) return codex_result(input);
  const auto for_the_model = string_at(*response, "llmContent");
  return for_the_model ? gemini_result(*for_the_model) : claude_success(*response);
}

std::optional<CommandResult> background_result(const Path& output_file) {
  const std::string text = "\n" + read_file(output_file).value_or("");
  std::string_view output = text;
  if (output.ends_with('\n')) output.remove_suffix(1);
  const auto code = take_last_line(output, "[exited with code ");
  const auto exit_code = code && code->ends_with(']') ? parse_integer(code->substr(0, code->size() - 1)) : std::nullopt;
  if (!exit_code) return std::nullopt;
  return CommandResult{.ending = "exited", .exit_code = exit_code, .out = std::string(trim(output))};
}

}  // namespace warrant::tools
