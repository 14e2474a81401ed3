#include "tools/worktree/visible_files.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <string>
#include <vector>

#include "base/normal_form.h"
#include "base/text.h"
#include "os/git.h"

namespace warrant::tools {
namespace {

constexpr Limit kGlobAlternatives{"glob-alternatives", 256, "patterns", "put fewer choices in braces"};

// The choices of the braces that open at `open`, and where they close. None if they never do.
std::pair<std::vector<std::string_view>, std::size_t> choices_at(std::string_view glob, std::size_t open) {
  std::vector<std::string_view> choices;
  std::size_t depth = 0;
  for (std::size_t at = open, start = open + 1; at < glob.size(); ++at) {
    if (glob[at] == '\\') {
      ++at;
    } else if (glob[at] == '{') {
      ++depth;
    } else if (depth == 1 && (glob[at] == ',' || glob[at] == '}')) {
      choices.push_back(glob.substr(start, at - start));
      start = at + 1;
      if (glob[at] == '}') return {choices, at};
    } else if (glob[at] == '}') {
      --depth;
    }
  }
  return {};
}

// As in a shell, "*.{py,ts}" is two patterns, and braces without a comma are themselves.
Status expand_braces(const std::string& glob, std::vector<os::PathPattern>& patterns) {
  for (std::size_t at = 0; at < glob.size(); at += glob[at] == '\\' ? 2 : 1) {
    if (glob[at] != '{') continue;
    const auto [choices, close] = choices_at(glob, at);
    if (choices.size() < 2) continue;
    for (const std::string_view choice : choices)
      WARRANT_TRY(expand_braces(glob.substr(0, at).append(trim(choice)).append(glob, close + 1), patterns));
    return {};
  }
  patterns.emplace_back(glob);
  return kGlobAlternatives.check(patterns.size());
}

// An ignored folder stands for all that it holds. If git cannot say, showing too much is the lesser harm.
std::set<std::string> ignored_paths(const Path& root) {
  const std::string listed =
      os::git_output(root, {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"},
                     {.timeout = std::chrono::seconds(5)})
          .value_or("");
  std::set<std::string> paths;
  for (std::string_view path : split(listed, '\0')) {
    if (path.ends_with('/')) path.remove_suffix(1);
    paths.emplace(path);
  }
  return paths;
}

}  // namespace

Status visit_visible(const os::ConfinedFolder& folder, const FileSelection& selection,
                     const std::function<bool(const os::FileInfo&)>& visit) {
  using Step = os::ConfinedFolder::Step;
  WARRANT_TRY(os::kConfinedPathBytes.check(selection.glob.size()));
  const os::FileInfo top = WARRANT_TRY(folder.stat(selection.path));
  if (top.kind != os::FileKind::kFolder) {
    visit(top);
    return {};
  }
  const std::set<std::string> ignored =
      selection.include_ignored || !selection.recursive ? std::set<std::string>() : ignored_paths(folder.root());
  std::vector<os::PathPattern> patterns;
  WARRANT_TRY(expand_braces(composed(selection.glob), patterns));
  const auto covered = [&](std::string_view path) {
    const std::vector<std::string> segments = os::path_segments(composed(path));
    return std::ranges::any_of(patterns, [&](const os::PathPattern& pattern) { return pattern.covers(segments); });
  };
  // People write a glob from the root as often as from the folder that they named.
  const auto matches = [&](std::string_view path) {
    return selection.glob.empty() || covered(path) || covered(path.substr(top.path.size()));
  };
  return folder.walk(top.path, [&](const os::FileInfo& info) {
    if (info.name() == ".git" || ignored.contains(info.path)) return Step::kSkipFolder;
    if (matches(info.path) && !visit(info)) return Step::kStop;
    return selection.recursive ? Step::kContinue : Step::kSkipFolder;
  });
}

std::string_view kind_name(os::FileKind kind) {
  switch (kind) {
    case os::FileKind::kFile:
    case os::FileKind::kExecutable:
      return "file";
    case os::FileKind::kFolder:
      return "directory";
    case os::FileKind::kSymlink:
      return "symlink";
    case os::FileKind::kSpecial:
      break;
  }
  return "other";
}

}  // namespace warrant::tools
