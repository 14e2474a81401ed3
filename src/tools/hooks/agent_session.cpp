#include "tools/hooks/agent_session.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/digest.h"
#include "base/text.h"
#include "broker/episodes.h"
#include "broker/recovery.h"
#include "ledger/store/store.h"
#include "reports/record/inquiry.h"
#include "tools/checkout/episodes.h"
#include "tools/checkout/snapshot.h"
#include "tools/hooks/tool_event.h"

namespace warrant::tools {
namespace {

constexpr std::string_view kSessionPrefix = "session-";
constexpr std::string_view kCheckoutNote = "checkout";
constexpr std::chrono::days kNotesKept(30);
constexpr std::chrono::days kTreeCachesKept(2);

std::string short_digest(std::string_view text) { return sha256(text).hex().substr(0, 10); }

std::string checkout_note(const Path& top) { return fmt::format("{} {}", kCheckoutNote, top.native()); }

std::optional<JsonObject> note_in(const Path& file) {
  const Result<Json> note = parse_json(read_file(file).value_or(""));
  return note && note->is_object() ? std::optional(note->get_object()) : std::nullopt;
}

FollowedCheckout followed_in(const JsonObject& note) {
  return {string_at(note, "top").value_or(""), std::string(string_at(note, "episode").value_or("")),
          static_cast<ledger::Index>(integer_at(note, "start").value_or(0)),
          static_cast<std::uint64_t>(integer_at(note, "kept").value_or(0))};
}

// Those that cannot be read are left out.
std::vector<Path> entries_in(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    entries.push_back(entry->path());
  return entries;
}

void remove_if_older(const Path& path, std::chrono::days age) {
  std::error_code error;
  const auto written = last_write_time(path, error);
  if (!error && written + age < std::chrono::file_clock::now()) remove_all(path, error);
}

}  // namespace

std::optional<Path> checkout_around(const Path& path) {
  for (Path folder = path; folder.has_relative_path(); folder = folder.parent_path()) {
    std::error_code error;
    const Path marker = folder / ".git";
    if (is_directory(marker, error)) {
      if (exists(marker / "HEAD", error)) return folder;
    } else if (const auto link = read_file(marker); link && link->starts_with("gitdir:")) {
      // Only the repository of a worktree has this file.
      const bool is_worktree = exists(folder / trim(std::string_view(*link).substr(7)) / "commondir", error);
      if (is_worktree || !contains(*link, "/modules/")) return folder;
      return checkout_around(folder.parent_path()).value_or(folder);
    }
  }
  return std::nullopt;
}

AgentSession::AgentSession(ledger::Location state, const JsonObject& input, std::string episode)
    : state_(std::move(state)),
      session_(string_at(input, "session_id").value_or("")),
      chosen_(std::move(episode)),
      agent_folder_(agent_folder(input).value_or("")),
      folder_(state_.folder / "agents" / short_digest(session_ + '\0' + chosen_ + '\0' + state_.url)) {}

Result<std::shared_ptr<ledger::Ledger>> AgentSession::ledger() {
  if (ledger_) return ledger_;
  std::shared_ptr<ledger::Ledger> opened = WARRANT_TRY(ledger::Ledger::open(state_));
  WARRANT_TRY(broker::recover(*opened));
  return ledger_ = std::move(opened);
}

std::vector<FollowedCheckout> AgentSession::checkouts() const {
  std::vector<FollowedCheckout> found;
  for (const JsonObject& note : notes(kCheckoutNote)) found.push_back(followed_in(note));
  std::ranges::sort(found, {}, &FollowedCheckout::start);
  return found;
}

std::optional<FollowedCheckout> AgentSession::find(const Path& top) const {
  const auto note = read_note(checkout_note(top));
  return note ? std::optional(followed_in(*note)) : std::nullopt;
}

// The operator's choice, the newest episode that was attached by hand, or else one of the session's own.
Result<std::string> AgentSession::episode_for(const Path& top) {
  const auto covers = [&](const broker::Episode& episode) { return checkout_around(episode.worktree) == top; };
  if (!chosen_.empty()) {
    const auto chosen = WARRANT_TRY(broker::find_episode(*ledger_, chosen_));
    if (chosen ? covers(*chosen) : checkouts().empty()) return chosen_;
  }
  std::optional<broker::Episode> newest;
  for (broker::Episode& episode : WARRANT_TRY(broker::list_episodes(*ledger_))) {
    if (episode.removed || episode.id.starts_with(kSessionPrefix) || !covers(episode)) continue;
    const bool holds_agent = reports::is_within(agent_folder_.native(), episode.worktree.native());
    if ((holds_agent || episode.worktree == top) && (!newest || episode.created > newest->created))
      newest = std::move(episode);
  }
  if (newest) return newest->id;
  const std::string first = std::string(kSessionPrefix) + short_digest(session_);
  for (int number = 1;; ++number) {
    std::string id = number == 1 ? first : fmt::format("{}-{}", first, number);
    const auto taken = WARRANT_TRY(broker::find_episode(*ledger_, id));
    if (!taken || (!taken->removed && taken->worktree == top)) return id;
  }
}

Result<FollowedCheckout> AgentSession::follow(const Path& top) {
  if (auto known = find(top)) return *std::move(known);
  ledger::Ledger& record = *WARRANT_TRY(ledger());
  // Tool calls may run side by side.
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(record, folder_.filename().native()));
  if (auto known = find(top)) return *std::move(known);
  FollowedCheckout checkout{top, WARRANT_TRY(episode_for(top))};
  if (!WARRANT_TRY(broker::find_episode(record, checkout.episode))) {
    WARRANT_TRY(attach_checkout(record, checkout.episode, top));
  } else if (!checkout.episode.starts_with(kSessionPrefix)) {
    checkout.start = WARRANT_TRY(take_snapshot(record, checkout.episode, "start", WhenUnchanged::kRecord)).entry;
  }
  if (checkout.start == 0)
    checkout.start = WARRANT_TRY(record.list({.episode = checkout.episode, .limit = 1})).at(0).entry.index;
  WARRANT_TRY(save(checkout));
  return checkout;
}

Result<FollowedCheckout> AgentSession::unfollowed() {
  const ledger::Ledger& record = *WARRANT_TRY(ledger());
  if (!chosen_.empty()) return FollowedCheckout{WARRANT_TRY(broker::live_episode(record, chosen_)).worktree, chosen_};
  const auto top = checkout_around(agent_folder_);
  if (!top) return fail("{} is not in a git repository", agent_folder_.native());
  FollowedCheckout checkout{*top, WARRANT_TRY(episode_for(*top))};
  if (WARRANT_TRY(broker::find_episode(record, checkout.episode))) return checkout;
  return fail("no hook saw this session start; see `warrant hook status`");
}

void AgentSession::forget(const FollowedCheckout& checkout) const { drop_note(checkout_note(checkout.top)); }

Status AgentSession::save(const FollowedCheckout& checkout) const {
  return leave_note(checkout_note(checkout.top), {{"top", checkout.top.native()},
                                                  {"episode", checkout.episode},
                                                  {"start", checkout.start},
                                                  {"kept", checkout.kept}});
}

Path AgentSession::note_path(std::string_view name) const {
  return folder_ / fmt::format("{}-{}.json", name.substr(0, name.find(' ')), short_digest(name));
}

Status AgentSession::leave_note(std::string_view name, const JsonObject& note) const {
  if (std::error_code error; !exists(folder_, error)) {
    WARRANT_TRY(ledger::make_private_folder(state_.folder));
    WARRANT_TRY(ledger::make_private_folder(folder_));
  }
  return write_file(note_path(name), to_json(note), 0600);
}

std::optional<JsonObject> AgentSession::read_note(std::string_view name) const { return note_in(note_path(name)); }

std::vector<JsonObject> AgentSession::notes(std::string_view kind) const {
  std::vector<JsonObject> found;
  for (const Path& file : entries_in(folder_)) {
    if (!file.filename().native().starts_with(kind)) continue;
    if (auto note = note_in(file)) found.push_back(*std::move(note));
  }
  return found;
}

void AgentSession::drop_note(std::string_view name) const {
  std::error_code ignored;
  remove(note_path(name), ignored);
}

void AgentSession::sweep_idle_sessions() const {
  for (const Path& other : entries_in(folder_.parent_path())) {
    if (other != folder_) remove_if_older(other, kNotesKept);
  }
  for (const Path& cache : entries_in(state_.folder / "trees")) {
    if (cache.filename().native().starts_with(kSessionPrefix)) remove_if_older(cache, kTreeCachesKept);
  }
}

}  // namespace warrant::tools
