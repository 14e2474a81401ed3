// One run of a tool's handler, from its charge to its entry.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "broker/broker.h"
#include "broker/call/access.h"
#include "broker/call/journal.h"
#include "broker/tool.h"
#include "ledger/store/lock.h"

namespace warrant::broker {

// Commits the entry of a call whose handler did not run.
Result<Reply> turn_away(ledger::Ledger& ledger, const Journal& journal, Ending ending, JsonObject result);

// The result of a call whose planned effect has its `denial` set.
JsonObject denial_of(const ledger::Effect& effect);

// Adds to a recorded result what names its entry.
Reply reply_for(const ledger::Entry& entry, const Digest& output, std::string invocation_id, Ending ending,
                JsonObject result);

class Performance final : public Call {
 public:
  // `grant` is the one to charge, if any. A tool that works in an episode runs under its lock.
  Performance(ledger::Ledger& ledger, const Caller& caller, const Tool& tool, const JsonObject& arguments,
              const Grant* grant, Journal journal);

  // Gives nothing if another call changed a state row first, and this one left no trace.
  Result<std::optional<Reply>> run();

  [[nodiscard]] const Caller& caller() const override { return caller_; }
  [[nodiscard]] const JsonObject& arguments() const override { return arguments_; }
  [[nodiscard]] const ledger::Ledger& ledger() const override { return ledger_; }
  void note(std::string_view name, Json value) override { journal_.invocation.facts[name] = std::move(value); }
  void attach(std::string name, ledger::Object object) override;
  void record(ledger::Effect effect) override { journal_.inner.push_back(std::move(effect)); }
  Result<ledger::Effect> spend(std::string_view effect) override;
  Status announce() override { return commit_step(nullptr, nullptr); }
  void put(ledger::StateWrite write) override { writes_.push_back(std::move(write)); }
  void after_commit(std::function<void(const ledger::Entry&)> action) override {
    actions_.push_back(std::move(action));
  }

 private:
  Result<JsonObject> handle();
  void conclude(Result<JsonObject> outcome);
  void deny();
  Status commit_step(const Grant* inner_grant, ledger::Effect* inner_effect);
  Status write_entry(ledger::Transaction& transaction, bool again);
  Status commit_entry();

  ledger::Ledger& ledger_;
  const Caller& caller_;
  const Tool& tool_;
  const JsonObject& arguments_;
  const Grant* grant_;
  Journal journal_;
  std::vector<ledger::StateWrite> writes_;
  std::vector<std::function<void(const ledger::Entry&)>> actions_;

  ledger::Lock own_lock_;  // For the intent of a call outside any episode.
  std::optional<Intent> intent_;
  bool charged_ = false;
  std::optional<Error> unannounced_;  // Why the first announcement failed.

  Ending ending_ = Ending::kOk;
  JsonObject result_;
  Journal::Written written_;
};

// The name of the lock under which an episode's calls take turns.
std::string episode_lock_name(std::string_view episode);

}  // namespace warrant::broker
