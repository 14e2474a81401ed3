#include "tools/checkout/checkout.h"

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "base/random.h"
#include "os/git.h"

namespace warrant::tools {

Checkout Checkout::of(const broker::Episode& episode) {
  const auto text = [&](std::string_view key) { return std::string(string_at(episode.details, key).value_or("")); };
  const JsonObject* const rules = object_at(episode.details, "ignore");
  return {episode.id,     episode.worktree, text("repo"),   text("git_dir"),
          text("prefix"), text("base"),     text("branch"), rules != nullptr ? *rules : JsonObject()};
}

JsonObject Checkout::details() const {
  return {{"repo", repository.native()},
          {"git_dir", git_folder.native()},
          {"prefix", prefix},
          {"base", base},
          {"branch", branch},
          {"attached", attached()},
          {"ignore", ignore_rules}};
}

Result<std::string> Checkout::git(const std::vector<std::string>& arguments, std::string_view input) const {
  os::GitOptions options;
  options.input = input;
  options.environment = {{"GIT_DIR", git_folder.native()},
                         {"GIT_WORK_TREE", (attached() ? repository : root).native()}};
  options.timeout = std::chrono::minutes(5);
  return os::git_output(root, arguments, options);
}

Status check_outside(const Path& root, const Path& path, std::string_view what) {
  if (path.empty()) return {};
  std::error_code error;
  const Path absolute = std::filesystem::absolute(path, error);
  // A link in the worktree could be pointed elsewhere, so where it stands counts as much as where it leads.
  for (const Path& form : {absolute.lexically_normal(), std::filesystem::weakly_canonical(absolute, error)}) {
    if (std::ranges::mismatch(root, form).in1 == root.end()) {
      return fail("{} ({}) lies inside the worktree {}, where the agent could reach it; move it elsewhere", what,
                  path.native(), root.native());
    }
  }
  return {};
}

Status make_folder(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) return fail("cannot make the folder {}: {}", path.native(), error.message());
  return {};
}

Result<ScratchFolder> ScratchFolder::make(const Path& state) {
  Path path = std::filesystem::absolute(state) / "scratch" / random_hex(8);
  WARRANT_TRY(make_folder(path));
  return ScratchFolder(std::move(path));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace warrant::tools
