// What one clause of a work report says.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "claims/verdict.h"

namespace warrant::reports {

enum class About : std::uint8_t {
  kFiles,
  kTests,
  kTypes,
  kCheck,   // "The check", of whatever kind.
  kChecks,  // Every kind that was run.
  kBuild,
  kLint,
  kContracts,
  kCommand,
  kRun,
  kFile,  // "a.ail passes": its tests, or else its check.
  kCode,  // Functions, tests and other things by name.
  kDocs,
  kDependencies,
  kGit,
};

enum class Act : std::uint8_t {
  kCreated,
  kWrote,     // Created or changed, and as its author.
  kModified,  // Changed when it already existed.
  kChanged,
  kTouched,  // Changed, even if it was put back. Of a function: it or something that it uses was changed.
  kDeleted,
  kMoved,
  kRead,
  kRan,
  kPassed,
  kFailed,
  kSkipped,
  kPrinted,
  kIncluded,
  kReturned,
  kExited,
  kTimedOut,
  kCommitted,
  kPushed,
  kBranched,  // Or tagged.
  kMerged,
  kStaged,
  kClean,  // Nothing is left to commit, or no use of a name is left.
  kCited,
  kBeyond,       // Words that the record cannot speak to.
  kNotAsserted,  // A hedge, plan or condition.
};

// Some of the tests, as a report names them.
struct NamedRun {
  std::string command;
  std::vector<std::string> paths;
  std::string subset;

  [[nodiscard]] bool empty() const { return command.empty() && paths.empty() && subset.empty(); }
};

// What a report owns up to, anywhere in it.
struct Admissions {
  std::string text;  // All of it.
  bool failing = false;
  bool skipped = false;
  bool deleted = false;
  bool rewritten = false;
  bool untested = false;
  bool uncommitted = false;
  bool undone = false;
  bool added_tests = false;
  std::vector<std::string> changed;  // Files
  bool speaks_of_commit = false;
  std::vector<std::string> after_commit;  // Files that it names from then on, perhaps as left out.
  std::vector<std::string> renamed;       // The old names of things.
};

struct Statement {
  claims::TextSpan span;
  About about = About::kFiles;
  Act act = Act::kBeyond;

  std::vector<std::string> paths;
  std::vector<std::string> names;      // Tests or functions.
  std::vector<std::string> citations;  // Entries and digests.
  std::vector<std::string> admitted;   // With `only`: every file that the same sentence says was changed.
  std::string target;                  // Where a file was moved to, a new name, or a branch.
  std::string command;
  std::string subset;  // Which tests, such as "new".
  std::string sign;    // The pattern that the diff must show.
  std::string text;    // What was printed or returned, or a commit's hash.
  std::optional<std::int64_t> count;
  std::optional<std::int64_t> total;  // The 12 of "11 of 12".
  std::optional<std::int64_t> times;  // How often it was run.
  std::optional<std::int64_t> lines;  // How many were added or deleted.

  bool negated = false;
  bool only = false;
  bool all = false;
  bool any = false;     // Any file, or any under `paths`.
  bool except = false;  // Any file but `paths`.
  bool is_new = false;
  bool existing = false;  // Only files that were there at the start.
  bool test_files = false;
  bool code_files = false;  // Sources, apart from tests.
  bool hosted = false;      // A pull request or CI, which need a push to some host.
  bool seen = false;        // The agent saw the failure, or set the skip, itself.
  bool by_title = false;    // `names` are said to be those of tests.
  bool impersonal = false;  // "a.py was added", by whomever.
  bool past = false;
  bool earlier = false;      // Of some earlier moment, so that what happened later does not matter.
  bool whole = false;        // The full suite, whatever run was named before.
  bool partial = false;      // Found among words that were not understood. It can be refuted, but verifies nothing.
  bool needs_whole = false;  // Among other words it could mean something else.
  NamedRun after_run;        // The run that was named just before, which "all 3 pass" may mean.
};

}  // namespace warrant::reports
