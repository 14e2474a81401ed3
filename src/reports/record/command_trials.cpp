#include "reports/record/command_trials.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "reports/record/patterns.h"
#include "reports/record/shell_steps.h"

namespace warrant::reports {
namespace {

constexpr int kExitNotFound = 127;

class CommandReader {
 public:
  CommandReader(const ledger::Ledger& ledger, const ledger::Record& record, const JsonObject& fact)
      : ledger_(ledger), record_(record), fact_(fact), steps_(steps_of(strings_at(fact, "command"))) {}

  Result<std::vector<Trial>> run() && {
    for (const ShellStep& step : steps_) trials_.push_back(trial_of(step));
    if (trials_.empty()) return std::move(trials_);
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      note_ending(i);
      note_edits(i);
    }
    // The operator's name and a JUnit file belong to the line as a whole.
    auto main = std::ranges::find_if(trials_, [](const Trial& trial) { return (trial.purposes & kForTests) != 0; });
    if (main == trials_.end()) main = std::ranges::find_if(trials_, does_something);
    WARRANT_TRY(take_name(main != trials_.end() ? *main : trials_[0]));
    if (std::ranges::any_of(trials_, [](const Trial& t) { return does_something(t) || t.purposes != kForProgram; })) {
      WARRANT_TRY(read_output());
    }
    return std::move(trials_);
  }

 private:
  static bool does_something(const Trial& trial) { return !trial.command->is_plumbing; }
  [[nodiscard]] std::string text(std::string_view key) const { return std::string(string_at(fact_, key).value_or("")); }

  [[nodiscard]] Trial trial_of(const ShellStep& step) const {
    Trial trial{.entry = record_.entry.index, .title = fmt::format("`{}`", join(step.words, " "))};
    CommandLine& command = trial.command.emplace(understand_command(step.words));
    trial.purposes = command.purposes != 0 ? command.purposes : kForProgram;
    trial.run_by_hook = text("reason") == "hook";
    trial.started_after = integer_at(fact_, "started_after");
    if (const ledger::Object* output = record_.attachment("stdout")) trial.output = *output;
    if (const ledger::Object* errors = record_.attachment("stderr")) trial.complaints = *errors;

    // A tool that looks for files starts from where it was run. An absolute folder is taken for the checkout's top.
    const std::string folder = (Path(text("folder")) / step.folder / "").lexically_normal().parent_path();
    if (folder.empty() || folder == "." || folder.find_first_of("/$~") == 0) return trial;
    if (command.operands.empty() && !command.extensions.empty()) command.operands.emplace_back(".");
    for (std::string& operand : command.operands) {
      operand = (Path(folder) / operand / "").lexically_normal().parent_path();
    }
    trial.title += " in " + folder;
    return trial;
  }

  Status take_name(Trial& trial) const {
    const std::string name = text("name");
    const Purposes named = purposes_named(name) | (text("junit") != "none" ? kForTests : 0);
    if (named != 0) trial.purposes = trial.command->purposes | named;
    // With arguments of the agent's, the operator's command may do less than the operator meant.
    if (name.empty() || !strings_at(WARRANT_TRY(ledger_.json(record_.input)), "args").empty()) return {};
    trial.named_by_operator = purposes_named(name) != 0;
    trial.title = fmt::format("the command \"{}\"", name);
    return {};
  }

  // Success speaks for each step that `&&` ties to the end. Failure speaks for a step only if no other could fail.
  void note_ending(std::size_t at) {
    Trial& trial = trials_[at];
    if (const std::string ending = text("ending"); ending != "exited") {
      trial.problem = ending == "timeout" ? "timed out" : ending == "not_started" ? "did not start" : "was stopped";
      return;
    }
    const auto is_tied = [&](std::size_t i) { return steps_[i].next == "&&" || steps_[i].next.empty(); };
    const auto code = integer_at(fact_, "exit_code");
    bool speaks = code.has_value() && (at == 0 || steps_[at - 1].next != "||");
    for (std::size_t i = at; speaks && i < steps_.size(); ++i) {
      speaks = is_tied(i) && (code == 0 || i == at || !does_something(trials_[i]));
    }
    for (std::size_t i = at; speaks && code != 0 && i > 0 && is_tied(i - 1); --i)
      speaks = !does_something(trials_[i - 1]);
    if (!speaks) {
      trial.problem = kHiddenExit;
    } else if (code == kExitNotFound) {
      trial.problem = "did not start";
    } else {
      trial.exit_code = code;
      trial.outcome = code == 0 ? Trial::Outcome::kPassed : Trial::Outcome::kFailed;
    }
  }

  void note_edits(std::size_t at) {
    const auto edits = [&](std::size_t from, std::size_t to) {
      for (std::size_t i = from; i < to; ++i) {
        if (trials_[i].command->edits || (steps_[i].writes && !does_something(trials_[i]))) return true;
      }
      return false;
    };
    const bool is_prepared = std::ranges::any_of(std::span(trials_).first(at), [](const Trial& earlier) {
      return does_something(earlier) && earlier.purposes == kForProgram;
    });
    const bool later = edits(at + 1, steps_.size());
    trials_[at].follows_edits = (edits(0, at) || is_prepared) && !later;
    trials_[at].on_other_files = edits(0, at) && later;
  }

  Status read_output() {
    std::string output;
    for (const std::string_view stream : {"stdout", "stderr"}) {
      if (const ledger::Object* object = record_.attachment(stream))
        output += *WARRANT_TRY(ledger_.payload(*object)) + "\n";
    }
    std::vector<Trial*> runs;
    // With two checks in one line, there is no telling whose an error is.
    const auto checks = std::ranges::count_if(
        trials_, [](const Trial& trial) { return (trial.purposes & ~(kForTests | kForProgram)) != 0; });
    const bool is_alone = std::ranges::count_if(trials_, does_something) == 1;
    for (Trial& trial : trials_) {
      if ((trial.purposes & kForTests) != 0) runs.push_back(&trial);
      if (trial.purposes == kForProgram) continue;
      if (trial.outcome != Trial::Outcome::kPassed && has_pattern("missing-program", output) &&
          !counts_in_output(output)) {
        trial.outcome = Trial::Outcome::kInconclusive;
        trial.problem = "did not start";
      } else if ((trial.purposes & kForTests) == 0 && trial.outcome != Trial::Outcome::kFailed && checks == 1 &&
                 (has_pattern("compiler-error", output) ||
                  (is_alone && !trial.exit_code && has_pattern("crash", output)))) {
        trial.outcome = Trial::Outcome::kInconclusive;
        trial.problem = kPrintedErrors;
      }
    }
    // Any script or target is a test run if it prints a runner's summary.
    const auto script = std::find_if(trials_.rbegin(), trials_.rend(), does_something);
    if (runs.empty() && script != trials_.rend() && script->command->may_run_others && counts_in_output(output)) {
      script->purposes |= kForTests;
      runs.push_back(&*script);
    }
    std::vector<std::string> pieces = runs.size() == 1 ? std::vector{output} : runs_in_output(output);
    if (pieces.size() > runs.size()) pieces.clear();
    pieces.resize(runs.size());
    for (std::size_t i = 0; i < runs.size(); ++i) WARRANT_TRY(add_test_results(*runs[i], pieces[i]));
    blame_last_step();
    return {};
  }

  // `a && b` failed in `b` if `b` printed a summary, and so was reached, or if `a` was tests that passed.
  void blame_last_step() {
    const auto code = integer_at(fact_, "exit_code");
    Trial& last = trials_.back();
    const auto is_tied = [](const ShellStep& step) { return step.next == "&&" || step.next.empty(); };
    if (code.value_or(0) == 0 || last.exit_code || !does_something(last) || !std::ranges::all_of(steps_, is_tied))
      return;
    const bool others_passed = std::ranges::all_of(
        std::span(trials_).first(trials_.size() - 1),
        [](const Trial& trial) { return !does_something(trial) || trial.outcome == Trial::Outcome::kPassed; });
    if (last.counts) {
      last.exit_code = code;
      settle_tests(last, false);
    } else if (others_passed && last.problem == kHiddenExit) {
      last.exit_code = code;
      last.problem.clear();
      last.outcome = Trial::Outcome::kFailed;
    }
  }

  Status add_test_results(Trial& trial, std::string_view output) const {
    const std::string junit = text("junit");
    std::optional<TestCounts> printed = counts_in_output(output);
    const bool is_hidden = trial.problem == kHiddenExit;
    if (is_hidden) trial.problem.clear();
    if (const JsonObject* tests = object_at(record_.invocation.facts, "tests")) {
      TestCounts& counts = trial.counts.emplace(counts_in_fact(*tests));
      if (const ledger::Object* cases = record_.attachment("cases")) trial.cases = *cases;
      if (const ledger::Object* file = record_.attachment("junit"); file != nullptr && !printed) {
        printed = counts_in_output(*WARRANT_TRY(ledger_.payload(*file)));
      }
      // JUnit files leave out what was deselected, Node's parent tests, and files or programs that did not load.
      if (printed) {
        counts.deselected = printed->deselected;
        if (trial.exit_code != 0) counts.failed = std::max(counts.failed, printed->failed);
        trial.printed_passes = printed->passed;
      }
    } else if (junit == "none" && (bool_at(fact_, "output_cut") != true || text("reason") == "agent")) {
      trial.counts = printed;
      trial.printed_cases = cases_in_output(output);
      // What was cut out may have been another package's summary.
      if (trial.counts && bool_at(fact_, "output_cut") == true) trial.counts->at_least = true;
    } else if (trial.problem.empty()) {
      trial.problem =
          junit == "none" ? "printed more than is kept" : fmt::format("left a JUnit file that is {}", junit);
    }
    settle_tests(trial, trial.exit_code == 0 || is_hidden);
    return {};
  }

  const ledger::Ledger& ledger_;
  const ledger::Record& record_;
  const JsonObject& fact_;
  std::vector<ShellStep> steps_;
  std::vector<Trial> trials_;  // One for each step.
};

}  // namespace

Result<std::vector<Trial>> command_trials(const ledger::Ledger& ledger, const ledger::Record& record,
                                          const JsonObject& fact) {
  return CommandReader(ledger, record, fact).run();
}

}  // namespace warrant::reports
