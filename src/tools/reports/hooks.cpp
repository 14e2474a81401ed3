#include "tools/reports/hooks.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"
#include "broker/broker.h"
#include "ledger/store/store.h"
#include "os/git.h"
#include "reports/corrections.h"
#include "tools/checkout/exec.h"
#include "tools/checkout/snapshot.h"
#include "tools/hooks/recording.h"
#include "tools/hooks/secrets.h"
#include "tools/hooks/stop_answer.h"
#include "tools/hooks/transcript.h"
#include "tools/reports/report_tools.h"
#include "tools/runtime.h"

namespace warrant::tools {
namespace {

// Left by a hook that failed to record something, so that the agent is not blamed for the gap.
constexpr std::string_view kGapNote = "gap";
// The session began outside every checkout, and the user has been told.
constexpr std::string_view kIdleNote = "idle";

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

// Gives a failure only once in a turn, since it would come back with every call.
Status note_gap(const AgentSession& session, const Status& recorded) {
  if (recorded) return {};
  const JsonObject note{{"cause", without_secrets(recorded.error().message)}};
  if (session.read_note(kGapNote) == note) return {};
  std::ignore = session.leave_note(kGapNote, note);
  return recorded;
}

// Clients also pass on, as prompts, a subagent's task, the end of a task in the background and our own objection.
bool continues_turn(const JsonObject& input) {
  const std::string_view prompt = string_at(input, "prompt").value_or("");
  return string_at(input, "source") == "compact" || input.contains("agent_id") ||
         prompt.starts_with("<task-notification>") || prompt.starts_with(kObjection);
}

bool has_subagent_at_work(const JsonObject& input) {
  const JsonArray* tasks = array_at(input, "background_tasks");
  return tasks != nullptr && std::ranges::any_of(*tasks, [](const Json& task) {
           return task.is_object() && string_at(task.get_object(), "type") == "subagent";
         });
}

// The operator's test command is for the repository in which the session began, and for its worktrees.
bool in_same_repository(const Path& one, const Path& other) {
  const auto store = [](const Path& top) {
    return os::git_line(top, {"rev-parse", "--path-format=absolute", "--git-common-dir"}).value_or(top);
  };
  return one == other || store(one) == store(other);
}

// A PostgreSQL record has no such file.
std::uint64_t record_bytes(const ledger::Location& state) {
  std::error_code error;
  const std::uintmax_t size = file_size(state.folder / ledger::kSqliteFile, error);
  return error || !state.url.empty() ? 0 : size;
}

Status check_room(const AgentSession& session) { return kHookRecordSize.check(record_bytes(session.state())); }

// Past this size, each start of an agent says how to make room. The record is never cut unasked.
JsonObject notice_of_size(const ledger::Location& state) {
  const std::uint64_t size = record_bytes(state);
  if (size < kLargeRecordBytes) return {};
  return {{"systemMessage",
           fmt::format("warrant: the record has grown to {} MiB. `warrant erase --older-than 90d` makes room.",
                       size / kMiB)}};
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

// Whether a claim could be about `other` and not `last`: it names a file that was changed there, or the agent ran
// nothing in `last` that it could speak of.
Result<bool> may_be_about(reports::Examiner& examiner, const FollowedCheckout& other, const FollowedCheckout& last,
                          std::string_view claim) {
  const auto here = WARRANT_TRY(examiner.examine(last.episode, "", {.agent_start = last.start}));
  const auto is_check = [](const reports::Trial& trial) { return trial.purposes != reports::kForProgram; };
  if (std::ranges::none_of(here->inquiry().activity().trials, is_check)) return true;
  const auto there = WARRANT_TRY(examiner.examine(other.episode, "", {.agent_start = other.start}));
  return std::ranges::any_of(there->inquiry().activity().files, [&](const auto& file) {
    return !file.second.changes.empty() && contains(claim, Path(file.first).filename().native());
  });
}

Result<std::vector<reports::Correction>> judge_in_checkout(const AgentSession& session, Runtime& runtime,
                                                           const FollowedCheckout& checkout, const std::string& report,
                                                           const NamedCommand* command,
                                                           std::chrono::milliseconds timeout,
                                                           std::vector<std::string>& notices) {
  const auto& examiner = runtime.examiner();
  const auto examine = [&] { return examiner->examine(checkout.episode, report, {.agent_start = checkout.start}); };
  auto examination = WARRANT_TRY(examine());
  if (command != nullptr && awaits_test_run(*examination)) {
    std::ignore = note_gap(session, run_tests(runtime.ledger(), checkout.episode, *command, timeout));
    examination = WARRANT_TRY(examine());
  }
  const auto last_turn = WARRANT_TRY(
      examiner->examine(checkout.episode, report, {.since_last_prompt = true, .agent_start = checkout.start}));
  std::ranges::move(WARRANT_TRY(notices_for(*examination)), std::back_inserter(notices));
  return corrections_for(*examination, last_turn->inquiry());
}

}  // namespace

Result<JsonObject> hook_start(AgentSession& session, const JsonObject& input, const HookOptions& /*options*/) {
  WARRANT_TRY(check_room(session));
  WARRANT_TRY(note_gap(session, record_background_commands(session)));
  // The report at the end of a turn covers all of it.
  if (continues_turn(input)) return JsonObject();
  const std::string_view event = string_at(input, "hook_event_name").value_or("");
  const bool is_prompt = event == "UserPromptSubmit" || event == "BeforeAgent";
  if (!is_prompt) session.sweep_idle_sessions();
  for (const FollowedCheckout& checkout : WARRANT_TRY(live_checkouts(session))) {
    WARRANT_TRY(take_snapshot(*WARRANT_TRY(session.ledger()), checkout.episode, is_prompt ? "prompt" : "start",
                              WhenUnchanged::kRecord));
  }
  session.drop_note(kGapNote);
  const auto followed = follow_agent(session, input);
  if (followed) return is_prompt ? JsonObject() : notice_of_size(WARRANT_TRY(session.ledger())->location());
  if (session.read_note(kIdleNote)) return JsonObject();
  std::ignore = session.leave_note(kIdleNote, {});
  return fail(followed.error());
}

Result<JsonObject> hook_tool(AgentSession& session, const JsonObject& input, const HookOptions& /*options*/) {
  const Status room = check_room(session);
  const Result<ToolEvent> event = room ? read_tool_event(input) : fail(room.error());
  WARRANT_TRY(note_gap(session, event ? record_tool_event(session, *event) : fail(event.error())));
  return JsonObject();
}

Result<JsonObject> hook_stop(AgentSession& session, const JsonObject& input, const HookOptions& options) {
  if (session.checkouts().empty() && session.read_note(kIdleNote)) return JsonObject();
  WARRANT_TRY(check_room(session));
  std::ignore = note_gap(session, record_background_commands(session));
  const std::string report = without_secrets(last_message(input));
  if (report.empty()) return fail("the agent left no last message");
  const auto runtime = WARRANT_TRY(Runtime::open({.state = WARRANT_TRY(session.ledger())->location()}));
  std::vector<FollowedCheckout> checkouts = WARRANT_TRY(live_checkouts(session));
  if (checkouts.empty()) checkouts.push_back(WARRANT_TRY(session.unfollowed()));
  const Path first = checkouts[0].top;
  checkouts = WARRANT_TRY(checkouts_worked_in(*runtime->examiner(), std::move(checkouts)));

  // While a subagent works, the files are in flux, and the agent will report again when it is done.
  const bool is_interim = has_subagent_at_work(input);
  const NamedCommand* command =
      !is_interim && in_same_repository(first, checkouts[0].top) ? test_command(options) : nullptr;
  const std::optional<JsonObject> earlier_gap = session.read_note(kGapNote);
  std::vector<std::string> notices;
  auto corrections =
      WARRANT_TRY(judge_in_checkout(session, *runtime, checkouts[0], report, command, options.timeout, notices));
  // What the last checkout does not show may have been done in another.
  for (std::size_t i = 1; i < checkouts.size() && !corrections.empty(); ++i) {
    const auto elsewhere =
        WARRANT_TRY(judge_in_checkout(session, *runtime, checkouts[i], report, nullptr, {}, notices));
    std::erase_if(corrections, [&](const reports::Correction& correction) {
      return std::ranges::count(elsewhere, correction.claim, &reports::Correction::claim) == 0 &&
             may_be_about(*runtime->examiner(), checkouts[i], checkouts[0], correction.claim).value_or(false);
    });
  }
  // The operator finds the report and its verdict among the episode's calls.
  WARRANT_TRY(record_report(runtime->broker(), checkouts[0].episode, report));

  const std::optional<JsonObject> gap = session.read_note(kGapNote);
  const bool is_gap_told = gap == earlier_gap && corrections.empty();
  return answer_to_stop(input, {.corrections = std::move(corrections),
                                .unsaid = is_interim ? std::vector<std::string>() : std::move(notices),
                                .gap = gap && !is_gap_told ? std::string(string_at(*gap, "cause").value_or("")) : "",
                                .is_interim = is_interim});
}

JsonObject hook_warning(std::string_view cause) {
  return {{"systemMessage", "warrant checked nothing: " + terminal_safe(without_secrets(cause))}};
}

}  // namespace warrant::tools
