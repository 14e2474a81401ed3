#include "tools/worktree/visible_files.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <string>

#include "base/text.h"
#include "os/git.h"

namespace warrant::tools {
namespace {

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
  const os::PathPattern pattern(selection.glob);
  const auto matches = [&](std::string_view path) {
    // People write a glob from the root as often as from the folder that they named.
    return pattern.covers(os::path_segments(path)) || pattern.covers(os::path_segments(path.substr(top.path.size())));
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
