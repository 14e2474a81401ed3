#include "reports/record/repository.h"

#include <algorithm>

#include "base/clock.h"
#include "base/text.h"
#include "os/git.h"

namespace warrant::reports {
namespace {

std::vector<std::string> listed_in(std::string_view listing, char separator) {
  std::vector<std::string> items;
  for (const std::string_view item : split(listing, separator)) {
    if (!item.empty()) items.emplace_back(item);
  }
  return items;
}

}  // namespace

Result<std::vector<Commit>> Repository::new_commits() const {
  std::vector<Commit> commits;
  if (resolve("HEAD").empty()) return commits;
  const std::string base = resolve(string_at(episode_.details, "base").value_or(""));
  const auto began = std::chrono::floor<std::chrono::seconds>(episode_.created).time_since_epoch().count();
  // The agent may have left the branch on which it committed, and other branches have older commits of their own.
  for (std::vector<std::string> arguments :
       {std::vector<std::string>{"HEAD"}, {"--branches", fmt::format("--max-age={}", began - 1)}}) {
    arguments.insert(arguments.begin(), {"log", "-z", "--no-show-signature", "--max-count=1000", "--format=%H %B"});
    if (!base.empty()) arguments.push_back("^" + base);
    arguments.emplace_back("--");
    for (const std::string& item : listed_in(WARRANT_TRY(os::git_output(episode_.worktree, arguments)), '\0')) {
      const std::string hash = item.substr(0, item.find(' '));
      if (std::ranges::count(commits, hash, &Commit::hash) == 0) commits.push_back({hash, item.substr(hash.size())});
    }
  }
  return commits;
}

std::string Repository::resolve(std::string_view revision) const {
  if (revision.empty()) return "";
  return os::git_line(episode_.worktree,
                      {"rev-parse", "--verify", "--quiet", "--end-of-options", fmt::format("{}^{{commit}}", revision)})
      .value_or("");
}

Result<std::vector<std::string>> Repository::references_with(const std::string& commit,
                                                             const std::string& prefix) const {
  return listed_in(WARRANT_TRY(os::git_output(episode_.worktree,
                                              {"for-each-ref", "--format=%(refname)", "--contains", commit, prefix})),
                   '\n');
}

Result<std::vector<std::string>> Repository::uncommitted_files() const {
  std::string listing = WARRANT_TRY(
      os::git_output(episode_.worktree, {"ls-files", "-z", "--others", "--modified", "--exclude-standard"}));
  listing += WARRANT_TRY(
      os::git_output(episode_.worktree, {"diff", "-z", "--cached", "--name-only", "--relative", "--no-renames"}));
  std::vector<std::string> files = listed_in(listing, '\0');
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  return files;
}

std::string Repository::branch() const {
  return os::git_line(episode_.worktree, {"branch", "--show-current"}).value_or("");
}

std::string Repository::remotes() const { return os::git_output(episode_.worktree, {"remote", "-v"}).value_or(""); }

Result<std::string> Repository::search(std::vector<std::string> options, std::string_view word) const {
  options.insert(options.begin(), {"grep", "--untracked", "--no-color", "--no-line-number", "--no-column",
                                   "--no-full-name", "-I", "-F", "-w"});
  options.insert(options.end(), {"-e", std::string(word)});
  os::Finished found = WARRANT_TRY(os::run_git(episode_.worktree, options));
  if (found.exit_code > 1) return fail("git grep: {}", trim(found.err));
  return std::move(found.out);
}

Result<std::vector<std::string>> Repository::files_with(std::string_view word) const {
  return listed_in(WARRANT_TRY(search({"-l", "-z"}, word)), '\0');
}

Result<std::vector<std::string>> Repository::functions_with(std::string_view word) const {
  const std::string found = WARRANT_TRY(search({"-h", "--function-context"}, word));
  return listed_in(replace_all(found, "\n--\n", std::string_view("\n\0", 2)), '\0');
}

}  // namespace warrant::reports
