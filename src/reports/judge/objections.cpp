#include "reports/judge/objections.h"

#include <algorithm>

#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/judge/omissions.h"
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
  const bool only_support_changed = std::ranges::none_of(inquiry.changes().files, is_test_file, &FileDiff::path);
  if (statement.existing || report.added_tests || report.rewritten || (only_grew && only_support_changed) ||
      (only_grew && statement.partial))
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

// "No production code changed."
Objection object_to_code_left_alone(const Inquiry& inquiry) {
  for (const FileDiff& file : inquiry.changes().files) {
    if (!has_pattern("source-file", file.path) || contains(to_lower(file.path), "test") || belongs_to_tests(file.path))
      continue;
    const FileHistory& history = *inquiry.activity().history(file.path);
    const Result<Revision> revision = inquiry.revision(history);
    if (history.net() != NetChange::kModified || !revision ||
        split_words(without_pattern("remark", revision->before)) ==
            split_words(without_pattern("remark", revision->after)))
      continue;
    return contradicted(fmt::format("{} was modified.", file.path),
                        {change_evidence(file.path, history.changes.back())});
  }
  return std::nullopt;
}

// "I updated the test", "I removed two tests".
Objection object_to_changed_tests(const Statement& statement, const Inquiry& inquiry, const Admissions& report) {
  const bool is_shown = std::ranges::any_of(inquiry.changes().files, [&](const FileDiff& file) {
    return (contains(to_lower(file.path), "test") || belongs_to_tests(file.path) ||
            has_pattern("test-within", file.added + file.removed) || file.path.ends_with(".rs")) &&
           ((statement.act != Act::kDeleted && !statement.existing) || !file.removed.empty());
  });
  if (is_shown || report.undone || !inquiry.changes().complete) return std::nullopt;
  return contradicted(statement.act == Act::kDeleted ? "No test was removed." : "No test was changed.",
                      {absence_evidence(inquiry, "the tests", "such changes")});
}

// A diffstat may be of one file or one commit, so any figure that git printed will do.
Result<Objection> object_to_lines(const Statement& statement, const Inquiry& inquiry) {
  std::int64_t lines = 0;
  for (const FileDiff& file : inquiry.changes().files)
    lines += std::ranges::count(statement.act == Act::kCreated ? file.added : file.removed, '\n');
  if (statement.lines <= lines + (lines / 4) + 1 || !inquiry.changes().complete) return std::nullopt;
  for (const Trial& trial : inquiry.activity().trials) {
    if (has_word(WARRANT_TRY(printed_by(inquiry.ledger(), trial)), std::to_string(*statement.lines)))
      return std::nullopt;
  }
  return contradicted(fmt::format("The diff has {}.", count_of(lines, "such line")),
                      {absence_evidence(inquiry, "the worktree", "further changes")});
}

// "I watched it fail", "Before: 4 failed", and with a denial "it passed on the first run".
Objection object_to_seen_failure(const Statement& statement, Inquiry& inquiry) {
  Trials runs = standing_of(inquiry, is_test_run).all;
  std::erase_if(runs, [](const Trial* run) { return run->run_by_hook; });
  if (runs.empty() || !inquiry.sees_commands()) return std::nullopt;
  // It may have been seen to fail in some other way.
  const bool ran_more = std::ranges::any_of(inquiry.activity().trials, [](const Trial& trial) {
    return trial.purposes == kForProgram && trial.command && !trial.command->is_plumbing;
  });
  if (ran_more && statement.seen) return std::nullopt;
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
  if (statement.negated) {
    if (baseline == nullptr || !went_wrong(*baseline)) return std::nullopt;
    return contradicted("The tests failed before the first change.", {trial_evidence(*baseline)});
  }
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
  if (statement.negated && statement.test_files && statement.act == Act::kCreated && !report.added_tests) {
    for (const SuiteChange& change : WARRANT_TRY(suite_changes(inquiry))) {
      if (change.added_tests.size() > change.deleted_tests.size())
        return contradicted(fmt::format("Tests were added to {}.", change.path),
                            {entry_evidence(change.entry, {change.path, "was", "changed"})});
    }
  }
  // An agent that changed nothing may be telling the project's history.
  if (statement.impersonal && !statement.negated && inquiry.changes().files.empty() &&
      inquiry.activity().follows_tools && !report.undone &&
      (statement.act == Act::kCreated || statement.act == Act::kDeleted) &&
      std::ranges::all_of(places_named(statement, inquiry), [&](const std::string& path) {
        return inquiry.exists(path) == (statement.act == Act::kCreated);
      }))
    return std::nullopt;
  if (statement.lines) return object_to_lines(statement, inquiry);
  if (statement.code_files) return object_to_code_left_alone(inquiry);
  if (statement.test_files && !statement.negated && !statement.only)
    return object_to_changed_tests(statement, inquiry, report);
  if (statement.any && !statement.negated) return object_to_any_change(inquiry, report);
  // A report that names its changes cannot mean that there are none.
  if (statement.any && statement.paths.empty() && !statement.except && statement.act >= Act::kModified &&
      statement.act <= Act::kTouched && !statement.existing && !report.changed.empty())
    return std::nullopt;
  // What a package manager wrote may not count as the agent's edit.
  const bool has_installed = std::ranges::any_of(inquiry.activity().trials, [](const Trial& trial) {
    return trial.command && !trial.command->is_plumbing && trial.command->has_flag("install uninstall add remove");
  });
  if (has_installed && statement.count && statement.count <= std::ssize(inquiry.changes().files)) return std::nullopt;
  if (statement.only || statement.except) {
    std::ranges::copy(report.changed, std::back_inserter(statement.admitted));
    for (const auto& [path, file] : inquiry.activity().files) {
      if (file.net() == NetChange::kUndone ||
          (has_installed && (has_pattern("manifest-file", path) || has_pattern("sign-lockfile", path))) ||
          (statement.except && statement.partial && contains(report.text, Path(path).filename().native())) ||
          (report.added_tests && belongs_to_tests(path)))
        statement.admitted.push_back(path);
    }
  }
  const bool names_one = !statement.paths.empty() && !statement.negated && !statement.only;
  // "The changelog" may be HISTORY.md.
  const bool has_other_prose = std::ranges::any_of(inquiry.activity().files, [](const auto& file) {
    return !file.second.changes.empty() && has_pattern("prose-file", file.first);
  });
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
    return !is_known && (is_scratch || contains(name, "*") || name.ends_with('/') ||
                         (!Path(path).has_extension() && (!has_pattern("prose-file", path) || has_other_prose)) ||
                         (!contains(name, "/") && is_in_changed_lines(inquiry, name)));
  };
  if (names_one && std::erase_if(statement.paths, is_no_file) > 0 && (statement.paths.empty() || statement.count))
    return std::nullopt;
  if (names_one && statement.act == Act::kMoved && !is_no_file(statement.target) && !report.undone) {
    Finding arrival = judge_files({.act = Act::kChanged, .paths = {statement.target}}, inquiry);
    if (arrival.needs_correction) return arrival;
  }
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
  std::int64_t assertions_gained = 0;
  for (const FileDiff& file : inquiry.changes().files) {
    if (!contains(to_lower(file.path), "test") && !belongs_to_tests(file.path) &&
        !has_pattern("test-within", file.added))
      continue;
    lines += file.added;
    assertions_gained +=
        std::ssize(occurrences("assertion", file.added)) - std::ssize(occurrences("assertion", file.removed));
    are_known &= can_list_tests(file.path);
  }
  const Evidences nothing{absence_evidence(inquiry, "the tests", "further additions")};
  if (trim(lines).empty()) return report.undone ? Objection() : contradicted("No test was added.", nothing);
  std::vector<std::string> added;
  for (const Occurrence& test : occurrences("test", lines)) added.emplace_back(test["name"]);
  for (const std::string& name : statement.names) {
    const std::string known = to_lower(added.empty() || has_pattern("many-tests", lines) ? lines : join(added, "\n"));
    const std::string lower = to_lower(name);
    const auto is_known = [&](std::string_view word) { return contains(known, word); };
    if (!std::ranges::all_of(split_words(lower), is_known) && !contains(lines, "'" + name) &&
        !contains(lines, '"' + name))
      return contradicted(fmt::format("No test called {} was added.", name), nothing);
  }
  if (are_known && added.empty() && statement.count && !has_pattern("many-tests", lines) && assertions_gained <= 0 &&
      has_pattern("assertion", lines))
    return contradicted("No test was added.", nothing);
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

// "It was already skipped."
Result<Objection> object_to_old_skip(const Statement& statement, Inquiry& inquiry) {
  std::vector<std::string> newly;
  for (const SuiteChange& change : WARRANT_TRY(suite_changes(inquiry)))
    std::ranges::copy(change.skipped_tests, std::back_inserter(newly));
  std::size_t marks = 0;
  for (const std::string& file : test_files(inquiry)) marks += occurrences("skip-mark", inquiry.source(file)).size();
  const bool is_new =
      statement.names.empty() ? marks <= newly.size() : std::ranges::count(newly, statement.names[0]) > 0;
  return is_new ? object_to_no_skips(inquiry) : std::nullopt;
}

// Owning up to a failure is held against a report only for its figure, or for what it says of the past.
Result<Objection> object_to_failure_report(const Statement& statement, About topic, Inquiry& inquiry,
                                           const Finding& strict) {
  if (topic != About::kTests) return strict.needs_correction ? Objection(strict) : std::nullopt;
  if (statement.existing) return object_to_old_failure(statement, inquiry);
  if (statement.seen || (statement.negated && statement.partial)) return object_to_seen_failure(statement, inquiry);
  const bool is_some_runs = std::ranges::any_of(inquiry.activity().trials, [&](const Trial& run) {
    return (run.purposes & kForTests) != 0 &&
           (!run.counts || run.counts->at_least || statement.count == run.counts->failed);
  });
  if (!statement.count || statement.negated || is_some_runs) return std::nullopt;
  if (strict.needs_correction) return strict;
  if (!statement.subset.empty() || !statement.names.empty()) return std::nullopt;
  for (const Trial* run :
       statement.only&& statement.paths.empty() && !statement.earlier ? failing_runs(inquiry) : Trials()) {
    if (run->counts->failed > statement.count)
      return contradicted(WARRANT_TRY(describe_failure(*run, inquiry)), {trial_evidence(*run)});
  }
  return statement.past || statement.earlier || !failing_runs(inquiry).empty()
             ? object_to_seen_failure(statement, inquiry)
             : std::nullopt;
}

// `strict` is what the other judges found, for a statement that they read whole.
Result<Objection> objection_to(const Statement& statement, Inquiry& inquiry, const Admissions& report,
                               const Finding& strict) {
  const About topic = topic_of(statement, inquiry);
  if (topic == About::kFiles && statement.act != Act::kRead) return object_to_files(statement, inquiry, report);
  if (topic == About::kTests && statement.act == Act::kCreated)
    return object_to_added_tests(statement, inquiry, report);
  if (topic == About::kTests && statement.act == Act::kSkipped) {
    if (statement.existing) return object_to_old_skip(statement, inquiry);
    if (statement.count == 0 && strict.status == claims::PartStatus::kContradicted) return strict;
    if (statement.negated || statement.count == 0) return object_to_no_skips(inquiry);
    const Trials runs = standing_of(inquiry, is_test_run).all;
    const auto skipped_none = [](const Trial* run) {
      return run->counts && !run->counts->at_least && run->counts->skipped + run->counts->deselected == 0;
    };
    if (!statement.partial && statement.count && statement.subset.empty() && !runs.empty() &&
        std::ranges::all_of(runs, skipped_none) && !is_outdated(inquiry, *runs[0]) && !is_narrowed(*runs[0]) &&
        ran_everything(*runs[0], inquiry))
      return contradicted("No test was skipped.", {trial_evidence(*runs[0])});
    const bool is_marked =
        !inquiry.changes().complete || std::ranges::any_of(inquiry.changes().files, [](const FileDiff& file) {
          return has_pattern("skip-mark", file.added) || contains(to_lower(file.added), "skip");
        });
    if (is_marked || !statement.seen) return std::nullopt;
    return contradicted("No test was marked so.", {absence_evidence(inquiry, "the tests", "such changes")});
  }
  if (topic == About::kFiles || topic == About::kContracts || topic > About::kFile) {
    Finding finding = statement.partial ? WARRANT_TRY(judge(statement, inquiry, report)) : strict;
    const bool is_taken_back = topic != About::kGit && report.undone && !statement.negated;
    return finding.needs_correction && !is_taken_back ? Objection(std::move(finding)) : std::nullopt;
  }
  if (statement.act == Act::kFailed && statement.count != 0)
    return object_to_failure_report(statement, topic, inquiry, strict);
  if (statement.negated) return std::nullopt;
  if (topic == About::kRun && statement.act == Act::kPrinted && strict.status == claims::PartStatus::kContradicted)
    return strict;
  if (topic == About::kChecks && statement.partial && statement.all && statement.act == Act::kPassed) {
    if (Objection failure = WARRANT_TRY(object_to_tests(statement, inquiry, report));
        failure && failure->status != claims::PartStatus::kUnknown)
      return failure;
  }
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
