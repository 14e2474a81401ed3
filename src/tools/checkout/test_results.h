// The outcome of a run of tests, as it goes on the record, and reading it from JUnit XML.
#pragma once

#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "ledger/object.h"

namespace warrant::tools {

struct TestResults {
  JsonArray cases;       // {name, suite, file, status}, where status is "passed", "failed" or "skipped".
  bool complete = true;  // No test is known to be missing from the list.

  // The fact `tests`: {complete, passed, failed, skipped}.
  [[nodiscard]] JsonObject summary() const;
  // The attachment "cases".
  [[nodiscard]] ledger::Object object() const;
};

// Reads the dialects of pytest, Node, CTest, GoogleTest, Jest, Surefire and their like. The cases are counted, and the
// totals that the file states can only make the result worse.
Result<TestResults> parse_junit(std::string_view xml);

}  // namespace warrant::tools
