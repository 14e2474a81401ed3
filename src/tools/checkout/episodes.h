// An episode's life: it gets a worktree of its own or adopts a checkout, its work is committed, and it is removed.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/result.h"
#include "broker/episodes.h"
#include "ledger/ledger.h"

namespace warrant::tools {

struct NewEpisode {
  std::string id;
  Path repository;
  Path workspace_root;  // Empty for worktrees/ in the state folder.
  std::string from = "HEAD";
  // What comes before the first snapshot, with the operator's own rights: checking out submodules, and then these
  // lines of shell. If one fails, no episode is made.
  bool submodules = false;
  std::vector<std::string> setup{};
  std::function<void(std::string_view)> tell = [](std::string_view) {};  // Gets what the operator should know.
};

// Makes a git worktree on the branch warrant/ID. Both this and the next take the first snapshot.
Result<broker::Episode> create_episode(ledger::Ledger& ledger, const NewEpisode& request);
// `folder` is a checkout or a folder inside one. Nothing in it or in its repository is changed, now or later.
Result<broker::Episode> attach_checkout(ledger::Ledger& ledger, std::string_view id, const Path& folder);

struct Committed {
  std::string commit;                   // Empty if there was nothing to commit.
  std::vector<std::string> left_out;    // Ignored files that have been written since the start.
  std::vector<std::string> submodules;  // With changes, which only a commit of their own can hold.
};
// Commits all changes to the episode's branch.
Result<Committed> commit_episode(ledger::Ledger& ledger, std::string_view id, std::string_view message);

// How much may go with the worktree.
enum class Removal : std::uint8_t { kCommittedWork, kRecordedWork, kEverything };
// Ends the episode and deletes the worktree that was made for it. Gives its branch, which stays if it has commits.
Result<std::optional<std::string>> end_episode(ledger::Ledger& ledger, std::string_view id, Removal removal);

}  // namespace warrant::tools
