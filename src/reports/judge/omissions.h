// What a passing test run leaves unsaid: tests that were skipped or deleted, and settings that could leave some out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reports/judge/finding.h"
#include "reports/record/inquiry.h"

namespace warrant::reports {

struct Skipped {
  std::int64_t count = 0;
  std::vector<std::string> names;  // Empty if the run left no list of cases.
};

// Names each omission in the notes of `passing`. One that the report does not own up to keeps it from holding.
// `places` limits this to some files, unless it is empty.
Result<Finding> weigh_omissions(Finding passing, const Skipped& skipped, const Inquiry& inquiry,
                                const std::vector<std::string>& places, std::string_view report);

}  // namespace warrant::reports
