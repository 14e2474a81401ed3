#include "broker/episodes.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "broker/call/access.h"
#include "broker/call/journal.h"
#include "broker/call/performance.h"
#include "broker/limits.h"
#include "ledger/proof/encoding.h"
#include "ledger/store/store.h"

namespace warrant::broker {
namespace {

bool is_episode_id(std::string_view id) {
  return !id.empty() && id.size() <= 64 && id.front() != '-' &&
         std::ranges::all_of(id, [](char c) { return is_lower(c) || is_digit(c) || c == '-'; });
}

JsonObject episode_json(const Episode& episode) {
  return {{"episode", episode.id},
          {"worktree", episode.worktree.string()},
          {"details", episode.details},
          {"created", format_timestamp(episode.created)},
          {"removed", episode.removed}};
}

Result<Episode> episode_in(const ledger::StateRow& row) {
  const JsonObject saved = WARRANT_TRY(ledger::parse_stored_json(row.value));
  const JsonObject* details = object_at(saved, "details");
  return Episode{.id = row.key,
                 .worktree = string_at(saved, "worktree").value_or(""),
                 .details = details != nullptr ? *details : JsonObject(),
                 .created = parse_timestamp(string_at(saved, "created").value_or("")).value_or(Timestamp()),
                 .removed = bool_at(saved, "removed").value_or(false)};
}

// An episode's row has version 1 while it lives.
Status commit_episode(ledger::Ledger& ledger, const Episode& episode) {
  const JsonObject saved = episode_json(episode);
  ledger::Draft draft = ledger::Draft::of(episode.removed ? "episode-remove" : "episode-add", saved, {{"ok", true}});
  draft.invocation.episode = episode.id;
  return ledger.transact([&](ledger::Transaction& transaction) -> Status {
    WARRANT_TRY(transaction.append(draft));
    ledger::StateWrite write{std::string(kEpisodeSpace), episode.id, to_json(saved), episode.removed ? 1 : 0};
    if (WARRANT_TRY(transaction.put(std::move(write)))) return {};
    return fail("the episode \"{}\" has just been {} by another process", episode.id,
                episode.removed ? "removed" : "made");
  });
}

}  // namespace

Status check_new_episode_id(const ledger::Ledger& ledger, std::string_view id) {
  if (!is_episode_id(id)) {
    return fail(
        "\"{}\" cannot name an episode; use 1 to 64 lower-case letters, digits and hyphens, and no hyphen first", id);
  }
  const auto earlier = WARRANT_TRY(find_episode(ledger, id));
  if (!earlier) return {};
  return fail("the episode \"{}\" {}; choose another id", id,
              earlier->removed ? "was removed, but its record stays under that id" : "already exists");
}

Result<Episode> add_episode(ledger::Ledger& ledger, Episode episode) {
  WARRANT_TRY(check_new_episode_id(ledger, episode.id));
  if (!is_valid_utf8(episode.worktree.native())) return fail("the path of an episode's worktree must be UTF-8");
  episode.created = now();
  episode.removed = false;
  WARRANT_TRY(commit_episode(ledger, episode));
  return episode;
}

Status remove_episode(ledger::Ledger& ledger, std::string_view id) {
  Episode episode = WARRANT_TRY(live_episode(ledger, id));
  episode.removed = true;
  return commit_episode(ledger, episode);
}

Result<std::optional<Episode>> find_episode(const ledger::Ledger& ledger, std::string_view id) {
  const auto row = is_episode_id(id) ? WARRANT_TRY(ledger.get(kEpisodeSpace, id)) : std::nullopt;
  if (!row) return std::optional<Episode>();
  return std::optional(WARRANT_TRY(episode_in(*row)));
}

Result<std::vector<Episode>> list_episodes(const ledger::Ledger& ledger) {
  std::vector<Episode> episodes;
  for (const ledger::StateRow& row : WARRANT_TRY(ledger.rows(kEpisodeSpace)))
    episodes.push_back(WARRANT_TRY(episode_in(row)));
  return episodes;
}

Result<Episode> live_episode(const ledger::Ledger& ledger, std::string_view id) {
  auto episode = WARRANT_TRY(find_episode(ledger, id));
  if (!episode) {
    return fail("unknown episode \"{}\"; `warrant episode list` shows them, and `warrant episode new` makes one", id);
  }
  if (episode->removed) return fail("the episode \"{}\" has been removed", id);
  return *std::move(episode);
}

Result<ledger::Lock> lock_episode(ledger::Ledger& ledger, std::string_view id) {
  const std::string name = episode_lock_name(id);
  ledger::Lock lock = WARRANT_TRY(ledger.store().lock(name, std::chrono::seconds(kEpisodeWait.value)));
  if (!lock.held()) return kEpisodeWait.refuse();
  // What a dead process may have done to the worktree goes on the log before anything that follows it.
  if (!lock.nested()) WARRANT_TRY(recover_under(ledger, name));
  return lock;
}

}  // namespace warrant::broker
