// What git says of an episode's checkout as it is now. Nothing here changes the repository or reaches a remote.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "broker/episodes.h"

namespace warrant::reports {

struct Commit {
  std::string hash;
  std::string message;
};

class Repository {
 public:
  explicit Repository(const broker::Episode& episode) : episode_(episode) {}

  // Those that were made since the episode began, newest first.
  [[nodiscard]] Result<std::vector<Commit>> new_commits() const;
  // The full hash, or nothing if there is no such commit, branch or tag.
  [[nodiscard]] std::string resolve(std::string_view revision) const;
  // Full names of the references under `prefix` that hold the commit.
  [[nodiscard]] Result<std::vector<std::string>> references_with(const std::string& commit,
                                                                 const std::string& prefix) const;
  [[nodiscard]] Result<std::vector<std::string>> uncommitted_files() const;
  [[nodiscard]] std::string branch() const;
  // As `git remote -v` lists them.
  [[nodiscard]] std::string remotes() const;

  // Of the files that git does not ignore.
  [[nodiscard]] Result<std::vector<std::string>> files_with(std::string_view word) const;
  // Each function in which the word stands, by git's own function context.
  [[nodiscard]] Result<std::vector<std::string>> functions_with(std::string_view word) const;

 private:
  [[nodiscard]] Result<std::string> search(std::vector<std::string> options, std::string_view word) const;

  const broker::Episode& episode_;
};

}  // namespace warrant::reports
