// warrant hook config|start|stop
#include "base/file.h"
#include "cli/command.h"
#include "cli/shell_word.h"
#include "cli/state_options.h"
#include "cli/worktree_options.h"
#include "tools/reports/hooks.h"

namespace warrant::cli {
namespace {

std::vector<Option> with_hook_options(std::vector<Option> options) {
  options.push_back(
      value_option("--episode", "ID", "The episode; by default the attached one, or one for each session"));
  options.push_back(list_option("--command", "test=COMMAND", "How to run all tests; {junit} stands for a JUnit file"));
  options.push_back(value_option("--timeout", "DURATION", "When to stop the test command; 10m by default"));
  return with_state_options(std::move(options));
}

Result<tools::HookOptions> read_hook_options(const Arguments& arguments) {
  tools::HookOptions options{.episode = arguments.value_or("episode", "")};
  options.timeout = WARRANT_TRY(duration_or(arguments, "timeout", std::chrono::minutes(10)));
  for (const std::string& text : arguments.list("command")) {
    options.commands.push_back(WARRANT_TRY(tools::NamedCommand::parse(text)));
  }
  return options;
}

// Both clients hand a hook's command to a shell.
Result<std::string> hook_command_line(const Arguments& arguments, std::string_view hook) {
  std::error_code error;
  const Path self = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) return fail("cannot find my own path: {}", error.message());
  std::string line = fmt::format("{} hook {}", shell_word(self.native()), hook);
  for (const Option& option : with_hook_options({})) {
    for (const std::string& value : arguments.list(option.key())) {
      const bool is_folder = option.key() == "state";
      line += fmt::format(" --{} {}", option.key(),
                          shell_word(is_folder ? std::filesystem::absolute(value).native() : value));
    }
  }
  return line;
}

Result<int> print_hook_config(const Arguments& arguments) {
  const std::string client = arguments.value_or("client", "");
  if (client != "claude" && client != "codex") return fail("the client must be claude or codex, not \"{}\"", client);
  const tools::HookOptions options = WARRANT_TRY(read_hook_options(arguments));
  const std::string start = WARRANT_TRY(hook_command_line(arguments, "start"));
  const std::string stop = WARRANT_TRY(hook_command_line(arguments, "stop"));
  const std::string tool = WARRANT_TRY(hook_command_line(arguments, "tool"));
  const auto group = [](const std::string& command, std::chrono::seconds timeout, std::string_view matcher = {}) {
    const JsonObject handler{{"type", "command"}, {"command", command}, {"timeout", timeout.count()}};
    JsonObject matching{{"hooks", JsonArray(1, handler)}};
    if (!matcher.empty()) matching["matcher"] = matcher;
    return JsonArray(1, matching);
  };
  // The client must wait longer than we do, or it would cut off the verdict on a test run that timed out.
  constexpr std::chrono::seconds kMargin(120);
  constexpr std::string_view kTools = "Bash|Write|Edit|MultiEdit|NotebookEdit|apply_patch";
  const JsonObject hooks{{"SessionStart", group(start, kMargin)},
                         {"UserPromptSubmit", group(start, kMargin)},
                         {"PreToolUse", group(tool, kMargin, kTools)},
                         {"PostToolUse", group(tool, kMargin, kTools)},
                         {"PostToolUseFailure", group(tool, kMargin, kTools)},
                         {"Stop", group(stop, std::chrono::ceil<std::chrono::seconds>(options.timeout) + kMargin)}};
  fmt::print("{}\n", to_pretty_json(JsonObject{{"hooks", hooks}}));
  print_notice(client == "claude"
                   ? "merge this into .claude/settings.local.json, or ~/.claude/settings.json for every project"
                   : "merge this into .codex/hooks.json or ~/.codex/hooks.json, then trust it under /hooks");
  return kExitSuccess;
}

// To both clients exit code 2 means "block", so a fault of ours must never end with it.
int let_the_agent_go(const Error& error) {
  print_json(tools::hook_warning(error.message));
  return kExitSuccess;
}

Result<int> answer_hook(decltype(&tools::hook_stop) hook, const Arguments& arguments) try {
  const Json input = WARRANT_TRY(parse_json(WARRANT_TRY(read_text_file("-"))));
  if (!input.is_object()) return fail("the hook's input must be a JSON object");
  const tools::HookOptions options = WARRANT_TRY(read_hook_options(arguments));
  tools::AgentSession session(WARRANT_TRY(state_location(arguments)), input.get_object(), options.episode);
  print_json(WARRANT_TRY(hook(session, input.get_object(), options)));
  return kExitSuccess;
} catch (const std::exception& error) {
  return fail("{}", error.what());
}

const Registration kHookConfig([] {
  return Command{.name = "hook config",
                 .summary = "Print the hooks that make Claude Code or Codex answer for its reports",
                 .example = "warrant hook config claude --command 'test=pytest -q --junitxml={junit}'",
                 .options = with_hook_options({required(value_option("client", "claude|codex", "The coding agent"))}),
                 .run = print_hook_config};
});

const Registration kHookStart([] {
  return Command{.name = "hook start",
                 .summary = "Take a snapshot as a coding agent starts; reads the hook's JSON",
                 .example = R"(echo '{"session_id": "1", "cwd": "."}' | warrant hook start)",
                 .options = with_hook_options({}),
                 .run = [](const Arguments& arguments) { return answer_hook(tools::hook_start, arguments); },
                 .on_failure = let_the_agent_go};
});

const Registration kHookTool([] {
  return Command{
      .name = "hook tool",
      .summary = "Record a coding agent's own command or edit; reads the hook's JSON",
      .example =
          R"(echo '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}' | warrant hook tool)",
      .options = with_hook_options({}),
      .run = [](const Arguments& arguments) { return answer_hook(tools::hook_tool, arguments); },
      .on_failure = let_the_agent_go};
});

const Registration kHookStop([] {
  return Command{
      .name = "hook stop",
      .summary = "Judge a coding agent's last message; reads the hook's JSON",
      .example = R"(echo '{"session_id": "1", "last_assistant_message": "All tests pass."}' | warrant hook stop)",
      .options = with_hook_options({}),
      .run = [](const Arguments& arguments) { return answer_hook(tools::hook_stop, arguments); },
      .on_failure = let_the_agent_go};
});

}  // namespace
}  // namespace warrant::cli
