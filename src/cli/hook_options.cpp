#include "cli/hook_options.h"

#include "cli/shell_word.h"
#include "cli/state_options.h"
#include "cli/worktree_options.h"
#include "tools/hooks/tool_event.h"

namespace warrant::cli {

std::vector<Option> with_hook_options(std::vector<Option> options) {
  options.push_back(
      value_option("--episode", "ID", "The episode; by default the attached one, or one for each session"));
  options.push_back(list_option("--command", "test=COMMAND",
                                "Let the hook run all tests, outside any sandbox; {junit} stands for a JUnit file"));
  options.push_back(value_option("--timeout", "DURATION", "When to stop the test command; 10m by default"));
  return with_state_options(std::move(options));
}

Result<tools::HookOptions> read_hook_options(const Arguments& arguments) {
  tools::HookOptions options{.episode = arguments.value_or("episode", "")};
  options.timeout = WARRANT_TRY(duration_or(arguments, "timeout", std::chrono::minutes(10)));
  for (const std::string& text : arguments.list("command")) {
    tools::NamedCommand command = WARRANT_TRY(tools::NamedCommand::parse(text));
    if (command.name != "test")
      return fail("the hook would never run a command called \"{}\"; give --command test=COMMAND", command.name);
    if (!options.commands.empty()) return fail("the hook runs one test command; put several in a script");
    options.commands.push_back(std::move(command));
  }
  if (arguments.has("timeout") && options.commands.empty())
    return fail("--timeout is for the test command; give --command test=COMMAND too");
  return options;
}

Result<JsonObject> hooks_with_arguments(const tools::HookClient& client, const Arguments& arguments) {
  std::error_code error;
  const Path self = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) return fail("cannot find my own path: {}", error.message());
  // Every client hands a hook's command to a shell.
  const auto command = [&](std::string_view hook) {
    std::string line = fmt::format("{} hook {} --client {}", shell_word(self.native()), hook, client.name);
    for (const Option& option : with_hook_options({})) {
      const std::string key = option.key();
      if (hook != "stop" && (key == "command" || key == "timeout")) continue;
      for (const std::string& value : arguments.list(key))
        line += fmt::format(" --{} {}", key,
                            shell_word(key == "state" ? std::filesystem::absolute(value).native() : value));
    }
    return line;
  };
  return tools::hooks_for(client, command, WARRANT_TRY(read_hook_options(arguments)).timeout);
}

Result<Path> current_checkout() {
  const Path folder = WARRANT_TRY(tools::agent_folder({}));
  if (auto top = tools::checkout_around(folder)) return *std::move(top);
  return fail("{} is not in a git repository; go to the one that the agent works in", folder.native());
}

}  // namespace warrant::cli
