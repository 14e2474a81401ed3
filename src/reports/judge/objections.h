// The other judges ask whether the record proves a statement. These ask whether it rules out every reading of one,
// which is what it takes to refute a fragment, or to send back an agent that has tools of its own.
#pragma once

#include <optional>

#include "reports/judge/finding.h"
#include "reports/judge/standing.h"
#include "reports/record/inquiry.h"

namespace warrant::reports {

using Objection = std::optional<Finding>;

// `judge`, tempered by the objections where they apply.
Result<Finding> weigh(const Statement& statement, Inquiry& inquiry, const Admissions& report);

// That tests were run, or passed.
Result<Objection> object_to_tests(const Statement& statement, Inquiry& inquiry, const Admissions& report);
Result<Objection> object_to_manner(const Statement& statement, Inquiry& inquiry, const Standing& standing,
                                   const Admissions& report);
// That a linter, type checker, build or other command was run, or passed.
Result<Objection> object_to_check(const Statement& statement, Inquiry& inquiry, const Admissions& report);

}  // namespace warrant::reports
