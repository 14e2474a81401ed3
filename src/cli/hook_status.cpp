// warrant hook status
#include <algorithm>
#include <set>

#include "base/terminal.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/hook_options.h"
#include "os/process.h"
#include "tools/hooks/codex_trust.h"
#include "tools/hooks/journal.h"
#include "tools/hooks/settings.h"

namespace warrant::cli {
namespace {

// Those that the client reads for this checkout. The later one wins.
std::vector<Path> settings_files(const tools::HookClient& client, const Path& top) {
  const Path own = top / client.settings;
  if (client.name != "claude") return {client.home() / own.filename(), own};
  return {client.home() / "settings.json", own.parent_path() / "settings.json", own};
}

struct HookSetup {
  std::vector<tools::InstalledHook> hooks;
  bool has_plugin = false;
  std::string switched_off;  // By what.
};

Result<HookSetup> read_hook_setup(const tools::HookClient& client, const Path& top) {
  HookSetup setup;
  for (const Path& file : settings_files(client, top)) {
    const Result<JsonObject> settings = tools::read_client_settings(file);
    // Gemini CLI allows comments, and the user's own file need not concern us.
    if (!settings && client.name == "gemini" && file != top / client.settings) continue;
    if (!settings) return fail(settings.error());
    std::ranges::move(tools::installed_hooks(*settings), std::back_inserter(setup.hooks));
    if (const JsonObject* plugins = object_at(*settings, "enabledPlugins"))
      setup.has_plugin = bool_at(*plugins, "warrant@warrant").value_or(setup.has_plugin);
    if (const auto off = bool_at(*settings, "disableAllHooks"))
      setup.switched_off = *off ? "disableAllHooks in " + file.native() : "";
    const JsonObject* switches = object_at(*settings, "hooksConfig");
    if (switches == nullptr) continue;
    if (const auto on = bool_at(*switches, "enabled"))
      setup.switched_off = *on ? "" : "hooksConfig.enabled in " + file.native();
    if (std::ranges::any_of(strings_at(*switches, "disabled"), tools::is_warrant_hook))
      setup.switched_off = "hooksConfig.disabled in " + file.native();
  }
  return setup;
}

// Runs the command as a client would. Gives the state folder that it uses.
Result<Path> probe_hook(const std::string& command, const Path& top) {
  const std::string event = to_json(JsonObject{{"hook_event_name", kProbeEvent}});
  const os::Finished finished = WARRANT_TRY(
      os::run({.argv = {"sh", "-c", command}, .directory = top}, {.input = event, .timeout = std::chrono::minutes(1)}));
  const Json answer = parse_json(finished.out).value_or(JsonObject());
  const JsonObject said = answer.is_object() ? answer.get_object() : JsonObject();
  if (said.contains(kProbeAnswer)) return Path(string_at(said, "state").value_or(""));
  return fail("`{}` does not work: {}", command, string_at(said, "systemMessage").value_or(trim(finished.err)));
}

Status check_codex_trust(const Path& top) {
  const auto hooks = tools::ask_codex_for_hooks(top);
  if (!hooks) return fail("Codex cannot be asked whether it trusts them: {}", hooks.error().message);
  if (hooks->empty()) return fail("Codex does not read them; start `codex` here, and trust the folder");
  if (!std::ranges::all_of(*hooks, &tools::CodexHook::trusted))
    return fail("Codex skips them until you trust them; use /hooks in Codex, or `warrant hook install --trust`");
  if (!std::ranges::all_of(*hooks, &tools::CodexHook::enabled))
    return fail("some are switched off under /hooks in Codex");
  return {};
}

// Gives the state folder, or why the hooks are not live.
Result<Path> check_hooks(const tools::HookClient& client, const Path& top, const HookSetup& setup) {
  if (!setup.switched_off.empty()) return fail("switched off by {}", setup.switched_off);
  if (setup.has_plugin && !setup.hooks.empty())
    return fail("the plugin and the settings both hold them, so they run twice; remove one");
  if (setup.has_plugin) return probe_hook("warrant hook stop", top);
  for (const std::string_view events : {client.start_events, client.tool_events, client.stop_events}) {
    for (const std::string_view event : split_words(events)) {
      if (std::ranges::count(setup.hooks, event, &tools::InstalledHook::event) == 0)
        return fail("the hook for {} is missing; run `warrant hook install`", event);
    }
  }
  std::set<std::string> tried;
  Path state;
  for (const tools::InstalledHook& hook : setup.hooks) {
    if (tried.insert(hook.command).second) state = WARRANT_TRY(probe_hook(hook.command, top));
  }
  if (client.name == "codex") WARRANT_TRY(check_codex_trust(top));
  return state;
}

void print_hook_status(const JsonArray& clients, const JsonArray& notices) {
  if (clients.empty()) fmt::print("No hooks are installed here; run `warrant hook install`.\n");
  for (const Json& item : clients) {
    const JsonObject& client = item.get_object();
    const auto problem = string_at(client, "problem");
    const auto called = string_at(client, "last_call");
    fmt::print("{}: {}\n", string_at(client, "title").value_or(""),
               problem  ? "not live: " + terminal_safe(*problem)
               : called ? fmt::format("live, last called at {}", *called)
                        : "ready, and not yet called by the client");
  }
  if (!notices.empty()) fmt::print("\nThe latest notices:\n");
  for (const Json& notice : notices) {
    fmt::print("{}  {}\n", string_at(notice.get_object(), "time").value_or(""),
               terminal_safe(string_at(notice.get_object(), "text").value_or(""), LineBreaks::kKeep));
  }
}

Result<int> show_hook_status(const Arguments& arguments) {
  const Path top = WARRANT_TRY(current_checkout());
  JsonArray clients;
  std::set<Path> states;
  bool all_live = true;
  for (const tools::HookClient& client : tools::hook_clients()) {
    const Result<HookSetup> setup = read_hook_setup(client, top);
    if (setup && setup->hooks.empty() && !setup->has_plugin) continue;
    const Result<Path> state = setup ? check_hooks(client, top, *setup) : fail(setup.error());
    JsonObject status{{"client", client.name}, {"title", client.title}, {"live", state.has_value()}};
    if (state) {
      states.insert(*state);
      if (const auto time = tools::HookJournal(*state, top).last_call(client.name)) status["last_call"] = *time;
    } else {
      status["problem"] = state.error().message;
      all_live = false;
    }
    clients.emplace_back(std::move(status));
  }
  JsonArray notices;
  for (const Path& state : states) {
    for (const auto& [time, text] : tools::HookJournal(state, top).notices())
      notices.emplace_back(JsonObject{{"time", time}, {"text", text}});
  }
  if (arguments.has("json")) {
    print_json(JsonObject{{"clients", clients}, {"notices", notices}});
  } else {
    print_hook_status(clients, notices);
  }
  return all_live && !clients.empty() ? kExitSuccess : kExitNegative;
}

const Registration kHookStatus([] {
  return Command{.name = "hook status",
                 .summary = "Try this repository's hooks, and show what they last had to say",
                 .example = "warrant hook status",
                 .options = {json_option()},
                 .run = show_hook_status};
});

}  // namespace
}  // namespace warrant::cli
