#include "reports/record/trial.h"

#include <algorithm>

#include "base/text.h"

namespace warrant::reports {
namespace {

Trial::Outcome outcome_of(bool passed) { return passed ? Trial::Outcome::kPassed : Trial::Outcome::kFailed; }

std::string text_at(const JsonObject& object, std::string_view key) {
  return std::string(string_at(object, key).value_or(""));
}

std::optional<ledger::Object> attached(const ledger::Record& record, std::string_view name) {
  const ledger::Object* object = record.attachment(name);
  return object != nullptr ? std::optional(*object) : std::nullopt;
}

Trial tool_trial(const ledger::Record& record, const JsonObject& fact, Purposes purposes, std::string_view noun) {
  Trial trial{.entry = record.entry.index, .purposes = purposes, .path = text_at(fact, "path")};
  if (trial.path == ".") trial.path.clear();
  trial.files = strings_at(fact, "files");
  if (!trial.path.empty() && trial.files.empty()) trial.files.push_back(trial.path);
  if (const JsonObject* sources = object_at(record.invocation.facts, "sources")) {
    for (const std::string& file : trial.files) {
      if (const auto version = Digest::from_ref(text_at(*sources, file))) trial.versions[file] = *version;
    }
  }
  trial.title = fmt::format("the {} of {}", noun, trial.path.empty() ? "the worktree" : trial.path);
  return trial;
}

Trial check_trial(const ledger::Record& record, const JsonObject& fact) {
  Trial trial = tool_trial(record, fact, kForTypes | kForBuild, "check");
  trial.outcome = outcome_of(bool_at(fact, "passed") == true);
  trial.errors = integer_at(fact, "errors");
  if (const JsonArray* contracts = array_at(fact, "contracts")) {
    for (const Json& item : *contracts) {
      if (const JsonObject* contract = item.if_object()) {
        trial.contracts.push_back({text_at(*contract, "function"), text_at(*contract, "status")});
      }
    }
  }
  return trial;
}

Trial run_trial(const ledger::Record& record, const JsonObject& fact) {
  Trial trial = tool_trial(record, fact, kForProgram, "run");
  for (std::string& read : strings_at(record.invocation.facts, "reads")) trial.files.push_back(std::move(read));
  trial.output = record.output;
  if (bool_at(fact, "admitted") != true) {
    trial.problem = "was not admitted";
  } else if (const auto limit = string_at(fact, "limit")) {
    trial.outcome = Trial::Outcome::kFailed;
    trial.problem = *limit == "timeout" ? "timed out" : fmt::format("met the {} limit", *limit);
  } else {
    trial.exit_code = integer_at(fact, "exit_code");
    trial.outcome = outcome_of(trial.exit_code == 0);
  }
  return trial;
}

TestCounts counts_in_fact(const JsonObject& tests) {
  return {.passed = integer_at(tests, "passed").value_or(0),
          .failed = integer_at(tests, "failed").value_or(0),
          .skipped = integer_at(tests, "skipped").value_or(0)};
}

// Only a failed test shows that the tests fail, and only a whole run with some test in it that they pass.
void settle_tests(Trial& trial, bool finished) {
  trial.outcome = Trial::Outcome::kInconclusive;
  if (trial.counts && trial.counts->failed > 0) {
    trial.outcome = Trial::Outcome::kFailed;
  } else if (!trial.problem.empty()) {
    trial.counts.reset();
  } else if (!trial.counts) {
    trial.problem = "left no count of its tests; give `warrant exec` a --junit file";
  } else if (trial.counts->total() == 0) {
    trial.problem = "ran no tests";
  } else if (!finished) {
    trial.problem = trial.exit_code ? fmt::format("exited with {}", *trial.exit_code) : "did not finish";
  } else {
    trial.outcome = Trial::Outcome::kPassed;
  }
}

Trial test_trial(const ledger::Record& record, const JsonObject& fact) {
  Trial trial = tool_trial(record, fact, kForTests, "test run");
  trial.counts = counts_in_fact(fact);
  trial.cases = attached(record, "cases");
  settle_tests(trial, bool_at(fact, "complete") == true);
  return trial;
}

Result<std::optional<TestCounts>> printed_counts(const ledger::Ledger& ledger, const ledger::Record& record) {
  for (const std::string_view stream : {"stdout", "stderr"}) {
    const ledger::Object* object = record.attachment(stream);
    if (object == nullptr) continue;
    if (const auto counts = counts_in_output(*WARRANT_TRY(ledger.payload(*object)))) return counts;
  }
  return std::nullopt;
}

Status add_test_results(Trial& trial, const ledger::Ledger& ledger, const ledger::Record& record,
                        const JsonObject& fact) {
  const std::string junit = text_at(fact, "junit");
  const bool output_whole = bool_at(fact, "output_cut") != true;
  const auto printed = WARRANT_TRY(printed_counts(ledger, record));
  if (const JsonObject* tests = object_at(record.invocation.facts, "tests")) {
    trial.counts = counts_in_fact(*tests);
    trial.counts->deselected = printed ? printed->deselected : 0;  // JUnit files leave these out.
    trial.cases = attached(record, "cases");
  } else if (junit == "none" && output_whole) {
    trial.counts = printed;
  } else if (trial.problem.empty()) {
    trial.problem = junit == "none" ? "printed more than is kept" : fmt::format("left a JUnit file that is {}", junit);
  }
  settle_tests(trial, trial.exit_code == 0);
  return {};
}

Result<Trial> command_trial(const ledger::Ledger& ledger, const ledger::Record& record, const JsonObject& fact) {
  const std::vector<std::string> argv = strings_at(fact, "command");
  Trial trial{.entry = record.entry.index, .title = fmt::format("`{}`", join(argv, " "))};
  CommandLine& command = trial.command.emplace(understand_command(argv));
  const std::string name = text_at(fact, "name");
  // With arguments of the agent's, the operator's command may do less than the operator meant.
  const bool is_as_named = !name.empty() && strings_at(WARRANT_TRY(ledger.json(record.input)), "args").empty();
  trial.named_by_operator = is_as_named && purposes_named(name) != 0;
  trial.run_by_hook = text_at(fact, "reason") == "hook";
  trial.purposes = command.purposes | purposes_named(name) | (text_at(fact, "junit") != "none" ? kForTests : 0);
  if (trial.purposes == 0) trial.purposes = kForProgram;
  if (is_as_named) trial.title = fmt::format("the command \"{}\"", name);
  trial.output = attached(record, "stdout");

  // A tool that looks for files starts from where it was run.
  if (const std::string folder = text_at(fact, "folder"); !folder.empty() && folder != ".") {
    if (command.operands.empty() && !command.extensions.empty()) command.operands.emplace_back(".");
    for (std::string& operand : command.operands) {
      operand = (Path(folder) / operand / "").lexically_normal().parent_path();
    }
    trial.title += " in " + folder;
  }

  const std::string ending = text_at(fact, "ending");
  if (ending == "exited") {
    trial.exit_code = integer_at(fact, "exit_code");
    trial.outcome = outcome_of(trial.exit_code == 0);
  } else {
    trial.problem = ending == "timeout" ? "timed out" : ending == "not_started" ? "did not start" : "was stopped";
  }
  if ((trial.purposes & kForTests) != 0) WARRANT_TRY(add_test_results(trial, ledger, record, fact));
  return trial;
}

// Neither a run nor a test run starts unless its files type-check.
Trial implied_check(const Trial& trial) {
  return {.entry = trial.entry,
          .purposes = kForTypes,
          .outcome = Trial::Outcome::kPassed,
          .title = trial.title,
          .path = trial.path,
          .files = trial.files,
          .versions = trial.versions};
}

}  // namespace

Result<std::vector<Trial>> trials_in(const ledger::Ledger& ledger, const ledger::Record& record) {
  const JsonObject& facts = record.invocation.facts;
  std::vector<Trial> trials;
  if (const JsonObject* fact = object_at(facts, "exec")) {
    trials.push_back(WARRANT_TRY(command_trial(ledger, record, *fact)));
    return trials;
  }
  if (const JsonObject* fact = object_at(facts, "run")) trials.push_back(run_trial(record, *fact));
  if (const JsonObject* fact = object_at(facts, "tests")) trials.push_back(test_trial(record, *fact));
  if (const JsonObject* fact = object_at(facts, "check")) {
    trials.push_back(check_trial(record, *fact));
  } else if (!trials.empty() && trials[0].outcome == Trial::Outcome::kPassed) {
    trials.push_back(implied_check(trials[0]));
  }
  return trials;
}

Result<std::vector<TestCase>> cases_of(const ledger::Ledger& ledger, const Trial& trial) {
  std::vector<TestCase> cases;
  if (!trial.cases) return cases;
  const JsonObject stored = WARRANT_TRY(ledger.json(*trial.cases));
  if (const JsonArray* items = array_at(stored, "cases")) {
    for (const Json& item : *items) {
      if (const JsonObject* one = item.if_object()) {
        cases.push_back(
            {text_at(*one, "name"), text_at(*one, "suite"), text_at(*one, "file"), text_at(*one, "status")});
      }
    }
  }
  return cases;
}

Result<std::string> printed_by(const ledger::Ledger& ledger, const Trial& trial) {
  if (!trial.output) return std::string();
  if (trial.command) return *WARRANT_TRY(ledger.payload(*trial.output));
  return text_at(WARRANT_TRY(ledger.json(*trial.output)), "stdout");
}

}  // namespace warrant::reports
