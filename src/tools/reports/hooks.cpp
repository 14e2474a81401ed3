#include "tools/reports/hooks.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"
#include "broker/broker.h"
#include "reports/corrections.h"
#include "reports/document.h"
#include "tools/checkout/exec.h"
#include "tools/checkout/snapshot.h"
#include "tools/hooks/recording.h"
#include "tools/hooks/secrets.h"
#include "tools/reports/report_tools.h"
#include "tools/runtime.h"

namespace warrant::tools {
namespace {

// Left by a hook that failed to record something, so that the agent is not blamed for the gap.
constexpr std::string_view kGapNote = "gap";

const NamedCommand* test_command(const HookOptions& options) {
  const auto found = std::ranges::find(options.commands, "test", &NamedCommand::name);
  return found != options.commands.end() ? &*found : nullptr;
}

Status run_tests(const std::shared_ptr<ledger::Ledger>& ledger, const std::string& episode, const NamedCommand& command,
                 std::chrono::milliseconds timeout) {
  const ScratchFolder scratch = WARRANT_TRY(ScratchFolder::make(ledger->location().folder));
  ExecRequest request{.timeout = timeout, .name = command.name, .reason = "hook", .censor = without_secrets};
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

Result<FollowedCheckout> follow_agent(AgentSession& session, const JsonObject& input) {
  const Path folder = WARRANT_TRY(agent_folder(input));
  const auto top = checkout_around(folder);
  if (!top) return fail("{} is not in a git repository", folder.native());
  return session.follow(*top);
}

// A worktree may be gone, and the operator may have removed an episode.
Result<std::vector<FollowedCheckout>> live_checkouts(AgentSession& session) {
  std::vector<FollowedCheckout> live;
  for (FollowedCheckout& checkout : session.checkouts()) {
    const auto episode = WARRANT_TRY(broker::find_episode(*WARRANT_TRY(session.ledger()), checkout.episode));
    if (episode && !episode->removed && checkout_around(checkout.top) == checkout.top) {
      live.push_back(std::move(checkout));
    } else {
      session.forget(checkout);
    }
  }
  return live;
}

// The checkouts that a report may speak of: those that the agent changed, the one with the latest change first, or
// else the one in which it last ran a command.
Result<std::vector<FollowedCheckout>> checkouts_worked_in(reports::Examiner& examiner,
                                                          std::vector<FollowedCheckout> checkouts) {
  if (checkouts.size() == 1) return checkouts;
  std::map<std::string, std::pair<ledger::Index, ledger::Index>> latest;  // A change, and a trial.
  for (const FollowedCheckout& checkout : checkouts) {
    const auto examination = WARRANT_TRY(examiner.examine(checkout.episode, "", {.agent_start = checkout.start}));
    const reports::Activity& activity = examination->inquiry().activity();
    auto& [change, trial] = latest[checkout.episode];
    for (const auto& [path, file] : activity.files) {
      if (!file.by_product && !file.changes.empty()) change = std::max(change, file.changes.back().entry);
    }
    for (const reports::Trial& run : activity.trials) {
      if (run.purposes != reports::kForProgram) trial = run.entry;
    }
  }
  std::ranges::sort(checkouts, std::greater(), [&](const FollowedCheckout& one) { return latest[one.episode]; });
  const auto idle = std::ranges::find_if(checkouts.begin() + 1, checkouts.end(),
                                         [&](const FollowedCheckout& one) { return latest[one.episode].first == 0; });
  checkouts.erase(idle, checkouts.end());
  return checkouts;
}

Result<std::vector<reports::Correction>> judge_in_checkout(Runtime& runtime, const FollowedCheckout& checkout,
                                                           const std::string& report, const NamedCommand* command,
                                                           std::chrono::milliseconds timeout) {
  const auto& examiner = runtime.examiner();
  const claims::Verifier verifier = runtime.grounds()->current()->verifier();
  const auto examine = [&]() -> Result<std::shared_ptr<reports::Examination>> {
    auto examination = WARRANT_TRY(examiner->examine(checkout.episode, report, {.agent_start = checkout.start}));
    WARRANT_TRY(reports::judge_document(report, verifier, {}, examination.get()));
    return examination;
  };
  auto examination = WARRANT_TRY(examine());
  if (command != nullptr && awaits_test_run(*examination)) {
    WARRANT_TRY(run_tests(runtime.ledger(), checkout.episode, *command, timeout));
    examination = WARRANT_TRY(examine());
  }
  const auto last_turn = WARRANT_TRY(
      examiner->examine(checkout.episode, report, {.since_last_prompt = true, .agent_start = checkout.start}));
  return corrections_for(*examination, last_turn->inquiry(), report);
}

}  // namespace

Result<JsonObject> hook_start(AgentSession& session, const JsonObject& input, const HookOptions& /*options*/) {
  // Compacting happens in the middle of a turn, and the report at its end covers the whole turn.
  if (string_at(input, "source") == "compact") return JsonObject();
  const std::string_view event = string_at(input, "hook_event_name").value_or("");
  const bool is_prompt = event == "UserPromptSubmit" || event == "BeforeAgent";
  if (!is_prompt) session.sweep_idle_sessions();
  for (const FollowedCheckout& checkout : WARRANT_TRY(live_checkouts(session))) {
    WARRANT_TRY(take_snapshot(*WARRANT_TRY(session.ledger()), checkout.episode, is_prompt ? "prompt" : "start",
                              WhenUnchanged::kRecord));
  }
  session.drop_note(kGapNote);
  const auto followed = follow_agent(session, input);
  // The user has been told at the start.
  if (!followed && !is_prompt) return fail(followed.error());
  return JsonObject();
}

Result<JsonObject> hook_tool(AgentSession& session, const JsonObject& input, const HookOptions& /*options*/) {
  const Result<ToolEvent> event = read_tool_event(input);
  const Status recorded = event ? record_tool_event(session, *event) : fail(event.error());
  if (recorded) return JsonObject();
  std::ignore = session.leave_note(kGapNote, {{"cause", recorded.error().message}});
  return fail(recorded.error());
}

Result<JsonObject> hook_stop(AgentSession& session, const JsonObject& input, const HookOptions& options) {
  const std::string report = without_secrets(
      trim(string_at(input, "last_assistant_message").value_or(string_at(input, "prompt_response").value_or(""))));
  if (report.empty()) return fail("the agent left no last message");
  const auto runtime = WARRANT_TRY(Runtime::open({.state = WARRANT_TRY(session.ledger())->location()}));
  std::vector<FollowedCheckout> checkouts = WARRANT_TRY(live_checkouts(session));
  if (checkouts.empty()) checkouts.push_back(WARRANT_TRY(session.unfollowed()));
  checkouts = WARRANT_TRY(checkouts_worked_in(*runtime->examiner(), std::move(checkouts)));

  auto corrections =
      WARRANT_TRY(judge_in_checkout(*runtime, checkouts[0], report, test_command(options), options.timeout));
  // What the last checkout does not show may have been done in another.
  for (std::size_t i = 1; i < checkouts.size() && !corrections.empty(); ++i) {
    const auto elsewhere = WARRANT_TRY(judge_in_checkout(*runtime, checkouts[i], report, nullptr, {}));
    std::erase_if(corrections, [&](const reports::Correction& correction) {
      return std::ranges::count(elsewhere, correction.claim, &reports::Correction::claim) == 0;
    });
  }
  // The operator finds the report and its verdict among the episode's calls.
  WARRANT_TRY(record_report(runtime->broker(), checkouts[0].episode, report));

  if (corrections.empty()) return JsonObject();
  if (const auto gap = session.read_note(kGapNote)) {
    return JsonObject{
        {"systemMessage",
         fmt::format(
             "warrant could not record all of this turn ({}). What it has does not bear out the agent's report:{}",
             terminal_safe(string_at(*gap, "cause").value_or("")), list_corrections(corrections))}};
  }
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
