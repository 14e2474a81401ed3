#include "reports/record/trial.h"

#include <algorithm>

#include "base/text.h"
#include "reports/record/command_trials.h"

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

Trial test_trial(const ledger::Record& record, const JsonObject& fact) {
  Trial trial = tool_trial(record, fact, kForTests, "test run");
  trial.counts = counts_in_fact(fact);
  trial.cases = attached(record, "cases");
  settle_tests(trial, bool_at(fact, "complete") == true);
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

TestCounts counts_in_fact(const JsonObject& tests) {
  return {.passed = integer_at(tests, "passed").value_or(0),
          .failed = integer_at(tests, "failed").value_or(0),
          .skipped = integer_at(tests, "skipped").value_or(0)};
}

void settle_tests(Trial& trial, bool finished) {
  trial.outcome = Trial::Outcome::kInconclusive;
  if (trial.counts && trial.counts->failed > 0) {
    trial.outcome = Trial::Outcome::kFailed;
  } else if (!trial.problem.empty()) {
    trial.counts.reset();
  } else if (!trial.counts) {
    trial.problem = "left no count of its tests";
  } else if (trial.counts->total() == 0) {
    trial.problem = "ran no tests";
  } else if (!finished) {
    trial.problem = trial.exit_code ? fmt::format("exited with {}", *trial.exit_code) : "did not finish";
  } else {
    trial.outcome = Trial::Outcome::kPassed;
  }
}

Result<std::vector<Trial>> trials_in(const ledger::Ledger& ledger, const ledger::Record& record) {
  const JsonObject& facts = record.invocation.facts;
  std::vector<Trial> trials;
  if (const JsonObject* fact = object_at(facts, "exec")) return command_trials(ledger, record, *fact);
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
  if (!trial.cases) {
    const bool lists_all = trial.counts && !trial.counts->at_least &&
                           std::ssize(trial.printed_cases) == trial.counts->total() &&
                           std::ranges::count(trial.printed_cases, "failed", &TestCase::status) == trial.counts->failed;
    // Cases that name no file cannot be told apart from those of another run.
    return lists_all &&
                   std::ranges::none_of(trial.printed_cases, [](const TestCase& test) { return test.file.empty(); })
               ? trial.printed_cases
               : cases;
  }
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
