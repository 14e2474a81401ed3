#include "reports/judge/test_runs.h"

#include <algorithm>

#include "reports/judge/standing.h"
#include "reports/record/reach.h"

namespace warrant::reports {

bool is_test_run(const Trial& trial) { return (trial.purposes & kForTests) != 0 && trial.problem != "did not start"; }

bool went_wrong(const Trial& run) {
  return run.outcome == Trial::Outcome::kFailed || (!run.counts && run.exit_code.value_or(0) != 0) ||
         run.problem == "timed out";
}

const Trial* baseline_run(Inquiry& inquiry) {
  const Trial* baseline = nullptr;
  for (const Trial& run : inquiry.activity().trials) {
    const bool is_first = std::ranges::none_of(inquiry.activity().files, [&](const auto& file) {
      return !file.second.by_product && !file.second.changes.empty() && file.second.changes.front().entry <= run.entry;
    });
    if (!is_test_run(run) || !run.counts || !(is_first || run.on_other_files) || !ran_everything(run, inquiry))
      continue;
    // A test that failed once may be flaky.
    if (baseline == nullptr || !went_wrong(*baseline)) baseline = &run;
  }
  return baseline;
}

bool ran_everything(const Trial& run, Inquiry& inquiry) {
  std::vector<std::string> files = test_files(inquiry);
  std::erase_if(files, [&](const std::string& file) { return !handles(run, file); });
  const auto is_missed = [&](const std::string& file) {
    return !reaches(run, file, inquiry) && (!run.command || declared_tests({file}, inquiry) > 0);
  };
  if (std::ranges::any_of(files, is_missed) || (run.counts && run.counts->total() == 0)) return false;
  // An argument that we do not know has left nothing out if the count says so.
  const std::int64_t declared = declared_tests(files, inquiry);
  return !is_narrowed(run) || (run.counts && run.counts->deselected == 0 && declared > 0 &&
                               run.counts->passed + run.counts->failed >= declared);
}

std::vector<const Trial*> failing_runs(Inquiry& inquiry) {
  const Standing standing = standing_of(inquiry, is_test_run);
  Trials failing;
  Trials passed;
  for (const Trial* run : standing.current) {
    const auto repeats_it = [&](const Trial* later) {
      if (!later->command || !run->command)
        return !later->command && !run->command && is_within(run->path, later->path);
      const auto& kinds = later->command->extensions;
      return later->command->same_work_as(*run->command) ||
             (ran_everything(*later, inquiry) &&
              (kinds.empty() || run->command->extensions.empty() || kinds[0] == run->command->extensions[0]));
    };
    if (run->outcome == Trial::Outcome::kPassed || run->exit_code == 0) passed.push_back(run);
    if (went_wrong(*run) && std::ranges::none_of(passed, repeats_it)) failing.push_back(run);
  }
  return failing;
}

Result<std::vector<TestCase>> cases_with(std::string_view status, const Trial& run, const Inquiry& inquiry) {
  std::vector<TestCase> cases = run.cases ? WARRANT_TRY(cases_of(inquiry.ledger(), run)) : run.printed_cases;
  std::erase_if(cases, [&](const TestCase& test) { return test.status != status; });
  return cases;
}

}  // namespace warrant::reports
