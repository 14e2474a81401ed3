// Which paths inside a confined folder may be read but never changed.
//
// Patterns follow .gitignore: one without an inner slash matches a name at any depth, one with an
// inner slash is anchored at the root, `*`, `?`, `[…]` and `**` are wildcards, and whatever lies
// beneath a match is covered too. `.git` is always on the list.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warrant::os {

// The non-empty segments of a path, without ".".
std::vector<std::string> path_segments(std::string_view path);

// The one spelling of a file name that all its variants share. A checkout may later be opened on
// a file system that ignores case, accents' composition, invisible characters or trailing dots.
std::string fold_name(std::string_view name);

// A pattern in the syntax above, matched with regard to case.
class PathPattern {
 public:
  explicit PathPattern(std::string_view pattern);

  // Whether the path, or a folder that holds it, matches.
  [[nodiscard]] bool covers(const std::vector<std::string>& path) const;
  // Whether the pattern spells out this folder on the way to something beneath it.
  [[nodiscard]] bool leads_through(const std::vector<std::string>& folder) const;

 private:
  std::vector<std::string> segments_;
};

class DenyList {
 public:
  explicit DenyList(const std::vector<std::string>& patterns = {});

  // Files that make other programs act: CI workflows, git's own, and the settings of agents, editors and shells.
  static const std::vector<std::string>& default_patterns();

  // Why the path must not be changed, or nothing if it may be.
  [[nodiscard]] std::optional<std::string> objection(std::string_view path) const;
  // The same for a folder or link whose renaming would change what a pattern refers to.
  [[nodiscard]] std::optional<std::string> objection_to_renaming(std::string_view path) const;
  [[nodiscard]] const std::vector<std::string>& patterns() const { return patterns_; }
  // The patterns without wildcards, `.git` included, as paths from the root.
  [[nodiscard]] const std::vector<std::string>& literal_paths() const { return literal_paths_; }

 private:
  struct Rule {
    PathPattern folded;
    std::string objection;
  };
  void add(std::string_view pattern, std::string objection);

  std::vector<std::string> patterns_;
  std::vector<Rule> rules_;
  std::vector<std::string> literal_paths_;
};

}  // namespace warrant::os
