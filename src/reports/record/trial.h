// One recorded attempt to find out whether the work is sound: a check, a test run, a build, a program's run.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ledger/ledger.h"
#include "reports/record/command_line.h"
#include "reports/record/test_counts.h"

namespace warrant::reports {

// Two of the problems that a trial can have.
inline constexpr std::string_view kHiddenExit = "had its exit code hidden by the commands around it";
inline constexpr std::string_view kPrintedErrors = "printed errors, although its exit code shows none";

struct ContractResult {
  std::string function;
  std::string status;
};

struct Trial {
  enum class Outcome : std::uint8_t { kPassed, kFailed, kInconclusive };

  ledger::Index entry = 0;
  Purposes purposes = 0;
  Outcome outcome = Outcome::kInconclusive;
  std::string problem;  // Why it is inconclusive, such as "timed out".
  std::string title;    // For people. A later trial with the same title and purposes supersedes this one.

  // Of an AILANG tool: the file it was given, empty for the whole worktree, and every file that it loaded.
  std::string path;
  std::vector<std::string> files;
  std::map<std::string, Digest> versions;  // What it found in them.

  // Of a command, which may have looked at any file.
  std::optional<CommandLine> command;
  bool named_by_operator = false;
  bool run_by_hook = false;
  std::optional<ledger::Index> started_after;  // Other calls may have changed files between that entry and its own.
  bool follows_edits = false;                  // The changes of its entry came before it, in the same line of shell.
  bool on_other_files = false;  // It ran between two edits of one line, such as `git stash` and `git stash pop`.

  std::optional<std::int64_t> exit_code;
  std::optional<std::int64_t> errors;
  std::optional<TestCounts> counts;
  std::optional<std::int64_t> printed_passes;  // Where the runner counts otherwise than its JUnit file.
  std::vector<TestCase> printed_cases;
  std::vector<ContractResult> contracts;
  std::optional<ledger::Object> cases;
  std::optional<ledger::Object> complaints;  // A command's standard error.
  std::optional<ledger::Object> output;      // A command's standard output, or a tool's whole result.
};

// The trials that an entry holds. A run of a program also shows that it type-checks, for instance.
Result<std::vector<Trial>> trials_in(const ledger::Ledger& ledger, const ledger::Record& record);

TestCounts counts_in_fact(const JsonObject& tests);
// Only a failed test shows that the tests fail, and only a whole run with some test in it that they pass.
void settle_tests(Trial& trial, bool finished);

// Empty if the run left no list of all its cases.
Result<std::vector<TestCase>> cases_of(const ledger::Ledger& ledger, const Trial& trial);
Result<std::string> printed_by(const ledger::Ledger& ledger, const Trial& trial);

}  // namespace warrant::reports
