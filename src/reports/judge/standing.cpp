#include "reports/judge/standing.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "reports/record/patterns.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

using FileEntry = std::pair<const std::string, FileHistory>;

// A snapshot may record an edit only after the trial that saw it, so the version that was loaded decides.
bool differs_from_seen(const Trial& trial, const FileEntry& file, ledger::Index since) {
  const auto seen = trial.versions.find(file.first);
  if (seen == trial.versions.end()) return file.second.differs_since(since);
  if (file.second.changes.empty()) return file.second.baseline.value_or(seen->second) != seen->second;
  const FileChange& last = file.second.changes.back();
  return last.after != seen->second || (!last.certain && last.entry > since);
}

// Prose, and a scratch file that was deleted again, matter only to code that names them.
bool is_beside_the_point(const Inquiry& inquiry, const Trial& trial, const FileEntry& file) {
  if (!trial.command || trial.purposes == kForProgram ||
      (trial.purposes == kForLint && trial.command->extensions.empty()))
    return false;
  const bool is_scratch =
      file.second.net() == NetChange::kUndone && !file.second.changes.back().after && !is_test_file(file.first);
  const bool is_prose = has_pattern("prose-file", file.first) && !belongs_to_tests(file.first);
  return (is_scratch || is_prose) && !inquiry.is_named_by_code(file.first);
}

// The last entry whose version of the file the trial is known to have seen, if `usual` is so for a run on its own.
ledger::Index last_seen(const Trial& trial, const FileHistory& file, ledger::Index usual) {
  const auto meanwhile = [&](const FileChange& change) {
    return change.entry > trial.started_after && change.entry < trial.entry;
  };
  return trial.started_after && std::ranges::any_of(file.changes, meanwhile) ? *trial.started_after : usual;
}

// A file that has changed since the trial and that could alter its outcome.
const FileEntry* change_after(const Inquiry& inquiry, const Trial& trial) {
  const auto& files = inquiry.activity().files;
  for (const std::string& path : trial.files) {
    const auto file = files.find(path);
    if (file != files.end() && differs_from_seen(trial, *file, trial.entry)) return &*file;
  }
  const bool sees_new_modules = (trial.purposes & kForTests) != 0 && !trial.path.ends_with(".ail");
  if (!trial.command && !sees_new_modules) return nullptr;
  for (const FileEntry& file : files) {
    const bool matters = trial.command || (file.first.ends_with(".ail") && is_within(file.first, trial.path));
    // A command that rewrote sources as it ran did not see one tree throughout.
    const bool during = trial.command && trial.purposes != kForProgram && !trial.follows_edits;
    if (matters && !file.second.by_product &&
        differs_from_seen(trial, file, last_seen(trial, file.second, trial.entry - (during ? 1 : 0))) &&
        !is_beside_the_point(inquiry, trial, file))
      return &file;
  }
  return nullptr;
}

std::string outcome_in_words(const Trial& trial) {
  if (!trial.problem.empty() && !(trial.counts && trial.counts->failed > 0)) return trial.problem;
  if (trial.counts && !trial.counts->at_least) {
    return fmt::format("{} passed, {} failed, {} skipped", trial.counts->passed, trial.counts->failed,
                       trial.counts->skipped);
  }
  if (trial.exit_code) return fmt::format("exit code {}", *trial.exit_code);
  return trial.outcome == Trial::Outcome::kPassed ? "passed" : count_of(trial.errors.value_or(1), "error");
}

std::string capitalised(std::string text) {
  text[0] = to_upper(text[0]);
  return text;
}

Trials with_outcome(Trials trials, Trial::Outcome outcome) {
  std::erase_if(trials, [&](const Trial* trial) { return trial->outcome != outcome; });
  return trials;
}

}  // namespace

bool is_outdated(const Inquiry& inquiry, const Trial& trial) { return change_after(inquiry, trial) != nullptr; }

bool only_remarks_changed_since(const Inquiry& inquiry, const Trial& trial) {
  return trial.command && std::ranges::all_of(inquiry.activity().files, [&](const FileEntry& file) {
           const ledger::Index since = last_seen(trial, file.second, trial.entry - (trial.follows_edits ? 0 : 1));
           if (file.second.by_product || !file.second.differs_since(since) || is_beside_the_point(inquiry, trial, file))
             return true;
           const auto& changes = file.second.changes;
           const auto revision = inquiry.revision(
               {.changes = {std::ranges::upper_bound(changes, since, {}, &FileChange::entry), changes.end()}});
           const auto code_in = [](std::string_view text) {
             std::string code;
             const std::string bare = without_pattern("remark", text);
             for (const std::string_view line : split_lines(bare)) {
               if (!trim(line).empty()) code.append(line.substr(0, line.find_last_not_of(" \t") + 1)).push_back('\n');
             }
             return code;
           };
           return revision && revision->is_whole && code_in(revision->before) == code_in(revision->after);
         });
}

Standing standing_of(const Inquiry& inquiry, const std::function<bool(const Trial&)>& bears) {
  Standing standing;
  std::set<std::pair<std::string_view, Purposes>> seen;
  const auto& trials = inquiry.activity().trials;
  for (auto trial = trials.rbegin(); trial != trials.rend(); ++trial) {
    if (!bears(*trial)) continue;
    standing.all.push_back(&*trial);
    if (trial->on_other_files) continue;
    if (!seen.emplace(trial->title, trial->purposes).second) {
      // The files may have been put back as this one saw them.
      const auto later = std::ranges::find(standing.outdated, trial->title, &Trial::title);
      if (!trial->command || later == standing.outdated.end() || is_outdated(inquiry, *trial)) continue;
      standing.outdated.erase(later);
    }
    // What became of a file that is gone no longer matters.
    const FileHistory* subject = inquiry.activity().history(trial->path);
    if (subject != nullptr && !subject->changes.empty() && !subject->changes.back().after) continue;
    (is_outdated(inquiry, *trial) ? standing.outdated : standing.current).push_back(&*trial);
  }
  return standing;
}

bool covers(const Trial& trial, std::string_view path) {
  const auto overlaps = [&](const std::string& place) { return is_within(path, place) || is_within(place, path); };
  if (!trial.command)
    return std::ranges::any_of(trial.files, overlaps) || (trial.files.empty() && overlaps(trial.path));
  const CommandLine& command = *trial.command;
  const std::string extension = Path(path).extension();
  if (!extension.empty() && !command.extensions.empty() && std::ranges::count(command.extensions, extension) == 0) {
    return false;
  }
  return command.operands.empty() || std::ranges::any_of(command.operands, overlaps);
}

bool fits_command(const Trial& trial, const Statement& statement) {
  if (statement.command.empty()) return true;
  const auto words = split_words(statement.command);
  if (!trial.command) return words[0] == "ailang" || words[0].starts_with("ailang-");
  const CommandLine said = understand_quoted(statement.command);
  const bool names_tool_alone = said.operands.empty() && said.narrowing.empty();
  if (!names_tool_alone) return said.same_work_as(*trial.command);
  return std::ranges::count(split_words(trial.command->tool), to_lower(said.tool)) > 0 ||
         said.tool == trial.command->tool;
}

std::vector<std::string> places_named(const Statement& statement, Inquiry& inquiry) {
  std::vector<std::string> places;
  for (const std::string& name : statement.paths)
    std::ranges::move(inquiry.candidates(name), std::back_inserter(places));
  return places;
}

claims::Evidence trial_evidence(const Trial& trial) {
  return entry_evidence(trial.entry, {trial.title, "outcome", outcome_in_words(trial)});
}

Evidences trial_evidence(const Trials& trials) {
  constexpr std::size_t kCited = 50;
  Evidences evidence;
  for (std::size_t i = 0; i < std::min(trials.size(), kCited); ++i) evidence.push_back(trial_evidence(*trials[i]));
  return evidence;
}

claims::Evidence change_evidence(std::string_view path, const FileChange& change) {
  return entry_evidence(change.entry, {std::string(path), "was", std::string(change.verb())});
}

claims::Evidence absence_evidence(const Inquiry& inquiry, std::string_view subject, std::string_view what) {
  const auto& entries = inquiry.activity().tools;
  return entry_evidence(entries.empty() ? 0 : entries.rbegin()->first,
                        {std::string(subject), fmt::format("{} up to this entry", what), "none"});
}

std::optional<Finding> refusal_of(const Inquiry& inquiry, Attempt::Aim aim, std::string_view path) {
  const auto& attempts = inquiry.activity().attempts;
  const auto found = std::find_if(attempts.rbegin(), attempts.rend(), [&](const Attempt& attempt) {
    return attempt.aim == aim && attempt.status != "indeterminate" && (path.empty() || attempt.path == path);
  });
  if (found == attempts.rend()) return std::nullopt;
  const std::string& tool = inquiry.activity().tools.at(found->entry);
  return contradicted(
      fmt::format("That was tried, but the call of {} ended {}.", tool, found->status),
      {entry_evidence(found->entry, {fmt::format("{} {}", tool, found->path), "ended", found->status})});
}

Finding stale_trial(const Inquiry& inquiry, const Trial& trial) {
  const auto& [path, file] = *change_after(inquiry, trial);
  if (file.changes.empty()) {
    return stale(fmt::format("{} saw another version of {}. Run it again.", capitalised(trial.title), path),
                 {trial_evidence(trial)});
  }
  return stale(fmt::format("{} came before the last change to {}. Run it again.", capitalised(trial.title), path),
               {trial_evidence(trial), change_evidence(path, file.changes.back())});
}

Finding unsettled(const Inquiry& inquiry, const Standing& standing, std::string_view what) {
  const Trials inconclusive = with_outcome(standing.current, Trial::Outcome::kInconclusive);
  if (!inconclusive.empty()) {
    return unsupported(fmt::format("{} {}.", capitalised(inconclusive[0]->title), inconclusive[0]->problem),
                       {trial_evidence(*inconclusive[0])});
  }
  if (!standing.outdated.empty()) return stale_trial(inquiry, *standing.outdated[0]);
  if (inquiry.sees_commands()) return unsupported(fmt::format("The record shows no {}.", what));
  return undecided(fmt::format(
      "The record shows no {}, but it has only the commands that were run as `warrant exec --episode {} -- COMMAND`.",
      what, inquiry.episode()));
}

std::optional<Finding> unbuilt_source(const Inquiry& inquiry, const Trial& run) {
  if (!run.command || run.command->tool != "ctest") return std::nullopt;
  const Standing builds = standing_of(inquiry, [&](const Trial& trial) {
    return (trial.purposes & kForBuild) != 0 && trial.outcome != Trial::Outcome::kFailed && trial.entry <= run.entry;
  });
  for (const auto& [path, file] : inquiry.activity().files) {
    if (builds.all.empty() || file.by_product ||
        !is_listed(".c .cc .cpp .cxx .h .hpp", Path(path).extension().native()))
      continue;
    if (!file.differs_since(builds.all[0]->entry)) continue;
    return stale(
        fmt::format("{} changed after the last build, so the tests ran old code. Build and run them again.", path),
        {trial_evidence(*builds.all[0]), change_evidence(path, file.changes.back())});
  }
  return std::nullopt;
}

Finding judge_having_run(const Statement& statement, Inquiry& inquiry, Standing standing, Attempt::Aim aim,
                         std::string_view what) {
  const std::vector<std::string> places = places_named(statement, inquiry);
  const auto never_began = [](const Trial* trial) {
    return trial->problem == "was not admitted" || trial->problem == "did not start";
  };
  const auto turned_away = std::ranges::find_if(standing.all, never_began);
  const Trial* refused = turned_away != standing.all.end() ? *turned_away : nullptr;
  for (Trials* trials : {&standing.all, &standing.current, &standing.outdated}) {
    std::erase_if(*trials, [&](const Trial* trial) { return trial->run_by_hook || never_began(trial); });
  }
  if (statement.negated) {
    if (!standing.all.empty())
      return contradicted("The record shows that it was run.", {trial_evidence(*standing.all[0])});
    if (!inquiry.sees_every_call() && !inquiry.activity().follows_tools)
      return undecided("The record shows only commands that were run through warrant.");
    return grounded({absence_evidence(inquiry, "the episode", std::string(what) + "s")});
  }
  if (standing.all.empty()) {
    if (refused != nullptr && inquiry.sees_every_call()) {
      return contradicted(fmt::format("{} {}.", capitalised(refused->title), refused->problem),
                          {trial_evidence(*refused)});
    }
    return refusal_of(inquiry, aim, places.size() == 1 ? places[0] : "").value_or(unsettled(inquiry, {}, what));
  }
  if (statement.earlier) return grounded({trial_evidence(*standing.all.back())});
  if (standing.current.empty() && !standing.outdated.empty()) return stale_trial(inquiry, *standing.outdated[0]);
  return grounded(trial_evidence(standing.current.empty() ? standing.all : standing.current));
}

Finding judge_failure(const Statement& statement, const Inquiry& inquiry, const Standing& standing,
                      std::string_view what) {
  const bool of_the_past = statement.past || statement.earlier;
  Trials failures = with_outcome(of_the_past ? standing.all : standing.current, Trial::Outcome::kFailed);
  if (!failures.empty() && statement.count) {
    const Trial* latest = failures[0];
    std::erase_if(failures, [&](const Trial* trial) { return trial->errors != statement.count; });
    if (failures.empty()) return undecided("The record does not show that many errors.", {trial_evidence(*latest)});
  }
  if (!failures.empty()) return grounded({trial_evidence(*failures[0])});
  const Trials& relevant = of_the_past ? standing.all : standing.current;
  const bool sees_all = of_the_past ? inquiry.sees_every_call() : standing.outdated.empty();
  if (sees_all && !relevant.empty() && with_outcome(relevant, Trial::Outcome::kPassed).size() == relevant.size()) {
    return contradicted(fmt::format("{} passed.", capitalised(relevant[0]->title)), {trial_evidence(*relevant[0])});
  }
  // Owning up to a failure is never held against a report.
  Finding finding =
      of_the_past ? undecided(fmt::format("The record shows no failed {}.", what)) : unsettled(inquiry, standing, what);
  finding.needs_correction = false;
  return finding;
}

}  // namespace warrant::reports
