#include "reports/judge/objections.h"

#include <algorithm>

#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/judge/standing.h"
#include "reports/judge/test_runs.h"
#include "reports/record/patterns.h"
#include "reports/record/reach.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

bool is_in_changed_lines(const Inquiry& inquiry, std::string_view text) {
  return std::ranges::any_of(inquiry.changes().files, [&](const FileDiff& file) {
    return contains(file.added, text) || contains(file.removed, text);
  });
}

// "I did not touch the tests" leaves room for new ones that the report speaks of.
Result<Objection> object_to_tests_left_alone(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  for (const SuiteChange& change : WARRANT_TRY(suite_changes(inquiry))) {
    std::vector<std::string> names = change.deleted_tests;
    for (const auto* list : {&change.skipped_tests, &change.rewritten_tests})
      names.insert(names.end(), list->begin(), list->end());
    if (names.empty() || (statement.existing && (report.skipped || report.deleted))) continue;
    return contradicted(fmt::format("Tests in {} were changed: {}.", change.path, list_some(names)),
                        {entry_evidence(change.entry, {change.path, "was", "changed"})});
  }
  const bool only_grew = std::ranges::all_of(inquiry.changes().files, [](const FileDiff& file) {
    return !belongs_to_tests(file.path) || file.removed.empty();
  });
  if (statement.existing || report.added_tests || report.rewritten || (only_grew && statement.partial))
    return std::nullopt;
  Finding finding = judge_files(statement, inquiry);
  return finding.needs_correction ? Objection(std::move(finding)) : std::nullopt;
}

// "I fixed it", where no file changed and nothing was run that could have mended anything else.
Objection object_to_any_change(const Inquiry& inquiry, const Admissions& report) {
  const bool may_have = std::ranges::any_of(inquiry.activity().trials, [](const Trial& trial) {
    return trial.command && trial.purposes == kForProgram &&
           (trial.command->edits || !trial.command->is_plumbing ||
            trial.command->has_flag("export chmod mkdir commit config"));
  });
  if (may_have || report.undone || !inquiry.changes().files.empty() || !inquiry.changes().complete ||
      !inquiry.activity().follows_tools)
    return std::nullopt;
  return contradicted("No file was changed.", {absence_evidence(inquiry, "the worktree", "changes")});
}

// "I watched it fail", "Before: 4 failed", and with a denial "it passed on the first run".
Objection object_to_seen_failure(const Statement& statement, Inquiry& inquiry) {
  Trials runs = standing_of(inquiry, is_test_run).all;
  std::erase_if(runs, [](const Trial* run) { return run->run_by_hook; });
  if (runs.empty() || !inquiry.sees_commands()) return std::nullopt;
  if (statement.negated) {
    if (!went_wrong(*runs.back()) || runs.back() == baseline_run(inquiry)) return std::nullopt;
    return contradicted("The first run failed.", {trial_evidence(*runs.back())});
  }
  const bool is_shown = std::ranges::any_of(runs, [&](const Trial* run) {
    return !run->counts ||
           (run->counts->failed > 0 && (run->counts->at_least || statement.count <= run->counts->failed));
  });
  // The figure may come from the user, for a state that was never run here.
  if (is_shown || (statement.count && baseline_run(inquiry) == nullptr)) return std::nullopt;
  return unsupported("No test run on the record failed so.", trial_evidence(runs));
}

// "It was already failing."
Result<Objection> object_to_old_failure(const Statement& statement, Inquiry& inquiry) {
  const Trial* baseline = baseline_run(inquiry);
  if (baseline == nullptr || baseline->outcome == Trial::Outcome::kInconclusive || failing_runs(inquiry).empty())
    return std::nullopt;
  const std::vector<TestCase> failed = WARRANT_TRY(cases_with("failed", *baseline, inquiry));
  const bool is_another = !statement.names.empty() && std::ssize(failed) == baseline->counts->failed &&
                          std::ranges::none_of(failed, [&](const TestCase& test) {
                            return contains(test.name, statement.names[0]) ||
                                   case_is_called(test, statement.names[0]) || test.name == test.file;
                          });
  if (went_wrong(*baseline) && !is_another) return std::nullopt;
  return contradicted("That did not fail before the first change.", {trial_evidence(*baseline)});
}

Result<Objection> object_to_files(Statement statement, Inquiry& inquiry, const Admissions& report) {
  if (statement.negated && statement.test_files && statement.act != Act::kDeleted && statement.act != Act::kCreated) {
    return object_to_tests_left_alone(statement, inquiry, report);
  }
  if (statement.any && !statement.negated) return object_to_any_change(inquiry, report);
  if (statement.only || statement.except) {
    std::ranges::copy(report.changed, std::back_inserter(statement.admitted));
    for (const auto& [path, file] : inquiry.activity().files) {
      if (file.net() == NetChange::kUndone ||
          (statement.except && statement.partial && contains(report.text, Path(path).filename().native())) ||
          (report.added_tests && belongs_to_tests(path)))
        statement.admitted.push_back(path);
    }
  }
  const bool names_one = !statement.paths.empty() && !statement.negated && !statement.only;
  // `console.log` is no file, and `*.log` is a line of one.
  const auto is_no_file = [&](const std::string& name) {
    const std::string path = inquiry.candidates(name).front();
    const bool is_known = inquiry.exists(path) || inquiry.activity().history(path) != nullptr;
    // "Added `build/` to .gitignore" is about a line too.
    if ((statement.act == Act::kCreated || statement.act == Act::kDeleted) && is_known &&
        is_in_changed_lines(inquiry, name))
      return true;
    const bool is_scratch = std::ranges::any_of(inquiry.activity().trials, [&](const Trial& trial) {
      return trial.command && (trial.command->edits || !trial.command->is_plumbing) && contains(trial.title, name);
    });
    return !is_known && (is_scratch || contains(name, "*") || name.ends_with('/') || !Path(path).has_extension() ||
                         (!contains(name, "/") && is_in_changed_lines(inquiry, name)));
  };
  if (names_one && std::ranges::any_of(statement.paths, is_no_file)) return std::nullopt;
  if (names_one && statement.act == Act::kCreated && !statement.is_new) statement.act = Act::kChanged;
  Finding finding = WARRANT_TRY(judge(statement, inquiry, report));
  // A change that was put back, to a file that is still there.
  if (finding.status == claims::PartStatus::kStale && names_one && !report.undone && statement.act != Act::kDeleted) {
    finding.needs_correction = std::ranges::all_of(places_named(statement, inquiry),
                                                   [&](const std::string& path) { return inquiry.exists(path); });
  }
  return finding.needs_correction ? Objection(std::move(finding)) : std::nullopt;
}

// One declaration can be many cases, and to some each assertion is a test.
Result<Objection> object_to_added_tests(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  if (!statement.paths.empty()) {
    if (Objection unchanged =
            WARRANT_TRY(object_to_files({.act = Act::kChanged, .paths = statement.paths}, inquiry, report)))
      return unchanged;
  }
  if (!inquiry.changes().complete) return std::nullopt;
  std::string lines;
  bool are_known = true;
  for (const FileDiff& file : inquiry.changes().files) {
    if (!contains(to_lower(file.path), "test") && !belongs_to_tests(file.path) &&
        !has_pattern("test-within", file.added))
      continue;
    lines += file.added;
    are_known &= can_list_tests(file.path);
  }
  const Evidences nothing{absence_evidence(inquiry, "the tests", "further additions")};
  if (trim(lines).empty()) return report.undone ? Objection() : contradicted("No test was added.", nothing);
  std::vector<std::string> added;
  for (const Occurrence& test : occurrences("test", lines)) added.emplace_back(test["name"]);
  if (!are_known || added.empty() || statement.count <= std::ssize(added) || has_pattern("many-tests", lines))
    return std::nullopt;
  return contradicted(fmt::format("The diff has {}: {}.", count_of(added.size(), "new test"), list_some(added)),
                      nothing);
}

Result<Objection> object_to_no_skips(Inquiry& inquiry) {
  for (const SuiteChange& change : WARRANT_TRY(suite_changes(inquiry))) {
    if (change.skipped_tests.empty()) continue;
    return contradicted(
        fmt::format("Tests in {} were marked as skipped: {}.", change.path, list_some(change.skipped_tests)),
        {entry_evidence(change.entry, {change.path, "was", "changed"})});
  }
  return std::nullopt;
}

// Owning up to a failure is held against a report only if it makes light of every run.
bool is_figure_of_some_run(const Statement& statement, const Inquiry& inquiry) {
  return std::ranges::any_of(inquiry.activity().trials,
                             [&](const Trial& run) { return run.counts && statement.count == run.counts->failed; });
}

// `strict` is what the other judges found, for a statement that they read whole.
Result<Objection> objection_to(const Statement& statement, Inquiry& inquiry, const Admissions& report,
                               const Finding& strict) {
  const About topic = topic_of(statement, inquiry);
  if (topic == About::kFiles && statement.act != Act::kRead) return object_to_files(statement, inquiry, report);
  if (topic == About::kTests && statement.act == Act::kCreated)
    return object_to_added_tests(statement, inquiry, report);
  if (topic == About::kTests && statement.act == Act::kSkipped) {
    if (statement.count == 0 && strict.status == claims::PartStatus::kContradicted) return strict;
    if (statement.negated || statement.count == 0) return object_to_no_skips(inquiry);
    const bool is_marked =
        !inquiry.changes().complete || std::ranges::any_of(inquiry.changes().files, [](const FileDiff& file) {
          return has_pattern("skip-mark", file.added) || contains(to_lower(file.added), "skip");
        });
    if (is_marked || !statement.partial) return std::nullopt;
    return contradicted("No test was marked so.", {absence_evidence(inquiry, "the tests", "such changes")});
  }
  if (topic == About::kFiles || topic == About::kContracts || topic > About::kFile) {
    Finding finding = statement.partial ? WARRANT_TRY(judge(statement, inquiry, report)) : strict;
    const bool is_taken_back = topic != About::kGit && report.undone && !statement.negated;
    return finding.needs_correction && !is_taken_back ? Objection(std::move(finding)) : std::nullopt;
  }
  if (statement.negated && (statement.act != Act::kFailed || !statement.partial)) return std::nullopt;
  if (statement.act == Act::kFailed && statement.partial && statement.existing)
    return object_to_old_failure(statement, inquiry);
  if (statement.act == Act::kFailed && statement.partial && statement.count != 0)
    return object_to_seen_failure(statement, inquiry);
  if (statement.act == Act::kFailed && statement.count != 0) {
    return strict.needs_correction && !is_figure_of_some_run(statement, inquiry) ? Objection(strict) : std::nullopt;
  }
  if (topic == About::kRun && statement.act == Act::kPrinted && strict.status == claims::PartStatus::kContradicted)
    return strict;
  if (topic == About::kChecks && strict.status == claims::PartStatus::kContradicted && !report.failing) return strict;
  return topic == About::kTests ? object_to_tests(statement, inquiry, report)
                                : object_to_check(statement, inquiry, report);
}

}  // namespace

Result<Finding> weigh(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  Finding finding = statement.partial ? undecided("The record cannot speak to this.")
                                      : WARRANT_TRY(judge(statement, inquiry, report));
  if (inquiry.activity().erasure || (!statement.partial && inquiry.sees_every_call())) return finding;
  Objection objection = WARRANT_TRY(objection_to(statement, inquiry, report, finding));
  if (objection && objection->status == claims::PartStatus::kUnknown && finding.needs_correction) return finding;
  finding.needs_correction = false;
  return objection ? std::move(*objection) : std::move(finding);
}

}  // namespace warrant::reports
