#include "os/deny_list.h"

#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "base/unicode.h"

namespace warrant::os {
namespace {

constexpr std::string_view kAnyDepth = "**";

std::vector<std::string> folded_segments(std::string_view path) {
  std::vector<std::string> segments = path_segments(path);
  std::ranges::transform(segments, segments.begin(), fold_name);
  return segments;
}

bool segment_matches(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

std::vector<std::string> path_segments(std::string_view path) {
  std::vector<std::string> segments;
  while (!path.empty()) {
    const std::string_view segment = path.substr(0, path.find('/'));
    if (!segment.empty() && segment != ".") segments.emplace_back(segment);
    path.remove_prefix(std::min(path.size(), segment.size() + 1));
  }
  return segments;
}

std::string fold_name(std::string_view name) {
  const bool ascii = std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; });
  // Unicode keeps the two Turkish forms of i apart, but Windows and Turkish locales do not.
  std::string folded =
      ascii ? to_lower(name) : replace_all(replace_all(fold_case(name), "\u0131", "i"), "i\u0307", "i");
  if (const auto last = folded.find_last_not_of(". "); last != std::string::npos) {
    folded.resize(last + 1);
  }
  return folded;
}

PathPattern::PathPattern(std::string_view pattern) : segments_(path_segments(pattern)) {
  if (segments_.size() == 1 && !pattern.starts_with('/') && !pattern.starts_with("./")) {
    segments_.emplace(segments_.begin(), kAnyDepth);
  }
}

bool PathPattern::covers(const std::vector<std::string>& path) const {
  // reached[n]: the segments of the pattern so far can match the first n of the path.
  std::vector<bool> reached(path.size() + 1);
  reached[0] = true;
  for (const std::string& segment : segments_) {
    if (segment == kAnyDepth) {
      std::fill(std::find(reached.begin(), reached.end(), true), reached.end(), true);
      continue;
    }
    for (std::size_t n = path.size(); n > 0; --n) {
      reached[n] = reached[n - 1] && segment_matches(segment, path[n - 1]);
    }
    reached[0] = false;
  }
  return std::find(reached.begin(), reached.end(), true) != reached.end();
}

bool PathPattern::leads_through(const std::vector<std::string>& folder) const {
  if (folder.size() >= segments_.size()) return false;
  return std::equal(folder.begin(), folder.end(), segments_.begin(),
                    [](const std::string& name, const std::string& segment) {
                      return segment != kAnyDepth && segment_matches(segment, name);
                    });
}

DenyList::DenyList(const std::vector<std::string>& patterns) : patterns_(patterns) {
  const std::string git = ".git/ is read-only to the lane's tools";
  add(".git", git);
  add("git~1", git);  // The short name that Windows gives to .git.
  for (const std::string& pattern : patterns) {
    add(pattern, fmt::format("matches fs_deny_write \"{}\" — read-only under this policy", pattern));
  }
}

const std::vector<std::string>& DenyList::default_patterns() {
  // clang-format off
  static const std::vector<std::string> kPatterns = {
      // Git, and hooks that a checkout installs.
      ".gitmodules", ".gitattributes", ".githooks/", ".husky/", ".pre-commit-config.yaml", "lefthook.yml",
      ".lefthook.yml",
      // Continuous integration.
      ".github/", ".gitlab-ci.yml", ".circleci/", ".buildkite/", ".gitea/", ".forgejo/",
      // Agents.
      ".ailang/", ".pi/", ".claude/", ".codex/", ".agents/", ".mcp.json", ".cursor/", ".gemini/", ".qwen/", ".windsurf/",
      ".continue/", ".roo/", ".clinerules", ".kilocode/", ".kiro/", ".amazonq/", ".junie/", ".factory/", ".openhands/",
      ".opencode/", "opencode.json", "opencode.jsonc", ".crush.json", ".aider.conf.yml",
      // Editors and shells.
      ".vscode/", "*.code-workspace", ".idea/", ".zed/", ".helix/", ".devcontainer/", ".devcontainer.json", ".exrc",
      ".nvim.lua", ".nvimrc", ".dir-locals.el", ".envrc", "mise.toml", ".mise.toml"};
  // clang-format on
  return kPatterns;
}

void DenyList::add(std::string_view pattern, std::string objection) {
  const bool anchored = pattern.starts_with('/') || pattern.starts_with("./");
  const std::string folded = fmt::format("{}{}", anchored ? "/" : "", join(folded_segments(pattern), "/"));
  rules_.push_back({PathPattern(folded), std::move(objection)});
  if (pattern.ends_with("/**")) pattern.remove_suffix(3);
  if (pattern.find_first_of("*?[") == std::string_view::npos) {
    literal_paths_.push_back(join(path_segments(pattern), "/"));
  }
}

std::optional<std::string> DenyList::objection(std::string_view path) const {
  const std::vector<std::string> folded = folded_segments(path);
  for (const Rule& rule : rules_) {
    if (rule.folded.covers(folded)) return rule.objection;
  }
  return std::nullopt;
}

std::optional<std::string> DenyList::objection_to_renaming(std::string_view path) const {
  const std::vector<std::string> folded = folded_segments(path);
  for (const Rule& rule : rules_) {
    if (rule.folded.covers(folded) || rule.folded.leads_through(folded)) return rule.objection;
  }
  return std::nullopt;
}

}  // namespace warrant::os
