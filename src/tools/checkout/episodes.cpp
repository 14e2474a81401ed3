#include "tools/checkout/episodes.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "os/foreground.h"
#include "os/git.h"
#include "tools/checkout/checkout.h"
#include "tools/checkout/contents.h"
#include "tools/checkout/ignore_rules.h"
#include "tools/checkout/snapshot.h"
#include "tools/checkout/tree_cache.h"
#include "tools/checkout/tree_scan.h"
#include "tools/checkout/unfollowed.h"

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

Result<broker::Episode> register_checkout(ledger::Ledger& ledger, Checkout checkout, std::string_view reason,
                                          const std::vector<std::string>& setup = {}) {
  checkout.git_folder = WARRANT_TRY(os::git_line(checkout.root, {"rev-parse", "--absolute-git-dir"}));
  checkout.ignore_rules = WARRANT_TRY(gather_ignore_rules(checkout));
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(ledger, checkout.episode));
  JsonObject details = checkout.details();
  if (!setup.empty()) details["setup"] = json_strings(setup);
  broker::Episode episode = WARRANT_TRY(broker::add_episode(ledger, {checkout.episode, checkout.root, details}));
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

using PathSet = std::set<std::string, std::less<>>;

Result<PathSet> paths_from_git(const Checkout& checkout, const std::vector<std::string>& arguments) {
  const std::string listing = WARRANT_TRY(checkout.git(arguments));
  PathSet paths;
  for (const std::string_view path : split(listing, '\0')) {
    if (!path.empty()) paths.emplace(path);
  }
  return paths;
}

// One that ends in a slash is a repository of its own.
Result<PathSet> untracked_paths(const Checkout& checkout) {
  return paths_from_git(checkout, listing_arguments(checkout, {"--others"}));
}

Result<PathSet> uncommitted_paths(const Checkout& checkout) {
  PathSet paths = WARRANT_TRY(paths_from_git(
      checkout, {"diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", "HEAD", "--"}));
  paths.merge(WARRANT_TRY(untracked_paths(checkout)));
  return paths;
}

// Exactly the files that snapshots see, whatever git would ignore today.
Status stage_everything(const Checkout& checkout) {
  std::string files;
  for (const std::string& path : WARRANT_TRY(untracked_paths(checkout))) {
    if (!path.ends_with('/')) files.append(path).push_back('\0');
  }
  WARRANT_TRY(checkout.git({"add", "--update"}));
  WARRANT_TRY(checkout.git({"update-index", "--add", "-z", "--stdin"}, files));
  return {};
}

Status run_setup_step(const Checkout& checkout, std::vector<std::string> words, std::string_view shown) {
  const os::Exit ended = WARRANT_TRY(os::run_in_foreground(
      {.argv = std::move(words),
       .directory = checkout.root,
       .environment = {{"PWD", checkout.root.native()}, {"WARRANT_REPO", checkout.repository.native()}}},
      os::ForegroundOutput::kToErrors));
  if (ended.code == 0) return {};
  return fail("the set-up step `{}` exited with {}, so no episode was made", shown, ended.code);
}

Status set_up(const Checkout& checkout, const NewEpisode& request) {
  if (request.submodules) {
    const std::vector<std::string> words{"git", "submodule", "update", "--init", "--recursive"};
    WARRANT_TRY(run_setup_step(checkout, words, join(words, " ")));
  }
  for (const std::string& line : request.setup) WARRANT_TRY(run_setup_step(checkout, {"/bin/sh", "-c", line}, line));
  return {};
}

void tell_what_setup_left(const Checkout& checkout, const NewEpisode& request) {
  if (std::error_code error; exists(checkout.root / ".gitmodules", error) && checkout.ignore_rules.size() == 1)
    request.tell("the submodules are not checked out; --submodules does that for a new episode");
  if (request.setup.empty()) return;
  const PathSet left = uncommitted_paths(checkout).value_or(PathSet());
  if (left.empty()) return;
  request.tell(
      "the set-up changed files that git does not ignore, which a commit will hold and the diff will not show: " +
      summary_of_paths({left.begin(), left.end()}));
}

// What neither a commit nor the record holds.
Result<PathSet> irreplaceable_paths(const ledger::Ledger& ledger, const Checkout& checkout,
                                    const PathSet& uncommitted) {
  PathSet lost = WARRANT_TRY(paths_from_git(
      checkout, listing_arguments(checkout, {"--others", "--ignored", "--directory", "--no-empty-directory"})));
  // What the set-up made, it can make again.
  const Timestamp start = WARRANT_TRY(broker::live_episode(ledger, checkout.episode)).created;
  const std::vector<std::string> changed = WARRANT_TRY(unfollowed_changes(checkout, start, {}));
  std::erase_if(lost, [&](const std::string& place) {
    const auto next = std::ranges::lower_bound(changed, place);
    return next == changed.end() || !next->starts_with(place);
  });
  for (const std::string& path : uncommitted) {
    if (path.ends_with('/')) lost.insert(path);
  }
  Manifest files = WARRANT_TRY(scan_tree(ledger, checkout)).files;
  std::erase_if(files, [&](const ManifestFile& file) {
    // A changed submodule is listed by its folder.
    std::string_view path = file.path;
    while (!uncommitted.contains(path) && contains(path, "/")) path = path.substr(0, path.rfind('/'));
    return !uncommitted.contains(path);
  });
  const auto ignore = [](const ManifestFile&, std::string_view) { return Status(); };
  for (std::string& path : WARRANT_TRY(fetch_contents(ledger, checkout, files, ignore))) lost.insert(std::move(path));
  return lost;
}

Status check_removable(ledger::Ledger& ledger, const Checkout& checkout, Removal removal) {
  const auto last_look = take_snapshot(ledger, checkout.episode, "remove");
  if (removal == Removal::kEverything) return {};
  if (!last_look) return fail("{}; pass --discard to remove it all the same", last_look.error().message);
  const PathSet uncommitted = WARRANT_TRY(uncommitted_paths(checkout));
  const PathSet lost = WARRANT_TRY(irreplaceable_paths(ledger, checkout, uncommitted));
  if (!lost.empty()) {
    return fail(
        "removing episode {} would lose for good what neither a commit nor the record holds: {}; copy it out "
        "of {}, or pass --discard",
        checkout.episode, join(lost, ", "), checkout.root.native());
  }
  if (uncommitted.empty() || removal == Removal::kRecordedWork) return {};
  return fail(
      "episode {0} has uncommitted changes; keep them with `warrant episode commit {0} -m MESSAGE`, or pass "
      "--force",
      checkout.episode);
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
  const Status ready = set_up(checkout, request);
  auto episode = ready ? register_checkout(ledger, checkout, "new", request.setup) : fail(ready.error());
  if (episode) tell_what_setup_left(Checkout::of(*episode), request);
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

Result<Committed> commit_episode(ledger::Ledger& ledger, std::string_view id, std::string_view message) {
  const broker::Episode episode = WARRANT_TRY(broker::live_episode(ledger, id));
  const Checkout checkout = Checkout::of(episode);
  if (checkout.attached())
    return fail("episode {} is your own checkout, which warrant never changes; commit there with git", id);
  if (trim(message).empty()) return fail("the commit message is empty");
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(ledger, id));
  const Snapshot snapshot = WARRANT_TRY(take_snapshot(ledger, id, "commit"));
  WARRANT_TRY(stage_everything(checkout));
  Committed done{.left_out = WARRANT_TRY(unfollowed_changes(checkout, episode.created, {}))};
  const PathSet unstaged =
      WARRANT_TRY(paths_from_git(checkout, {"diff", "-z", "--name-only", "--ignore-submodules=none"}));
  done.submodules.assign(unstaged.begin(), unstaged.end());
  if (WARRANT_TRY(checkout.git({"diff", "--cached", "--name-only"})).empty()) return done;
  WARRANT_TRY(checkout.git({"commit", "--quiet", "--message", std::string(message)}));
  done.commit = commit_named(checkout.root, "HEAD");

  ledger::Draft draft =
      ledger::Draft::of("episode-commit", {{"message", message}},
                        {{"commit", done.commit}, {"branch", checkout.branch}, {"tree", snapshot.tree.ref()}});
  draft.invocation.episode = id;
  WARRANT_TRY(ledger.append(draft));
  return done;
}

Result<std::optional<std::string>> end_episode(ledger::Ledger& ledger, std::string_view id, Removal removal) {
  const Checkout checkout = Checkout::of(WARRANT_TRY(broker::live_episode(ledger, id)));
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(ledger, id));
  std::optional<std::string> kept_branch;
  if (!checkout.attached()) {
    std::error_code error;
    if (std::filesystem::exists(checkout.root, error)) WARRANT_TRY(check_removable(ledger, checkout, removal));
    if (WARRANT_TRY(delete_worktree(checkout))) kept_branch = checkout.branch;
  }
  WARRANT_TRY(broker::remove_episode(ledger, id));
  forget_cached_tree(ledger, checkout.episode);
  return kept_branch;
}

}  // namespace warrant::tools
