// Questions about an episode's test runs, apart from any statement.
#pragma once

#include <string_view>
#include <vector>

#include "reports/record/inquiry.h"

namespace warrant::reports {

bool is_test_run(const Trial& trial);
// It failed, timed out, or exited non-zero without a count.
bool went_wrong(const Trial& run);
// The last whole run on the files as they were before the work, if there was one.
const Trial* baseline_run(Inquiry& inquiry);
// The newest runs that failed, on the present files, with no later one that ran the same tests and passed.
std::vector<const Trial*> failing_runs(Inquiry& inquiry);
// Whether the run took in all the tests of its kind.
bool ran_everything(const Trial& run, Inquiry& inquiry);
// With the JUnit file's cases if there is one.
Result<std::vector<TestCase>> cases_with(std::string_view status, const Trial& run, const Inquiry& inquiry);

}  // namespace warrant::reports
