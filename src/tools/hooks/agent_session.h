// One session of a coding agent: the checkouts into which it has been followed, each with its episode.
// These notes lie beside the store, so that the hook before a tool call need not open the record.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/result.h"
#include "ledger/ledger.h"

namespace warrant::tools {

struct FollowedCheckout {
  Path top;
  std::string episode;
  ledger::Index start = 0;  // The episode's last entry when the agent came. What lies before is not its work.
  std::uint64_t kept = 0;   // Bytes of output and of files that its tool calls have added to the record.
};

// The top of the checkout around `path`, and not that of a submodule. Git is not asked, as it takes long to start.
std::optional<Path> checkout_around(const Path& path);

class AgentSession {
 public:
  // `episode` is the operator's choice for the checkout that it covers, or empty.
  AgentSession(ledger::Location state, const JsonObject& input, std::string episode);

  [[nodiscard]] const ledger::Location& state() const { return state_; }
  // Opened on first use.
  Result<std::shared_ptr<ledger::Ledger>> ledger();

  // In the order in which the agent came to them.
  [[nodiscard]] std::vector<FollowedCheckout> checkouts() const;
  [[nodiscard]] std::optional<FollowedCheckout> find(const Path& top) const;
  // Takes the baseline, if the agent is new to the checkout.
  Result<FollowedCheckout> follow(const Path& top);
  // For a session whose start no hook saw: an episode that was there before it, as a whole.
  Result<FollowedCheckout> unfollowed();
  // For a session that outlived its episode.
  void forget(const FollowedCheckout& checkout) const;
  Status save(const FollowedCheckout& checkout) const;

  // What one hook leaves for a later one.
  Status leave_note(std::string_view name, const JsonObject& note) const;
  [[nodiscard]] std::optional<JsonObject> read_note(std::string_view name) const;
  // Those whose name has this first word.
  [[nodiscard]] std::vector<JsonObject> notes(std::string_view kind) const;
  void drop_note(std::string_view name) const;

  // Deletes the notes and caches of sessions that have long been idle. The record stays.
  void sweep_idle_sessions() const;

 private:
  [[nodiscard]] Path note_path(std::string_view name) const;
  Result<std::string> episode_for(const Path& top);

  ledger::Location state_;
  std::string session_;
  std::string chosen_;
  Path agent_folder_;
  Path folder_;  // Of the notes.
  std::shared_ptr<ledger::Ledger> ledger_;
};

}  // namespace warrant::tools
