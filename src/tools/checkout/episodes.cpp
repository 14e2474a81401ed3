#include "tools/checkout/episodes.h"

#include <filesystem>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "os/git.h"
#include "tools/checkout/checkout.h"
#include "tools/checkout/snapshot.h"
#include "tools/checkout/tree_cache.h"

namespace warrant::tools {
namespace {

Result<Path> existing_folder(const Path& path) {
  std::error_code error;
  Path canonical = std::filesystem::canonical(path, error);
  if (error) return fail("{}: {}", path.native(), error.message());
  if (!std::filesystem::is_directory(canonical, error)) return fail("{} is not a folder", path.native());
  return canonical;
}

// The top of the checkout around `folder`, or the repository itself if that is bare.
Result<Path> repository_around(const Path& folder) {
  const auto git_folder = os::git_line(folder, {"rev-parse", "--absolute-git-dir"});
  if (!git_folder && contains(git_folder.error().message, "not a git repository")) {
    return fail("{} is not a git repository; run `git init` there, or name another folder", folder.native());
  }
  if (!git_folder) return fail(git_folder.error());
  return Path(os::git_line(folder, {"rev-parse", "--show-toplevel"}).value_or(*git_folder));
}

std::string commit_named(const Path& repository, const std::string& revision) {
  return os::git_line(repository, {"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"})
      .value_or("");
}

Result<broker::Episode> register_checkout(ledger::Ledger& ledger, Checkout checkout, std::string_view reason) {
  checkout.git_folder = WARRANT_TRY(os::git_line(checkout.root, {"rev-parse", "--absolute-git-dir"}));
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(ledger, checkout.episode));
  broker::Episode episode =
      WARRANT_TRY(broker::add_episode(ledger, {checkout.episode, checkout.root, checkout.details()}));
  WARRANT_TRY(take_snapshot(ledger, checkout.episode, reason));
  return episode;
}

// Gives whether the branch had commits, and so was kept.
Result<bool> delete_worktree(const Checkout& checkout) {
  std::error_code error;
  const auto removed = os::git_output(checkout.repository, {"worktree", "remove", "--force", "--force", checkout.root});
  if (!removed && std::filesystem::exists(checkout.root, error)) return fail(removed.error());
  return !os::git_output(checkout.repository, {"update-ref", "-d", "refs/heads/" + checkout.branch, checkout.base}) &&
         !commit_named(checkout.repository, "refs/heads/" + checkout.branch).empty();
}

Result<bool> has_uncommitted_changes(const Checkout& checkout) {
  return !WARRANT_TRY(checkout.git({"status", "--porcelain", "--untracked-files=normal"})).empty();
}

}  // namespace

Result<broker::Episode> create_episode(ledger::Ledger& ledger, const NewEpisode& request) {
  WARRANT_TRY(broker::check_new_episode_id(ledger, request.id));
  Checkout checkout;
  checkout.episode = request.id;
  checkout.branch = "warrant/" + request.id;
  checkout.repository = WARRANT_TRY(repository_around(WARRANT_TRY(existing_folder(request.repository))));
  checkout.base = commit_named(checkout.repository, request.from);
  if (checkout.base.empty() && request.from == "HEAD")
    return fail("{} has no commit yet; make one first", checkout.repository.native());
  if (checkout.base.empty()) return fail("{} has no commit called {}", checkout.repository.native(), request.from);
  if (!commit_named(checkout.repository, "refs/heads/" + checkout.branch).empty()) {
    return fail("{} already has a branch {}; delete it, or choose another id", checkout.repository.native(),
                checkout.branch);
  }

  const Path workspace =
      request.workspace_root.empty() ? ledger.location().folder / "worktrees" : request.workspace_root;
  WARRANT_TRY(make_folder(workspace));
  checkout.root = WARRANT_TRY(existing_folder(workspace)) / request.id;
  WARRANT_TRY(check_outside(checkout.root, ledger.location().folder, "the state"));
  std::error_code error;
  if (std::filesystem::exists(std::filesystem::symlink_status(checkout.root, error))) {
    return fail("{} already exists; choose another id or --workspace-root", checkout.root.native());
  }
  WARRANT_TRY(os::git_output(checkout.repository, {"worktree", "add", "--quiet", "--no-track", "-b", checkout.branch,
                                                   checkout.root, checkout.base}));
  auto episode = register_checkout(ledger, checkout, "new");
  if (!episode && !broker::live_episode(ledger, request.id)) std::ignore = delete_worktree(checkout);
  return episode;
}

Result<broker::Episode> attach_checkout(ledger::Ledger& ledger, std::string_view id, const Path& folder) {
  WARRANT_TRY(broker::check_new_episode_id(ledger, id));
  Checkout checkout;
  checkout.episode = id;
  checkout.root = WARRANT_TRY(existing_folder(folder));
  checkout.repository = WARRANT_TRY(repository_around(checkout.root));
  if (WARRANT_TRY(os::git_line(checkout.root, {"rev-parse", "--is-inside-work-tree"})) != "true") {
    return fail("{} is a repository's own storage, not a checkout; name the folder that holds the files",
                folder.native());
  }
  checkout.prefix = WARRANT_TRY(os::git_line(checkout.root, {"rev-parse", "--show-prefix"}));
  if (!checkout.prefix.empty() &&
      os::git_output(checkout.repository, {"check-ignore", "--quiet", "--", "./" + checkout.prefix})) {
    return fail("{} is not a git repository, and the one around it ignores it; run `git init` there", folder.native());
  }
  WARRANT_TRY(check_outside(checkout.root, ledger.location().folder, "the state"));
  checkout.base = commit_named(checkout.root, "HEAD");
  return register_checkout(ledger, std::move(checkout), "attach");
}

Result<std::optional<std::string>> commit_episode(ledger::Ledger& ledger, std::string_view id,
                                                  std::string_view message) {
  const Checkout checkout = Checkout::of(WARRANT_TRY(broker::live_episode(ledger, id)));
  if (checkout.attached())
    return fail("episode {} is your own checkout, which warrant never changes; commit there with git", id);
  if (trim(message).empty()) return fail("the commit message is empty");
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(ledger, id));
  const Snapshot snapshot = WARRANT_TRY(take_snapshot(ledger, id, "commit"));
  if (!WARRANT_TRY(has_uncommitted_changes(checkout))) return std::optional<std::string>();
  WARRANT_TRY(checkout.git({"add", "--all"}));
  WARRANT_TRY(checkout.git({"commit", "--quiet", "--message", std::string(message)}));
  std::string commit = commit_named(checkout.root, "HEAD");

  ledger::Draft draft =
      ledger::Draft::of("episode-commit", {{"message", message}},
                        {{"commit", commit}, {"branch", checkout.branch}, {"tree", snapshot.tree.ref()}});
  draft.invocation.episode = id;
  WARRANT_TRY(ledger.append(draft));
  return std::optional(std::move(commit));
}

Result<std::optional<std::string>> end_episode(ledger::Ledger& ledger, std::string_view id, Uncommitted uncommitted) {
  const Checkout checkout = Checkout::of(WARRANT_TRY(broker::live_episode(ledger, id)));
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(ledger, id));
  std::optional<std::string> kept_branch;
  if (!checkout.attached()) {
    std::error_code error;
    if (std::filesystem::exists(checkout.root, error)) {
      const auto last_look = take_snapshot(ledger, id, "remove");
      if (uncommitted == Uncommitted::kRefuse && !last_look)
        return fail("{}; pass --force to remove it all the same", last_look.error().message);
      if (uncommitted == Uncommitted::kRefuse && WARRANT_TRY(has_uncommitted_changes(checkout))) {
        return fail(
            "episode {0} has uncommitted changes; keep them with `warrant episode commit {0} -m MESSAGE`, or pass "
            "--force",
            id);
      }
    }
    if (WARRANT_TRY(delete_worktree(checkout))) kept_branch = checkout.branch;
  }
  WARRANT_TRY(broker::remove_episode(ledger, id));
  forget_cached_tree(ledger, checkout.episode);
  return kept_branch;
}

}  // namespace warrant::tools
