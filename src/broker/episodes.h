// The register of episodes. Making and removing the worktree itself is the caller's job.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/result.h"
#include "ledger/ledger.h"
#include "ledger/store/lock.h"

namespace warrant::broker {

struct Episode {
  std::string id;
  Path worktree;
  JsonObject details;   // The repository, the branch, the base commit and the like.
  Timestamp created{};  // Set by `add_episode`.
  bool removed = false;
};

// Whether `id` is well formed and has never been used. An id is not used twice, because the
// record and the spend of a removed episode stay.
Status check_new_episode_id(const ledger::Ledger& ledger, std::string_view id);

// These commit an entry of the episode: "episode-add" and "episode-remove".
Result<Episode> add_episode(ledger::Ledger& ledger, Episode episode);
Status remove_episode(ledger::Ledger& ledger, std::string_view id);

// These also give removed episodes.
Result<std::optional<Episode>> find_episode(const ledger::Ledger& ledger, std::string_view id);
Result<std::vector<Episode>> list_episodes(const ledger::Ledger& ledger);

// An episode that has not been removed, or an error that says what to do.
Result<Episode> live_episode(const ledger::Ledger& ledger, std::string_view id);

// Waits for the episode's running call, in any process, and keeps others out while it is held.
// The thread that holds it may still call the broker.
Result<ledger::Lock> lock_episode(ledger::Ledger& ledger, std::string_view id);

}  // namespace warrant::broker
