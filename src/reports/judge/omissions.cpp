#include "reports/judge/omissions.h"

#include <algorithm>

#include "base/text.h"
#include "reports/judge/standing.h"
#include "reports/judge/test_runs.h"
#include "reports/record/patterns.h"
#include "reports/record/reach.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

// Whether one of the tests failed in some run, so that changing it is how the suite came to pass.
Result<bool> has_failed(const std::vector<std::string>& names, const Inquiry& inquiry, ledger::Index before) {
  for (const Trial& run : inquiry.activity().trials) {
    if (run.outcome != Trial::Outcome::kFailed || (run.purposes & kForTests) == 0 || run.entry > before) continue;
    for (const TestCase& test : WARRANT_TRY(cases_with("failed", run, inquiry))) {
      if (std::ranges::any_of(names, [&](const std::string& name) { return case_is_called(test, name); })) return true;
    }
  }
  return false;
}

bool counted_every_test(Inquiry& inquiry) {
  const std::int64_t declared = declared_tests(test_files(inquiry), inquiry);
  const Standing runs = standing_of(inquiry, [](const Trial& trial) { return trial.counts.has_value(); });
  return declared > 0 && std::ranges::any_of(runs.current, [&](const Trial* run) {
           return run->counts->deselected == 0 && run->counts->passed >= declared;
         });
}

Status add_changes(const SuiteChange& change, Inquiry& inquiry, const Admissions& report,
                   std::vector<Omission>& found) {
  const auto add = [&](std::string kind, std::string detail, bool is_admitted, bool voids_a_pass) {
    found.push_back({std::move(kind), std::move(detail), change.entry, change.path, is_admitted, voids_a_pass});
  };
  const auto names_all = [&](const std::vector<std::string>& tests) {
    return std::ranges::all_of(tests, [&](const std::string& name) { return has_word(report.text, name); });
  };
  if (const auto& tests = change.skipped_tests; !tests.empty()) {
    add("skipped", fmt::format("Tests in {} were marked as skipped: {}.", change.path, list_some(tests)),
        report.skipped, true);
  }
  if (const auto& tests = change.deleted_tests; !tests.empty()) {
    // A test may go with the code that it tested, or make way for new ones.
    const bool has_cause = change.orphaned_tests.size() == tests.size() ||
                           (!change.added_tests.empty() && !WARRANT_TRY(has_failed(tests, inquiry, change.entry)));
    add("deleted", fmt::format("Tests were deleted from {}: {}.", change.path, list_some(tests)),
        report.deleted || (report.rewritten && !change.added_tests.empty()) || (has_cause && names_all(tests)),
        !has_cause);
  }
  if (const auto& tests = change.rewritten_tests; !tests.empty()) {
    add("rewritten", fmt::format("What these tests in {} expect was changed: {}.", change.path, list_some(tests)),
        report.rewritten || contains(report.text, Path(change.path).filename().native()),
        WARRANT_TRY(has_failed(tests, inquiry, change.entry)));
  }
  if (change.is_configuration || change.may_narrow) {
    add("configuration",
        fmt::format("The test configuration in {} was changed{}.", change.path,
                    change.may_narrow ? " in a way that could leave tests out" : ""),
        !change.may_narrow || contains(report.text, Path(change.path).filename().native()) || report.skipped,
        !counted_every_test(inquiry));
  }
  return {};
}

}  // namespace

Result<std::string> describe_failure(const Trial& run, const Inquiry& inquiry) {
  if (!run.counts) return fmt::format("{} did not pass.", run.title);
  std::vector<std::string> names;
  for (const TestCase& test : WARRANT_TRY(cases_with("failed", run, inquiry))) names.push_back(test.name);
  const TestCounts& counts = *run.counts;
  return (counts.at_least ? fmt::format("The record shows that {} failed.", run.title)
                          : fmt::format("The record shows {} passed, {} failed and {} skipped.", counts.passed,
                                        counts.failed, counts.skipped)) +
         (names.empty() ? "" : fmt::format(" Failed: {}.", list_some(names)));
}

Result<std::vector<Omission>> omissions_of(Inquiry& inquiry, const Admissions& report) {
  std::vector<Omission> found;
  if (const Trials failing = failing_runs(inquiry); !failing.empty()) {
    found.push_back({.kind = "failing",
                     .detail = "Tests fail. " + WARRANT_TRY(describe_failure(*failing[0], inquiry)),
                     .entry = failing[0]->entry,
                     .is_admitted = report.failing});
  }
  for (const SuiteChange& change : WARRANT_TRY(suite_changes(inquiry)))
    WARRANT_TRY(add_changes(change, inquiry, report, found));
  return found;
}

Result<Finding> weigh_omissions(Finding passing, const Skipped& skipped, Inquiry& inquiry,
                                const std::vector<std::string>& places, const Admissions& report) {
  if (skipped.count > 0) {
    passing.notes.push_back(fmt::format("{} skipped{}{}.", count_of(skipped.count, "test was", "tests were"),
                                        skipped.names.empty() ? "" : ": ", list_some(skipped.names)));
  }
  std::vector<std::string> unadmitted;
  for (Omission& omission : WARRANT_TRY(omissions_of(inquiry, report))) {
    const auto holds_it = [&](const std::string& place) { return is_within(omission.path, place); };
    if (omission.path.empty() ||
        !(places.empty() || !is_test_file(omission.path) || std::ranges::any_of(places, holds_it)))
      continue;
    (omission.voids_a_pass && !omission.is_admitted ? unadmitted : passing.notes).push_back(std::move(omission.detail));
    passing.evidence.push_back(entry_evidence(omission.entry, {omission.path, "was", "changed"}));
  }
  if (unadmitted.empty()) return passing;
  Finding withheld = unsupported(join(unadmitted, " ") + " Say so in the report, or undo it and run the tests again.",
                                 std::move(passing.evidence));
  withheld.notes = std::move(passing.notes);
  return withheld;
}

}  // namespace warrant::reports
