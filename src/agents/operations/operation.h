// One client's request while it runs: what it may do, and what it will commit. It holds the world's
// mutex, except while a claim is being judged.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "agents/client.h"
#include "agents/keeper.h"
#include "agents/world.h"

namespace warrant::agents {

// The `code` of a failure that is the client's answer, and not a fault of ours or of the store.
inline constexpr std::string_view kRefused = "refused";

template <typename... Args>
[[nodiscard]] Failure refuse(fmt::format_string<Args...> format, Args&&... args) {
  return fail_with(kRefused, format, std::forward<Args>(args)...);
}

class Operation {
 public:
  Operation(World& of, const Client& by, const JsonObject& arguments);
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation() {
    if (lock_.owns_lock()) world.reads = nullptr;
  }

  World& world;
  Tree& tree;
  Keeper keeper;
  const Client& client;

  [[nodiscard]] const JsonObject& arguments() const { return arguments_; }
  [[nodiscard]] std::string_view text(std::string_view name) const;

  // Finds an agent that the client may see, and brings it up to the store. With the argument
  // `scope`, the name is sought from that agent up the scope chain.
  Result<NodeId> find(std::string_view name);
  // The agent named by the argument `scope`, or else the root.
  Result<NodeId> scope();
  Status refresh(NodeId id);
  // A client that acts only inside nested VMs sees nothing outside them.
  [[nodiscard]] bool may_see(NodeId id) const;
  [[nodiscard]] bool may_act_as(NodeId id) const;
  Status act_as(NodeId id) const;

  // Other requests run meanwhile, so views of values do not survive these three.
  Result<claims::Verdict> judge(const Question& question);
  // Asks the knowledge about a value again if it has changed since.
  Status reground(NodeId id);
  // The full read: healed, regrounded and within its constitution. Nothing for an empty slot.
  Result<std::optional<std::string>> read(NodeId id);

  // Stores content of this request's entry, so that erasing the entry erases it.
  void put(std::string_view space, std::string key, JsonObject content, std::optional<std::uint64_t> expected = {});
  void put(ledger::StateWrite write) { writes_.push_back(std::move(write)); }
  // Replaces the stored row of a slot or value, if it is still the one that the node reflects.
  void store(NodeId id, JsonObject content);
  // Runs under the mutex once the entry is durable.
  void then(std::function<void(World&, ledger::Index)> action) { actions_.push_back(std::move(action)); }

  // Leaves an error agent behind, which the reply names.
  void blame(NodeId id, std::string_view operation, std::string_view message);
  Failure fail_on(NodeId id, std::string_view operation, std::string_view message);

  // For work on many agents that treats each by itself, and would never end on a busy store otherwise.
  void accept_mixed_reads() { reads_.clear(); }
  // Fails with kOvertaken if the result rests on a mix of the state before and after another's commit.
  Result<Outcome> finish(Result<JsonObject> result);

 private:
  Result<NodeId> find_anywhere(std::string_view name) const;
  Status forget_erased(Fault& fault) const;
  Failure failed_read(NodeId id, const Error& error);
  void collect_repairs();
  void report_repairs();

  std::unique_lock<std::mutex> lock_;
  const JsonObject& arguments_;
  std::optional<std::vector<NodeId>> roles_;
  std::vector<ledger::StateWrite> writes_;
  std::vector<std::function<void(World&, ledger::Index)>> actions_;
  std::optional<Fault> fault_;
  StateReads reads_;
  std::vector<Repair> repairs_;
  JsonObject remarks_;  // for the reply, whether or not it is a refusal
};

}  // namespace warrant::agents
