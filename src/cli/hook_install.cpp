// warrant hook install|uninstall|config
#include <algorithm>

#include "base/terminal.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/hook_options.h"
#include "cli/shell_word.h"
#include "os/git.h"
#include "tools/hooks/codex_trust.h"
#include "tools/hooks/settings.h"
#include "tools/hooks/test_command.h"

namespace warrant::cli {
namespace {

using HookClients = std::vector<const tools::HookClient*>;

Result<HookClients> named_hook_clients(const Arguments& arguments) {
  HookClients clients;
  for (const std::string& name : arguments.list("client"))
    clients.push_back(WARRANT_TRY(tools::hook_client_named(name)));
  return clients;
}

// The tests are the agent's code and a hook runs outside its sandbox, so a command that was found is only offered.
Result<std::string> describe_test_command(const Path& top, const Arguments& arguments) {
  const std::vector<tools::NamedCommand> commands = WARRANT_TRY(read_hook_options(arguments)).commands;
  if (commands.empty()) {
    const std::string files =
        WARRANT_TRY(os::git_output(top, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"}));
    const std::vector<std::string> found = tools::find_test_commands(top, split(files, '\0'));
    return fmt::format(
        "Tests: only the agent's own runs count.\n"
        "  To let the hook run them too, outside the agent's sandbox, install with --command {}",
        shell_word("test=" + (found.size() == 1 ? found[0] : "COMMAND")));
  }
  return fmt::format("Tests: {}\n  The hook may run this, and so the agent's code, outside the agent's sandbox.",
                     join(commands[0].words, " "));
}

// Only what has just been written is trusted, and nothing else that looks like it.
Status trust_installed_hooks(const Path& top, const JsonObject& hooks) {
  const std::vector<tools::InstalledHook> written = tools::installed_hooks({{"hooks", hooks}});
  std::vector<tools::CodexHook> listed = WARRANT_TRY(tools::ask_codex_for_hooks(top));
  std::erase_if(listed, [&](const tools::CodexHook& hook) {
    return std::ranges::count(written, hook.command, &tools::InstalledHook::command) == 0;
  });
  if (listed.empty())
    return fail("Codex reads no hooks from this folder; start `codex` here, trust the folder, and install again");
  return tools::trust_in_codex(top, listed);
}

Status install_for(const tools::HookClient& client, const Path& top, const Arguments& arguments) {
  const JsonObject hooks = WARRANT_TRY(hooks_with_arguments(client, arguments));
  const Result<bool> changed = tools::replace_hooks(top / client.settings, hooks);
  if (!changed) return fail("{}; the file was left as it is", changed.error().message);
  fmt::print("{}: {} {}\n", client.title, *changed ? "installed in" : "already in", client.settings);
  if (!WARRANT_TRY(tools::keep_out_of_git(top, client.settings)))
    fmt::print("  Git tracks that file. The hooks name a program on this machine, so do not commit them.\n");
  if (client.name != "codex") return {};
  if (arguments.has("trust")) return trust_installed_hooks(top, hooks);
  fmt::print("  Codex skips new hooks until you trust them: use /hooks in Codex, or install with --trust.\n");
  return {};
}

Result<int> install_hooks(const Arguments& arguments) {
  const Path top = WARRANT_TRY(current_checkout());
  HookClients clients = WARRANT_TRY(named_hook_clients(arguments));
  if (clients.empty()) {
    for (const tools::HookClient& client : tools::hook_clients()) {
      if (client.is_present(top)) clients.push_back(&client);
    }
  }
  if (clients.empty()) return fail("no coding agent was found; name one, as in `warrant hook install claude`");
  const std::string about_tests = WARRANT_TRY(describe_test_command(top, arguments));
  int code = kExitSuccess;
  for (const tools::HookClient* client : clients) {
    if (const Status installed = install_for(*client, top, arguments); !installed) {
      print_notice(installed.error().message);
      code = kExitUsage;
    }
  }
  fmt::print("{}\n", terminal_safe(about_tests, LineBreaks::kKeep));
  if (code == kExitSuccess) fmt::print("`warrant hook status` shows whether the hooks are live.\n");
  return code;
}

Result<int> uninstall_hooks(const Arguments& arguments) {
  const Path top = WARRANT_TRY(current_checkout());
  const HookClients named = WARRANT_TRY(named_hook_clients(arguments));
  int code = kExitSuccess;
  bool found = false;
  for (const tools::HookClient& client : tools::hook_clients()) {
    if (!named.empty() && std::ranges::count(named, &client) == 0) continue;
    const Result<bool> changed = tools::replace_hooks(top / client.settings, {});
    if (!changed) {
      print_notice(changed.error().message + "; the file was left as it is");
      code = kExitUsage;
    } else if (*changed) {
      WARRANT_TRY(tools::stop_keeping_out_of_git(top, client.settings));
      fmt::print("{}: removed from {}\n", client.title, client.settings);
      found = true;
    }
  }
  if (!found && code == kExitSuccess) fmt::print("No hooks of warrant's are installed here.\n");
  return code;
}

Result<int> print_hook_config(const Arguments& arguments) {
  const tools::HookClient& client = *WARRANT_TRY(tools::hook_client_named(arguments.value_or("client", "")));
  fmt::print("{}\n", to_pretty_json(JsonObject{{"hooks", WARRANT_TRY(hooks_with_arguments(client, arguments))}}));
  print_notice(fmt::format("merge this into {}{}; `warrant hook install` does that for you", client.settings,
                           client.name == "codex" ? " and trust it under /hooks" : ""));
  return kExitSuccess;
}

const Registration kHookInstall([] {
  return Command{.name = "hook install",
                 .summary = "Make the coding agents in this repository answer for their reports",
                 .example = "warrant hook install\nwarrant hook install claude --command 'test=make check'",
                 .options = with_hook_options(
                     {list_option("client", "claude|codex|gemini", "The coding agents; by default all that are found"),
                      flag_option("--trust", "Have Codex trust these hooks, as its /hooks does")}),
                 .run = install_hooks};
});

const Registration kHookUninstall([] {
  return Command{.name = "hook uninstall",
                 .summary = "Take warrant's hooks out of this repository's settings",
                 .example = "warrant hook uninstall",
                 .options = {list_option("client", "claude|codex|gemini", "The coding agents; by default all")},
                 .run = uninstall_hooks};
});

const Registration kHookConfig([] {
  return Command{
      .name = "hook config",
      .summary = "Print a coding agent's hooks, to merge into its settings by hand",
      .example = "warrant hook config claude --command 'test=pytest -q --junitxml={junit}'",
      .options = with_hook_options({required(value_option("client", "claude|codex|gemini", "The coding agent"))}),
      .run = print_hook_config};
});

}  // namespace
}  // namespace warrant::cli
