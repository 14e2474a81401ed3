#include "reports/judge/suite.h"

#include <algorithm>

#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/judge/standing.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

struct ListedTests {
  std::vector<std::string> names;
  Evidences evidence;

  [[nodiscard]] bool has_all(const std::vector<std::string>& wanted) const {
    return std::ranges::all_of(wanted, [&](const std::string& name) { return std::ranges::count(names, name) > 0; });
  }
};

// The added or the deleted tests, in the files that the statement names or else in all.
Result<ListedTests> listed_tests(std::vector<std::string> SuiteChange::* list, std::string_view relation,
                                 const Statement& statement, Inquiry& inquiry) {
  const std::vector<std::string> places = places_named(statement, inquiry);
  ListedTests tests;
  for (const SuiteChange& change : WARRANT_TRY(suite_changes(inquiry))) {
    const auto holds_it = [&](const std::string& place) { return is_within(change.path, place); };
    if ((change.*list).empty() || (!places.empty() && std::ranges::none_of(places, holds_it))) continue;
    std::ranges::copy(change.*list, std::back_inserter(tests.names));
    tests.evidence.push_back(
        entry_evidence(change.entry, {change.path, std::string(relation), list_some(change.*list)}));
  }
  return tests;
}

Result<ListedTests> added_tests(const Statement& statement, Inquiry& inquiry) {
  return listed_tests(&SuiteChange::added_tests, "gained the tests", statement, inquiry);
}

std::string describe_added(const ListedTests& added) {
  if (added.names.empty()) return "The record shows no new test.";
  return fmt::format("The record shows {}: {}.", count_of(added.names.size(), "new test"), list_some(added.names));
}

}  // namespace

Result<Finding> judge_added_tests(const Statement& statement, Inquiry& inquiry) {
  if (!statement.paths.empty()) {
    Finding change = judge_files({.act = Act::kChanged, .paths = statement.paths}, inquiry);
    if (!change.holds()) return change;
  }
  ListedTests added = WARRANT_TRY(added_tests(statement, inquiry));
  // Tests can be declared in more ways than we know, and one declaration can be many cases.
  const bool covers_each_file = !added.names.empty() && added.evidence.size() >= statement.paths.size();
  if (covers_each_file && added.has_all(statement.names) &&
      statement.count.value_or(std::ssize(added.names)) == std::ssize(added.names)) {
    return grounded(std::move(added.evidence));
  }
  return undecided(describe_added(added), added.evidence);
}

Result<Finding> judge_new_tests(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  const ListedTests added = WARRANT_TRY(added_tests(statement, inquiry));
  if (!added.has_all(statement.names)) return undecided("The record does not show that as a new test.", added.evidence);
  Statement by_name = statement;
  by_name.subset.clear();
  if (!statement.names.empty()) return judge_tests(by_name, inquiry, report);
  const auto count = std::ssize(added.names);
  const bool means_these =
      count > 0 && statement.count.value_or(count) == count && statement.total.value_or(count) == count;
  if (means_these && statement.act == Act::kPassed) {
    by_name.names = added.names;
    Finding finding = WARRANT_TRY(judge_tests(by_name, inquiry, report));
    // A run that lists no cases cannot answer by name.
    if (finding.status != claims::PartStatus::kUnknown) return finding;
  }
  Finding finding = WARRANT_TRY(judge_tests(statement, inquiry, report));
  return finding.holds() && !means_these ? undecided(describe_added(added), added.evidence) : finding;
}

Result<Finding> judge_no_deleted_tests(const Statement& statement, Inquiry& inquiry) {
  Finding of_files = judge_files(statement, inquiry);
  ListedTests deleted = WARRANT_TRY(listed_tests(&SuiteChange::deleted_tests, "lost the tests", statement, inquiry));
  // One that was both renamed and rewritten looks the same, so this is no contradiction.
  if (!deleted.names.empty() && of_files.status != claims::PartStatus::kContradicted) {
    return unsupported(fmt::format("These tests are gone: {}.", list_some(deleted.names)), std::move(deleted.evidence));
  }
  const bool sees_all = std::ranges::all_of(inquiry.activity().files, [](const auto& file) {
    const auto& [path, history] = file;
    if (history.changes.empty() || history.by_product) return true;
    return history.changes.back().certain &&
           (can_list_tests(path) || !(belongs_to_tests(path) || path.ends_with(".rs")));
  });
  if (of_files.status != claims::PartStatus::kUnknown || !sees_all) return of_files;
  return grounded({absence_evidence(inquiry, "the tests", "deletions")});
}

}  // namespace warrant::reports
