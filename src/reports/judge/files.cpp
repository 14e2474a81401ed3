// Statements about files: created, changed, deleted, moved, read or left alone; "only"; counts.
#include <algorithm>
#include <functional>

#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/judge/standing.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

struct ChangedFile {
  std::string_view path;
  const FileHistory* history;
};
using ChangedFiles = std::vector<ChangedFile>;

ChangedFiles changed_files(const Inquiry& inquiry, const std::function<bool(std::string_view)>& wanted) {
  ChangedFiles changed;
  for (const auto& [path, file] : inquiry.activity().files) {
    if (!file.changes.empty() && !file.by_product && wanted(path)) changed.push_back({path, &file});
  }
  return changed;
}

Evidences evidence_of_changes(const ChangedFiles& files) {
  constexpr std::size_t kCited = 50;
  Evidences evidence;
  for (const auto& [path, file] : files) {
    if (evidence.size() == kCited) break;
    const bool stays_new = file->net() == NetChange::kCreated;
    evidence.push_back(change_evidence(path, stays_new ? file->changes.front() : file->changes.back()));
  }
  return evidence;
}

std::string describe_changes(const ChangedFiles& files) {
  std::vector<std::string> changes;
  for (const auto& [path, file] : files) {
    const FileChange& change = file->net() == NetChange::kCreated ? file->changes.front() : file->changes.back();
    changes.push_back(fmt::format("{} was {}", path, change.verb()));
  }
  return list_some(std::move(changes));
}

std::optional<Finding> doubt_about(const ChangedFiles& files) {
  for (const auto& [path, file] : files) {
    if (file->changes.back().certain) continue;
    return undecided(fmt::format("The call that changed {} was cut off, so its outcome is not known.", path),
                     {change_evidence(path, file->changes.back())});
  }
  return std::nullopt;
}

enum class Fit : std::uint8_t { kNo, kLoosely, kYes };

// Whether a verb describes what became of a file. To some, a new file has been "modified" too.
Fit fit_of(Act act, NetChange net) {
  if (net == NetChange::kUndone) return act == Act::kTouched ? Fit::kLoosely : Fit::kNo;
  switch (act) {
    case Act::kCreated:
      return net == NetChange::kCreated ? Fit::kYes : Fit::kNo;
    case Act::kDeleted:
      return net == NetChange::kDeleted ? Fit::kYes : Fit::kNo;
    case Act::kWrote:
      return net != NetChange::kDeleted ? Fit::kYes : Fit::kNo;
    case Act::kModified:
      return net == NetChange::kModified ? Fit::kYes : Fit::kLoosely;
    default:
      return Fit::kYes;
  }
}

ChangedFiles fitting(ChangedFiles files, Act act, Fit fit) {
  std::erase_if(files, [&](const ChangedFile& file) { return fit_of(act, file.history->net()) != fit; });
  return files;
}

class FileJudge {
 public:
  FileJudge(const Statement& statement, Inquiry& inquiry)
      : statement_(statement), inquiry_(inquiry), act_(statement.is_new ? Act::kCreated : statement.act) {}

  Finding run() {
    if (statement_.is_new && statement_.act == Act::kDeleted)
      return undecided("A new file that was deleted left no trace.");
    if (statement_.negated) return judge_denial();
    std::vector<Finding> findings;
    if (statement_.count) findings.push_back(judge_count());
    if (statement_.test_files) findings.push_back(judge_place("the tests", changed_files(inquiry_, belongs_to_tests)));
    for (const std::string& name : statement_.paths) findings.push_back(judge_name(name));
    if (statement_.only && !(statement_.count && statement_.paths.empty())) findings.push_back(judge_nothing_else());
    return all_of(std::move(findings));
  }

 private:
  [[nodiscard]] bool is_named(std::string_view path) const {
    if (statement_.test_files && belongs_to_tests(path)) return true;
    return std::ranges::any_of(places_, [&](const std::string& place) { return is_within(path, place); });
  }

  // A name that fits several files is true if it is true of one.
  Finding judge_name(const std::string& name) {
    std::optional<Finding> best;
    for (const std::string& path : inquiry_.candidates(name)) {
      Finding finding = statement_.act == Act::kMoved ? judge_move(path) : judge_path(path);
      if (!best || finding.holds()) best = std::move(finding);
      if (best->holds()) break;
    }
    return *best;
  }

  Finding judge_path(const std::string& path) {
    const ChangedFiles files = changed_files(inquiry_, [&](std::string_view file) { return is_within(file, path); });
    if (files.empty()) return judge_unchanged(path);
    if (const auto doubt = doubt_about(files)) return *doubt;
    return files[0].path == path ? judge_file(files[0]) : judge_folder(path, files);
  }

  Finding judge_unchanged(const std::string& path) {
    if (auto refusal = refusal_of(inquiry_, Attempt::Aim::kChange, path)) return *refusal;
    const FileHistory* file = inquiry_.activity().history(path);
    if (file != nullptr && file->last_idle_write) {
      return undecided(fmt::format("{} was written with the content that it already had.", path),
                       {entry_evidence(*file->last_idle_write, {path, "was", "rewritten unchanged"})});
    }
    const bool watched = std::ranges::binary_search(inquiry_.tree(), path) || inquiry_.is_folder(path);
    const Evidences nothing{absence_evidence(inquiry_, path, "changes")};
    if (watched) return contradicted(fmt::format("{} is as it was when the episode began.", path), nothing);
    if (inquiry_.exists(path) || path.starts_with('/') || path.starts_with("..")) {
      return undecided(fmt::format("{} is ignored or outside the worktree, so the record does not follow it.", path));
    }
    const std::string detail = fmt::format("There is no {}, and the record shows no such file.", path);
    if (inquiry_.sees_every_call()) return contradicted(detail, nothing);
    // It may have come and gone between two snapshots.
    return act_ == Act::kDeleted || statement_.earlier ? undecided(detail) : unsupported(detail, nothing);
  }

  Finding judge_file(const ChangedFile& file) {
    const auto& changes = file.history->changes;
    const NetChange net = file.history->net();
    const auto is_such = [&](const FileChange& change) {
      const NetChange step = FileHistory{.changes = {change}}.net();
      return fit_of(act_, step) == Fit::kYes && (step != NetChange::kDeleted || act_ != Act::kChanged);
    };
    const auto such = std::find_if(changes.rbegin(), changes.rend(), is_such);
    const std::string outcome = describe_changes({file}) + ".";
    if (such == changes.rend()) {
      const bool is_clear = act_ == Act::kCreated || act_ == Act::kDeleted;
      if (is_clear) return contradicted(outcome, evidence_of_changes({file}));
      return undecided(outcome + " Say so.", evidence_of_changes({file}));
    }
    Evidences evidence{change_evidence(file.path, *such)};
    const bool exists = changes.back().after.has_value();
    const bool stands = act_ == Act::kDeleted ? !exists : exists && net != NetChange::kUndone;
    if (stands || statement_.earlier || act_ == Act::kTouched) return grounded(std::move(evidence));
    evidence.push_back(change_evidence(file.path, changes.back()));
    Finding undone = stale(fmt::format("That change to {} has since been undone.", file.path), std::move(evidence));
    undone.needs_correction = inquiry_.sees_every_call();
    return undone;
  }

  Finding judge_folder(const std::string& folder, const ChangedFiles& files) {
    const bool means_whole = (act_ == Act::kCreated || act_ == Act::kDeleted) && !statement_.count;
    if (!means_whole) return judge_place(folder, files);
    const auto present =
        std::ranges::count_if(inquiry_.tree(), [&](const auto& path) { return is_within(path, folder); });
    const ChangedFiles such = fitting(files, act_, Fit::kYes);
    if (such.size() == files.size() && static_cast<std::size_t>(present) == (act_ == Act::kCreated ? such.size() : 0)) {
      return grounded(evidence_of_changes(such));
    }
    return undecided(fmt::format("In {}, {}. Name the files.", folder, describe_changes(files)),
                     evidence_of_changes(files));
  }

  Finding judge_place(std::string_view place, const ChangedFiles& files) {
    if (const auto doubt = doubt_about(files)) return *doubt;
    const ChangedFiles such = fitting(files, act_, Fit::kYes);
    // "Added tests" and "removed the tests" are about what the files hold, which only a reader can tell.
    const bool about_content = statement_.test_files && (act_ == Act::kDeleted || statement_.existing);
    if (!such.empty() && !about_content) return grounded(evidence_of_changes(such));
    return undecided(fmt::format("The record does not show that of {}. Name the files.", place),
                     evidence_of_changes(files));
  }

  Finding judge_move(const std::string& from) {
    const ChangedFiles left = changed_files(inquiry_, [&](std::string_view file) { return file == from; });
    if (left.empty())
      return inquiry_.is_folder(from) ? undecided("Name the files that were moved.") : judge_unchanged(from);
    if (const auto doubt = doubt_about(left)) return *doubt;
    const FileChange& gone = left[0].history->changes.back();
    if (gone.after) return undecided(fmt::format("{} is still there.", from), evidence_of_changes(left));
    for (std::string to : inquiry_.candidates(statement_.target)) {
      if (inquiry_.is_folder(to)) to += "/" + Path(from).filename().string();
      const FileHistory* arrived = inquiry_.activity().history(to);
      if (arrived == nullptr || !inquiry_.exists(to)) continue;
      const auto same = std::ranges::find(arrived->changes, gone.before, &FileChange::after);
      if (same != arrived->changes.end()) return grounded({change_evidence(from, gone), change_evidence(to, *same)});
    }
    if (gone.moved_to.empty() || !inquiry_.exists(gone.moved_to)) {
      return undecided(fmt::format("{} is gone, but its content is not in {}.", from, statement_.target));
    }
    return contradicted(fmt::format("{} was moved to {}.", from, gone.moved_to), evidence_of_changes(left));
  }

  Finding judge_count() {
    const bool in_folder = places_.size() == 1 && inquiry_.is_folder(places_[0]);
    const ChangedFiles files =
        changed_files(inquiry_, [&](std::string_view path) { return !in_folder || is_named(path); });
    if (const auto doubt = doubt_about(files)) return *doubt;
    const ChangedFiles such = fitting(files, act_, Fit::kYes);
    const ChangedFiles loosely = fitting(files, act_, Fit::kLoosely);
    const auto claimed = static_cast<std::size_t>(*statement_.count);
    if (!in_folder && !statement_.paths.empty() && statement_.paths.size() != claimed) {
      return undecided("The count and the list of files differ.");
    }
    const std::string detail = such.empty()
                                   ? "The record shows no such file."
                                   : fmt::format("The record shows {}: {}.", such.size(), describe_changes(such));
    Evidences evidence = evidence_of_changes(such);
    if (such.empty()) evidence.push_back(absence_evidence(inquiry_, "the worktree", "such changes"));
    if (claimed == such.size() && (loosely.empty() || !statement_.only)) return grounded(std::move(evidence));
    // The claimant may have left new or deleted files out of the count, or counted them in.
    const auto tally = [&](Act act) { return fitting(files, act, Fit::kYes).size(); };
    const bool is_general = act_ != Act::kCreated && act_ != Act::kDeleted;
    const std::size_t least = is_general ? tally(Act::kModified) : such.size();
    const std::size_t most = is_general ? files.size() : such.size();
    const bool could_be =
        (claimed >= least && claimed <= most) || (act_ == Act::kWrote && claimed == tally(Act::kCreated));
    return could_be ? ambiguous(detail, std::move(evidence)) : contradicted(detail, std::move(evidence));
  }

  Finding judge_nothing_else() {
    const std::vector<std::string> admitted = places_named({.paths = statement_.admitted}, inquiry_);
    const auto is_other = [&](std::string_view path) {
      return !is_named(path) && std::ranges::count(admitted, path) == 0;
    };
    return judge_none(changed_files(inquiry_, is_other), "other files");
  }

  Finding judge_denial() {
    if (statement_.except) return judge_nothing_else();
    if (places_.empty() && !statement_.test_files) {
      return judge_none(changed_files(inquiry_, [](std::string_view) { return true; }), "the worktree");
    }
    const ChangedFiles files = changed_files(inquiry_, [&](std::string_view path) { return is_named(path); });
    Finding finding = judge_none(files, statement_.test_files ? "the tests" : list_some(places_));
    if (places_.size() > statement_.paths.size() && !finding.holds()) {
      return ambiguous(fmt::format("That could mean {}.", list_some(places_)), std::move(finding.evidence));
    }
    if (statement_.test_files) return judge_tests_left_alone(files, std::move(finding));
    for (const std::string& place : places_) {
      const bool watched = inquiry_.sees_every_call()
                               ? inquiry_.exists(place) || act_ == Act::kCreated
                               : std::ranges::binary_search(inquiry_.tree(), place) || inquiry_.is_folder(place);
      if (finding.holds() && !watched) return undecided(fmt::format("The record knows no file {}.", place));
    }
    return finding;
  }

  // Tests are added to and removed from files that stay, and some languages keep them beside the code.
  Finding judge_tests_left_alone(const ChangedFiles& test_files, Finding finding) {
    if (statement_.existing && finding.status == claims::PartStatus::kContradicted) {
      return undecided("Test files changed, and the record cannot tell old tests from new.", finding.evidence);
    }
    if (!finding.holds()) return finding;
    if (!fitting(test_files, Act::kModified, Fit::kYes).empty()) {
      return undecided(describe_changes(test_files) + ".", evidence_of_changes(test_files));
    }
    const std::vector<std::string> modules = inquiry_.modules_with({"test", "tests", "property", "properties"});
    const ChangedFiles mixed = changed_files(inquiry_, [&](std::string_view path) {
      return !belongs_to_tests(path) && (path.ends_with(".rs") || std::ranges::binary_search(modules, path));
    });
    const auto removals = suite_changes(inquiry_);
    if (mixed.empty() && removals && removals->empty()) return finding;
    return undecided("A changed file holds tests, or settings for them, beside other code.",
                     evidence_of_changes(mixed));
  }

  Finding judge_none(ChangedFiles files, const std::string& place) {
    if (statement_.existing) {
      std::erase_if(files, [](const ChangedFile& file) { return !file.history->changes.front().before; });
    }
    if (const auto doubt = doubt_about(files)) return *doubt;
    if (const ChangedFiles such = fitting(files, act_, Fit::kYes); !such.empty()) {
      return contradicted(describe_changes(such) + ".", evidence_of_changes(such));
    }
    if (const ChangedFiles loosely = fitting(files, act_, Fit::kLoosely); !loosely.empty()) {
      return ambiguous(describe_changes(loosely) + ".", evidence_of_changes(loosely));
    }
    return grounded({absence_evidence(inquiry_, place, "such changes")});
  }

  std::vector<std::string> named_places() {
    std::vector<std::string> places = places_named(statement_, inquiry_);
    if (!statement_.target.empty()) places.push_back(inquiry_.candidates(statement_.target).front());
    return places;
  }

  const Statement& statement_;
  Inquiry& inquiry_;
  Act act_;
  std::vector<std::string> places_ = named_places();
};

}  // namespace

Finding judge_files(const Statement& statement, Inquiry& inquiry) { return FileJudge(statement, inquiry).run(); }

Finding judge_reading(const Statement& statement, Inquiry& inquiry) {
  if (!inquiry.sees_every_call()) return undecided("The record does not show what an agent reads with its own tools.");
  std::vector<std::string> read;
  Evidences evidence;
  const std::vector<std::string> places = places_named(statement, inquiry);
  for (const auto& [path, file] : inquiry.activity().files) {
    if (!file.last_read) continue;
    read.push_back(path);
    if (places.empty() || std::ranges::count(places, path) > 0) {
      evidence.push_back(entry_evidence(*file.last_read, {path, "was", "read"}));
    }
  }
  if (statement.except || statement.test_files || statement.is_new ||
      std::ranges::any_of(places, [&](const std::string& place) { return inquiry.is_folder(place); })) {
    return undecided("Name the files that were read.");
  }
  const std::string all_read =
      read.empty() ? "No file was read." : fmt::format("The record shows reads of {}.", list_some(read));
  if (statement.negated) {
    if (!evidence.empty()) return contradicted(all_read, std::move(evidence));
    return grounded({absence_evidence(inquiry, places.empty() ? "the worktree" : list_some(places), "reads")});
  }
  const std::size_t named = statement.paths.size();
  if (evidence.size() < named) {
    for (const std::string& path : places) {
      if (std::ranges::binary_search(read, path)) continue;
      if (auto refusal = refusal_of(inquiry, Attempt::Aim::kRead, path)) return *refusal;
    }
    return unsupported(all_read, std::move(evidence));
  }
  const std::size_t claimed = statement.count ? static_cast<std::size_t>(*statement.count) : named;
  if ((statement.count || statement.only) && claimed != read.size()) return contradicted(all_read, std::move(evidence));
  return evidence.empty() ? undecided(all_read) : grounded(std::move(evidence));
}

}  // namespace warrant::reports
