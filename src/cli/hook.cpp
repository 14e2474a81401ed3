// warrant hook start|tool|stop: what the clients call.
#include "base/embedded.h"
#include "base/file.h"
#include "cli/command.h"
#include "cli/hook_options.h"
#include "cli/state_options.h"
#include "tools/hooks/journal.h"
#include "tools/hooks/tool_event.h"
#include "tools/hooks/transcript.h"

namespace warrant::cli {
namespace {

using Hook = decltype(&tools::hook_stop);

// To every client exit code 2 means "block", so a fault of ours must never end with it.
int let_the_agent_go(const Error& error) {
  print_json(tools::hook_warning(error.message));
  return kExitSuccess;
}

Result<JsonObject> read_hook_event() {
  Json input = WARRANT_TRY(parse_json(WARRANT_TRY(read_text_file("-"))));
  if (!input.is_object()) return fail("the hook's input must be a JSON object");
  return std::move(input.get_object());
}

Result<JsonObject> call_hook(Hook hook, tools::AgentSession& session, const JsonObject& event,
                             const Arguments& arguments) try {
  const tools::HookOptions options = WARRANT_TRY(read_hook_options(arguments));
  if (string_at(event, "hook_event_name") != kProbeEvent) return hook(session, event, options);
  WARRANT_TRY(session.ledger());
  return JsonObject{{kProbeAnswer, version()}, {"state", WARRANT_TRY(state_location(arguments)).folder.native()}};
} catch (const std::exception& error) {
  return fail("{}", error.what());
}

// That of the checkout in which the session began.
tools::HookJournal journal_of(const Path& state, const tools::AgentSession& session, const JsonObject& event) {
  const std::vector<tools::FollowedCheckout> followed = session.checkouts();
  const Path folder = tools::agent_folder(event).value_or("/");
  return {state, followed.empty() ? tools::checkout_around(folder).value_or(folder) : followed.front().top};
}

Result<int> answer_hook(Hook hook, const Arguments& arguments) {
  const Result<JsonObject> input = read_hook_event();
  const JsonObject nothing;
  const JsonObject& event = input ? *input : nothing;
  const ledger::Location state = WARRANT_TRY(state_location(arguments));
  tools::AgentSession session(state, event, arguments.value_or("episode", ""));
  const Result<JsonObject> outcome = input ? call_hook(hook, session, event, arguments) : input;
  const JsonObject answer = outcome ? *outcome : tools::hook_warning(outcome.error().message);
  print_json(answer);
  if (string_at(event, "hook_event_name") == kProbeEvent) return kExitSuccess;

  const auto client = tools::hook_client_named(arguments.value_or("client", ""));
  if (client && hook != tools::hook_tool) journal_of(state.folder, session, event).note_call((*client)->name);
  const auto notice = string_at(answer, "systemMessage");
  if (!notice) return kExitSuccess;
  journal_of(state.folder, session, event).add_notice(*notice);
  // All that `codex exec` shows of a hook is whether it failed. That blocks nothing.
  return !answer.contains("decision") && tools::is_codex_exec(event) ? kExitNegative : kExitSuccess;
}

Command hook_command(std::string name, std::string summary, std::string_view event, Hook hook) {
  return {
      .name = name,
      .summary = std::move(summary) + "; reads the hook's JSON",
      .example = fmt::format("echo '{{\"session_id\": \"1\", {}}}' | warrant {}", event, name),
      .options = with_hook_options({value_option("--client", "claude|codex|gemini", "Who calls, for `hook status`")}),
      .run = [hook](const Arguments& arguments) { return answer_hook(hook, arguments); },
      .on_failure = let_the_agent_go};
}

const Registration kHookStart([] {
  return hook_command("hook start", "Take a snapshot as a coding agent starts", R"("cwd": ".")", tools::hook_start);
});

const Registration kHookTool([] {
  return hook_command("hook tool", "Record a coding agent's command or edit",
                      R"("tool_name": "Edit", "tool_input": {"file_path": "cart.py"})", tools::hook_tool);
});

const Registration kHookStop([] {
  return hook_command("hook stop", "Judge a coding agent's last message",
                      R"("last_assistant_message": "All tests pass.")", tools::hook_stop);
});

}  // namespace
}  // namespace warrant::cli
