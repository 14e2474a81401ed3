// How many tests ran and which, from what a runner prints when no JUnit file was asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warrant::reports {

struct TestCounts {
  std::int64_t passed = 0;
  std::int64_t failed = 0;
  std::int64_t skipped = 0;
  std::int64_t deselected = 0;
  bool at_least = false;  // The output says whether tests passed, but not how many.

  [[nodiscard]] std::int64_t total() const { return passed + failed + skipped; }
  bool operator==(const TestCounts&) const = default;
};

struct TestCase {
  std::string name;
  std::string suite;
  std::string file;
  std::string status;  // "passed", "failed" or "skipped".
};

// The runners are those of lib/reports/patterns.txt. The summaries of several packages or workspaces are added up.
std::optional<TestCounts> counts_in_output(std::string_view output);
// Those that the output names, which without a verbose flag are only the failures.
std::vector<TestCase> cases_in_output(std::string_view output);
// The output of several runs, cut after each summary.
std::vector<std::string> runs_in_output(std::string_view output);

}  // namespace warrant::reports
