// What an episode did to the tests themselves. A suite that passes because it shrank proves less than it seems to.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/record/inquiry.h"

namespace warrant::reports {

// By the usual naming conventions: test_a.py, a_test.go, a.spec.ts.
bool is_test_file(std::string_view path);
// Such a file, or any file in a folder of tests.
bool belongs_to_tests(std::string_view path);

struct SuiteChange {
  std::string path;
  ledger::Index entry = 0;
  std::vector<std::string> deleted_tests;
  std::vector<std::string> added_tests;
  std::vector<std::string> skipped_tests;    // Newly marked so. The file's name stands for a mark outside any test.
  std::vector<std::string> rewritten_tests;  // An assertion is gone, or has other values or another comparison.
  std::vector<std::string> orphaned_tests;   // Those of the deleted that used something which was deleted too.
  bool is_configuration = false;
  bool may_narrow = false;  // A changed line could leave tests out.
};

// Whether `suite_changes` can find every test in such a file.
bool can_list_tests(std::string_view path);

// Only files with something to report.
Result<std::vector<SuiteChange>> suite_changes(const Inquiry& inquiry);

}  // namespace warrant::reports
