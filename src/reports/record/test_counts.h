// How many tests ran, from the summary that a runner prints when no JUnit file was asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warrant::reports {

struct TestCounts {
  std::int64_t passed = 0;
  std::int64_t failed = 0;
  std::int64_t skipped = 0;
  std::int64_t deselected = 0;

  [[nodiscard]] std::int64_t total() const { return passed + failed + skipped; }
  bool operator==(const TestCounts&) const = default;
};

// Knows the summaries of pytest, unittest, Node's test runner, Jest, Vitest, CTest and Cargo.
std::optional<TestCounts> counts_in_output(std::string_view output);

}  // namespace warrant::reports
