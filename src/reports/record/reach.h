// Whether a run that was meant for all the tests reached them all. Runners leave some out without a word.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reports/record/inquiry.h"

namespace warrant::reports {

// Whether the run's tool deals with files of that kind at all.
bool handles(const Trial& run, std::string_view file);
// Whether the run was pointed at the file or folder, and its runner's own rules let it find the tests there.
bool reaches(const Trial& run, std::string_view path, Inquiry& inquiry);
// Whether its arguments could have left out some of the tests in the files that it reached.
bool is_narrowed(const Trial& run);

bool case_lies_in(const TestCase& test, const std::string& place);
bool case_is_called(const TestCase& test, std::string_view name);

// The test files that exist now, and the Rust sources that hold tests.
std::vector<std::string> test_files(Inquiry& inquiry);
// How many tests the files declare. A runner that ran them all counts at least as many.
std::int64_t declared_tests(const std::vector<std::string>& files, const Inquiry& inquiry);

}  // namespace warrant::reports
