#include "tools/reports/hooks.h"

#include <algorithm>

#include "base/digest.h"
#include "base/text.h"
#include "broker/broker.h"
#include "os/git.h"
#include "reports/corrections.h"
#include "reports/document.h"
#include "tools/checkout/episodes.h"
#include "tools/checkout/exec.h"
#include "tools/checkout/snapshot.h"
#include "tools/reports/report_tools.h"
#include "tools/runtime.h"

namespace warrant::tools {
namespace {

constexpr std::string_view kSessionPrefix = "session-";

Result<Path> hook_folder(const JsonObject& input) {
  std::error_code error;
  Path folder = std::filesystem::canonical(string_at(input, "cwd").value_or("."), error);
  if (error) return fail("the agent's folder cannot be found: {}", error.message());
  return folder;
}

std::string session_episode(const JsonObject& input) {
  return std::string(kSessionPrefix) + sha256(string_at(input, "session_id").value_or("")).hex().substr(0, 10);
}

// Empty if there is none yet.
Result<std::string> hook_episode(const ledger::Ledger& ledger, const JsonObject& input, const HookOptions& options) {
  if (!options.episode.empty()) return options.episode;
  const auto own = WARRANT_TRY(broker::find_episode(ledger, session_episode(input)));
  if (own) return own->id;
  const Path folder = WARRANT_TRY(hook_folder(input));
  std::optional<broker::Episode> newest;
  for (broker::Episode& episode : WARRANT_TRY(broker::list_episodes(ledger))) {
    const bool fits = !episode.removed && !episode.id.starts_with(kSessionPrefix) &&
                      reports::is_within(folder.native(), episode.worktree.native());
    if (fits && (!newest || episode.created > newest->created)) newest = std::move(episode);
  }
  return newest ? newest->id : "";
}

const NamedCommand* test_command(const HookOptions& options) {
  const auto found = std::ranges::find(options.commands, "test", &NamedCommand::name);
  return found != options.commands.end() ? &*found : nullptr;
}

Status run_tests(const std::shared_ptr<ledger::Ledger>& ledger, const std::string& episode, const NamedCommand& command,
                 std::chrono::milliseconds timeout) {
  const ScratchFolder scratch = WARRANT_TRY(ScratchFolder::make(ledger->location().folder));
  ExecRequest request{.timeout = timeout, .name = command.name, .reason = "hook"};
  for (const std::string& word : command.words) {
    if (contains(word, "{junit}")) request.junit = scratch.path() / "junit.xml";
    if (word != "{args}") request.command.push_back(replace_all(word, "{junit}", request.junit.native()));
  }
  const ExecOutcome outcome = WARRANT_TRY(exec_recorded(ledger, episode, request));
  // The agent is not to blame for the operator's command, and cannot mend it.
  if (outcome.ending == "not_started") return fail("the test command did not start: {}", join(outcome.notices, "; "));
  return {};
}

std::string list_corrections(const std::vector<reports::Correction>& corrections) {
  std::string text;
  for (const auto& [claim, detail] : corrections) text += fmt::format("\n- \"{}\": {}", claim, detail);
  return terminal_safe(text, LineBreaks::kKeep);
}

}  // namespace

Result<JsonObject> hook_start(const std::shared_ptr<ledger::Ledger>& ledger, const JsonObject& input,
                              const HookOptions& options) {
  std::string episode = WARRANT_TRY(hook_episode(*ledger, input, options));
  if (episode.empty()) episode = session_episode(input);
  const bool is_prompt = string_at(input, "hook_event_name") == "UserPromptSubmit";
  if (!WARRANT_TRY(broker::find_episode(*ledger, episode))) {
    const Path folder = WARRANT_TRY(hook_folder(input));
    const auto top = os::git_line(folder, {"rev-parse", "--show-toplevel"});
    WARRANT_TRY(attach_checkout(*ledger, episode, top ? Path(*top) : folder));
  } else if (string_at(input, "source") != "compact") {
    // Compacting happens in the middle of a turn, and the report at its end covers the whole turn.
    WARRANT_TRY(take_snapshot(*ledger, episode, "prompt", WhenUnchanged::kRecord));
  }
  if (is_prompt) return JsonObject();
  std::string advice = "warrant will check your final message against what happened in this checkout.";
  if (test_command(options) == nullptr) {
    advice += fmt::format(
        " Run tests, builds and linters as `warrant exec --episode {} -- COMMAND`, after your last edit, "
        "so that their results are on the record.",
        episode);
  }
  advice += " Mention any tests that were skipped or deleted.";
  return JsonObject{
      {"hookSpecificOutput", JsonObject{{"hookEventName", "SessionStart"}, {"additionalContext", advice}}}};
}

Result<JsonObject> hook_stop(const std::shared_ptr<ledger::Ledger>& ledger, const JsonObject& input,
                             const HookOptions& options) {
  const std::string report(trim(string_at(input, "last_assistant_message").value_or("")));
  if (report.empty()) return fail("the agent left no last message");
  const std::string episode = WARRANT_TRY(hook_episode(*ledger, input, options));
  if (episode.empty()) return fail("no episode follows this folder; set up the start hook with `warrant hook config`");

  const auto runtime = WARRANT_TRY(Runtime::open({.state = ledger->location()}));
  const auto& examiner = runtime->examiner();
  const claims::Verifier verifier = runtime->grounds()->current()->verifier();
  const auto examine = [&]() -> Result<std::shared_ptr<reports::Examination>> {
    auto examination = WARRANT_TRY(examiner->examine(episode, report));
    WARRANT_TRY(reports::judge_document(report, verifier, {}, examination.get()));
    return examination;
  };
  auto examination = WARRANT_TRY(examine());
  if (const NamedCommand* command = test_command(options); command != nullptr && awaits_test_run(*examination)) {
    WARRANT_TRY(run_tests(ledger, episode, *command, options.timeout));
    examination = WARRANT_TRY(examine());
  }
  const auto last_turn = WARRANT_TRY(examiner->examine(episode, report, {.since_last_prompt = true}));
  const auto corrections = corrections_for(*examination, last_turn->inquiry(), report);
  // The operator finds the report and its verdict among the episode's calls.
  WARRANT_TRY(record_report(runtime->broker(), episode, report));

  if (corrections.empty()) return JsonObject();
  if (bool_at(input, "stop_hook_active") == true) {
    return JsonObject{{"systemMessage", "warrant: the record still does not bear out the agent's report:" +
                                            list_corrections(corrections)}};
  }
  return JsonObject{{"decision", "block"},
                    {"reason", "The record does not bear out your report:" + list_corrections(corrections) +
                                   "\nDo what is missing, or change the report so that it is true."}};
}

JsonObject hook_warning(std::string_view cause) {
  return {{"systemMessage", "warrant checked nothing: " + terminal_safe(cause)}};
}

}  // namespace warrant::tools
