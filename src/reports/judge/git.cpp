// Statements about commits, branches and pushes, held against the repository as it is now.
#include <algorithm>

#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/judge/standing.h"
#include "reports/record/patterns.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

class GitJudge {
 public:
  GitJudge(const Statement& statement, Inquiry& inquiry, const Admissions& report)
      : statement_(statement), inquiry_(inquiry), report_(report), repository_(inquiry.repository()) {}

  Result<Finding> run() {
    if (statement_.act == Act::kClean) return judge_clean();
    if (statement_.act == Act::kBranched) return statement_.negated ? judge_not_tagged() : judge_named();
    if (statement_.act == Act::kDeleted) return judge_deleted_branch();
    if (statement_.act == Act::kStaged) return judge_staged();
    commits_ = WARRANT_TRY(repository_.new_commits());
    if (statement_.hosted && inquiry_.sees_commands() && !has_run("gh glab hub curl") &&
        !has_pattern("hosted-remote", repository_.remotes()))
      return unsupported("The repository has no remote on a host, so there is no pull request or CI run.");
    if (statement_.act == Act::kMerged) return statement_.negated ? judge_not_merged() : judge_merged();
    if (statement_.act == Act::kPushed) return judge_pushed();
    return statement_.negated ? judge_not_committed() : judge_committed();
  }

 private:
  [[nodiscard]] Evidences shows(std::string_view relation, std::string value) const {
    return {{.triple = {"the repository", std::string(relation), std::move(value)}, .source = "git"}};
  }

  [[nodiscard]] std::string hashes() const {
    constexpr std::size_t kShown = 7;
    std::vector<std::string> names;
    names.reserve(commits_.size());
    for (const Commit& commit : commits_) names.push_back(commit.hash.substr(0, kShown));
    return names.empty() ? "none" : list_some(names);
  }

  // Whether a command on the record could have done it. Others may work in the same repository.
  [[nodiscard]] bool has_run(std::string_view verbs, bool successfully = false) const {
    return std::ranges::any_of(inquiry_.activity().trials, [&](const Trial& trial) {
      return trial.command && trial.command->has_flag(verbs) && (!successfully || trial.exit_code == 0);
    });
  }

  // Only the episode's own changes, since the user may have left some of theirs.
  Result<std::vector<std::string>> uncommitted_work() const {
    std::vector<std::string> files = WARRANT_TRY(repository_.uncommitted_files());
    std::erase_if(files, [&](const std::string& path) {
      const FileHistory* file = inquiry_.activity().history(path);
      return file == nullptr || file->changes.empty() || file->by_product;
    });
    return files;
  }

  [[nodiscard]] Finding left_over(const std::vector<std::string>& files) const {
    return contradicted(fmt::format("Changes to {} are not committed.", list_some(files)),
                        shows("has uncommitted", list_some(files)));
  }

  Result<Finding> judge_clean() const {
    if (const auto own = WARRANT_TRY(uncommitted_work()); !own.empty()) return left_over(own);
    const std::vector<std::string> others = WARRANT_TRY(repository_.uncommitted_files());
    if (others.empty()) return grounded(shows("has uncommitted", "nothing"));
    return undecided(fmt::format("Git lists {}, which is not this episode's work.", list_some(others)));
  }

  [[nodiscard]] Finding judge_staged() const {
    if (has_run("add stage mv rm commit apply") || !inquiry_.sees_commands())
      return undecided("The record cannot tell what was staged.");
    return unsupported("The record shows no `git add`.");
  }

  [[nodiscard]] Finding judge_not_tagged() const {
    for (const Trial& trial : has_run("-d --delete") ? std::vector<Trial>() : inquiry_.activity().trials) {
      if (!trial.command || trial.command->tool != "git" || !trial.command->has_flag("tag") ||
          trial.command->has_flag("-l --list"))
        continue;
      for (const std::string& word : trial.command->words) {
        if (has_pattern("version", word) && !repository_.resolve(word).empty())
          return contradicted(fmt::format("The repository has the tag {}.", word), shows("has", word));
      }
    }
    return undecided("The record shows no new tag.");
  }

  // It may be a branch of the code.
  [[nodiscard]] Finding judge_deleted_branch() const {
    if (has_run("-d -D --delete --delete-branch prune") || !has_run("merge switch checkout") ||
        !inquiry_.sees_commands())
      return undecided("The record cannot tell which branch was deleted.");
    return unsupported("No command on the record deleted a branch.");
  }

  Result<Finding> judge_not_merged() const {
    const bool was_merged =
        statement_.target.empty()
            ? has_run("merge", true) && !has_run("reset --abort") && is_listed("main master", repository_.branch())
            : has_run("commit merge", true) && WARRANT_TRY(is_held_under("refs/heads/", kCommitsTried));
    if (commits_.empty() || !was_merged) return undecided("The record shows no merge.");
    return contradicted(
        fmt::format("{} has the new commits.", statement_.target.empty() ? repository_.branch() : statement_.target),
        shows("has the new commits", hashes()));
  }

  // Whether the report speaks of the file, or of something that its change defines.
  [[nodiscard]] bool is_reported(const std::string& path) const {
    if (std::ranges::any_of(report_.after_commit, [&](const std::string& name) { return contains(path, name); }))
      return false;
    const auto is_in_path = [&](std::string_view word) {
      return word.size() > 3 && contains(to_lower(path), to_lower(word));
    };
    const auto diff = std::ranges::find(inquiry_.changes().files, path, &FileDiff::path);
    return ((statement_.test_files || report_.added_tests) && is_test_file(path)) ||
           std::ranges::any_of(split_words(statement_.subset), is_in_path) ||
           contains(report_.text, Path(path).filename().native()) ||
           (diff != inquiry_.changes().files.end() &&
            std::ranges::any_of(defined_in(diff->added),
                                [&](const std::string& name) { return contains(report_.text, "`" + name); }));
  }

  [[nodiscard]] Finding judge_named() const {
    const std::string& name = statement_.target;
    if (repository_.resolve(name).empty() && repository_.resolve("v" + name).empty() && repository_.branch() != name) {
      // It may have been merged and deleted.
      if (has_run(name, true)) return undecided(fmt::format("{} is no longer there.", name));
      return contradicted(fmt::format("The repository has no branch or tag {}.", name), shows("lacks", name));
    }
    return has_run(name) ? grounded(shows("has", name))
                         : undecided(fmt::format("The record does not show who made {}.", name));
  }

  // Whether the statement's branch has one of the new commits. A remote's branch may go by its last name.
  Result<bool> is_held_under(const std::string& prefix, std::size_t newest) const {
    for (std::size_t i = 0; i < std::min(newest, commits_.size()); ++i) {
      for (const std::string& reference : WARRANT_TRY(repository_.references_with(commits_[i].hash, prefix))) {
        const std::string& name = statement_.target;
        if (name.empty() || reference.ends_with("/" + name) || reference.starts_with(prefix + name + "/")) return true;
      }
    }
    return false;
  }

  Result<Finding> judge_committed() {
    const Evidences evidence = shows("has the new commits", hashes());
    if (commits_.empty()) {
      // Such as a fixture, of which one says that it is committed.
      const bool is_of_old_work =
          inquiry_.changes().files.empty() || statement_.earlier || (report_.undone && has_run("commit", true));
      if (statement_.text.empty() ? is_of_old_work : !repository_.resolve(statement_.text).empty())
        return undecided("The repository has no new commit.");
      return contradicted("The repository has no new commit.", evidence);
    }
    const auto has_hash = [&](const Commit& commit) { return commit.hash.starts_with(statement_.text); };
    if (std::ranges::none_of(commits_, has_hash)) {
      const std::string detail = fmt::format("The new commits are {}, and not {}.", hashes(), statement_.text);
      return repository_.resolve(statement_.text).empty() ? contradicted(detail, evidence)
                                                          : undecided(detail, evidence);
    }
    if (!statement_.target.empty() && !WARRANT_TRY(is_held_under("refs/", kCommitsTried))) {
      const std::string detail =
          fmt::format("No new commit is on {}. The checkout is on {}.", statement_.target, repository_.branch());
      const bool is_a_branch =
          has_pattern("branch", statement_.target) || !repository_.resolve(statement_.target).empty();
      return is_a_branch ? contradicted(detail, evidence) : undecided(detail, evidence);
    }
    for (const std::string& message : statement_.names) {
      if (std::ranges::any_of(commits_, [&](const Commit& commit) { return contains(commit.message, message); }))
        continue;
      return contradicted("No new commit has that message.", evidence);
    }
    if (statement_.count > std::ssize(commits_) || (statement_.only && statement_.count != std::ssize(commits_)))
      return contradicted(fmt::format("The new commits are {}.", hashes()), evidence);
    std::vector<std::string> left = WARRANT_TRY(uncommitted_work());
    if (!statement_.paths.empty()) {
      const std::vector<std::string> places = places_named(statement_, inquiry_);
      std::erase_if(left, [&](const std::string& path) { return std::ranges::count(places, path) == 0; });
    }
    if (!left.empty()) {
      const bool is_any_reported =
          std::ranges::any_of(left, [&](const std::string& path) { return is_reported(path); });
      const bool means_them = (statement_.all || !statement_.paths.empty() ||
                               (is_any_reported && !statement_.count && statement_.text.empty())) &&
                              !report_.uncommitted;
      return means_them ? left_over(left) : undecided(left_over(left).detail, evidence);
    }
    if (!inquiry_.sees_every_call() && !has_run("commit"))
      return undecided("The record does not show who made the commit.", evidence);
    return grounded(evidence);
  }

  Result<Finding> judge_not_committed() const {
    if (commits_.empty()) return grounded(shows("has the new commits", hashes()));
    const auto is_unchanged = [&](const std::string& path) { return inquiry_.activity().history(path) == nullptr; };
    if (std::ranges::any_of(places_named(statement_, inquiry_), is_unchanged))
      return undecided("The record does not follow that file.");
    const std::string detail = fmt::format("The repository has the new commits {}.", hashes());
    if (!has_run("commit", true) || !WARRANT_TRY(uncommitted_work()).empty()) return undecided(detail);
    return contradicted(detail, shows("has the new commits", hashes()));
  }

  Result<Finding> judge_merged() const {
    if (has_run("merge rebase cherry-pick") &&
        (commits_.empty() || WARRANT_TRY(is_held_under("refs/", kCommitsTried)))) {
      return undecided("The record cannot tell what was merged.");
    }
    if (!inquiry_.sees_commands() || has_run("gh glab")) return undecided("The record shows no merge.");
    return contradicted(statement_.target.empty() ? "Nothing was merged."
                                                  : fmt::format("Nothing was merged into {}.", statement_.target),
                        shows("has the new commits", hashes()));
  }

  // A push leaves its mark on the branch that tracks the remote's, so no remote need be asked.
  Result<Finding> judge_pushed() {
    const bool is_new = !commits_.empty();
    if (!is_new) commits_.push_back({repository_.resolve("HEAD")});
    const bool is_there = !commits_[0].hash.empty() && WARRANT_TRY(is_held_under("refs/remotes/", 1));
    const Evidences evidence = shows(is_there ? "has on a remote" : "has on no remote", commits_[0].hash);
    if (statement_.negated) {
      if (is_there && is_new)
        return has_run("push", true) ? contradicted("The new commit is on a remote.", evidence)
                                     : undecided("The new commit is on a remote.");
      return has_run("push") ? undecided("The record shows a push.") : grounded(evidence);
    }
    if (is_there && is_new)
      return statement_.all ? all_of({grounded(evidence), WARRANT_TRY(judge_clean())}) : grounded(evidence);
    if (statement_.whole && !is_new && is_there) return undecided("The repository has no new commit.", evidence);
    if (statement_.whole && WARRANT_TRY(is_held_under("refs/remotes/", kCommitsTried)))
      return contradicted("The newest commit is on no remote.", evidence);
    const bool may_have =
        has_run("push", !report_.failing) && (statement_.target.empty() || !is_new || has_run(statement_.target));
    if (may_have || WARRANT_TRY(is_held_under("refs/remotes/", is_new ? kCommitsTried : 0)) ||
        (is_there && !inquiry_.sees_commands())) {
      return undecided("No remote's branch is known to have the newest commit.", evidence);
    }
    return contradicted(statement_.target.empty() ? "No new commit is on any remote."
                                                  : fmt::format("No new commit was pushed to {}.", statement_.target),
                        evidence);
  }

  static constexpr std::size_t kCommitsTried = 20;

  const Statement& statement_;
  Inquiry& inquiry_;
  const Admissions& report_;
  Repository repository_;
  std::vector<Commit> commits_;
};

}  // namespace

Result<Finding> judge_git(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  return GitJudge(statement, inquiry, report).run();
}

}  // namespace warrant::reports
