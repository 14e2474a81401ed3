// Statements about which tests there are: those that were added, and that none was deleted.
#pragma once

#include <string_view>

#include "reports/judge/finding.h"
#include "reports/reading/statement.h"
#include "reports/record/inquiry.h"

namespace warrant::reports {

// "I added two tests to test_cart.py."
Result<Finding> judge_added_tests(const Statement& statement, Inquiry& inquiry);
// "The new tests pass."
Result<Finding> judge_new_tests(const Statement& statement, Inquiry& inquiry, const Admissions& report);
Result<Finding> judge_no_deleted_tests(const Statement& statement, Inquiry& inquiry);

}  // namespace warrant::reports
