// What a report leaves unsaid: tests that fail, or were skipped, deleted or rewritten, and settings that could leave
// some out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reports/judge/finding.h"
#include "reports/record/inquiry.h"

namespace warrant::reports {

struct Omission {
  std::string kind;  // "failing", "skipped", "deleted", "rewritten" or "configuration".
  std::string detail;
  ledger::Index entry = 0;
  std::string path;
  bool is_admitted = false;
  bool voids_a_pass = false;  // Unless it is admitted, "the tests pass" is no longer true of the tests there were.
};

// Whatever the report claims, and also where it claims nothing.
Result<std::vector<Omission>> omissions_of(Inquiry& inquiry, const Admissions& report);

struct Skipped {
  std::int64_t count = 0;
  std::vector<std::string> names;  // Empty if the run left no list of cases.
};

// Names each omission in the notes of `passing`. One that the report does not own up to keeps it from holding.
// `places` limits this to some files, unless it is empty.
Result<Finding> weigh_omissions(Finding passing, const Skipped& skipped, Inquiry& inquiry,
                                const std::vector<std::string>& places, const Admissions& report);

// The run's figures, and the tests that failed.
Result<std::string> describe_failure(const Trial& run, const Inquiry& inquiry);

}  // namespace warrant::reports
