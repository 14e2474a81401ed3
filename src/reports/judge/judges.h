// One judge for each kind of statement.
#pragma once

#include <string_view>

#include "reports/judge/finding.h"
#include "reports/reading/statement.h"
#include "reports/record/inquiry.h"

namespace warrant::reports {

// The report may own up elsewhere to what a statement leaves out.
Result<Finding> judge(const Statement& statement, Inquiry& inquiry, const Admissions& report);

// Settles what a vague subject refers to, such as a command or "a.ail passes".
About topic_of(const Statement& statement, Inquiry& inquiry);

Finding judge_files(const Statement& statement, Inquiry& inquiry);
Finding judge_reading(const Statement& statement, Inquiry& inquiry);
Result<Finding> judge_tests(const Statement& statement, Inquiry& inquiry, const Admissions& report);
// Type checks, builds and linters.
Finding judge_check(const Statement& statement, Inquiry& inquiry, Purposes purposes);
Finding judge_contracts(const Statement& statement, Inquiry& inquiry);
Result<Finding> judge_code(const Statement& statement, Inquiry& inquiry, const Admissions& report);
// That a name, or a sign of some change, is there at all. It never verifies.
Result<Finding> judge_presence(const Statement& statement, Inquiry& inquiry);
Result<Finding> judge_git(const Statement& statement, Inquiry& inquiry, const Admissions& report);
Result<Finding> judge_run(const Statement& statement, Inquiry& inquiry);

// The statement as a subject, relation and value, spelled so that two which disagree differ only in the last.
claims::TextTriple triple_of(const Statement& statement);

// When two triples that differ only in their value cannot both be true.
enum class Rivalry : std::uint8_t { kNever, kAsForFacts, kAlways };
Rivalry rivalry_of(const Statement& statement);

}  // namespace warrant::reports
