// Everything that one running program holds in memory. Use it only under its mutex.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agents/options.h"
#include "agents/protection/constitution.h"
#include "agents/protection/vault.h"
#include "agents/state_reads.h"
#include "agents/tree/keywords.h"
#include "agents/tree/tree.h"
#include "lang/tardy/program.h"

namespace warrant::agents {

// The spaces of the store. A key is the program's id and the agent's path, a line each.
inline constexpr std::string_view kSlotSpace = "slot";
inline constexpr std::string_view kValueSpace = "value";
// One row for each program, which changes whenever one of its rows in the two above does.
inline constexpr std::string_view kChangeSpace = "agent-changes";
inline constexpr std::int64_t kRowFormat = 1;

struct Message {
  NodeId from = kNoNode;    // none for a client that speaks for itself
  NodeId origin = kNoNode;  // the agent whose value the payload is, or else the sender
  Type payload_type = Type::kStr;
  std::string payload;
  Digest hash;
  Timestamp sent_at{};
};

// Something that healing did, on its way to the record.
struct Repair {
  NodeId node;
  std::string_view action;
  std::string problem;
  std::string_view source;  // of the sound copy, or what the knowledge says now
};

struct World {
  World(lang::tardy::Program compiled, Options given);

  const lang::tardy::Program program;
  const Options options;
  const std::string version;
  const Timestamp started;

  std::mutex mutex;
  Tree tree;
  Keywords keywords;
  Vault vault;

  // What nodes point to.
  std::deque<Scope> scopes;
  std::deque<Vm> vms;
  std::deque<lang::tardy::Semantics> semantics;
  std::deque<lang::tardy::Binding> implied_bindings;
  std::deque<std::string> implied_names;
  std::map<const std::vector<lang::tardy::Rule>*, Constitution> constitutions;

  std::map<NodeId, std::vector<Message>> opening_messages;  // that the program itself sends
  std::multimap<NodeId, NodeId> tasks;                      // from each member to its `coordinate`

  std::size_t load_failures = 0;
  std::uint64_t changes_seen = 0;
  std::vector<Repair> repairs;
  StateReads* reads = nullptr;  // of the request that holds the mutex

  [[nodiscard]] std::string key(NodeId id) const { return options.program_id + '\n' + tree.path(id); }
  Result<std::optional<ledger::StateRow>> row(std::string_view space, std::string_view key) const;
  Result<std::vector<ledger::StateRow>> rows(std::string_view space, std::string_view prefix) const;

  // The constitutions that govern a value: its parent's, and its own `ensures`.
  void for_each_law(const Node& node, const std::function<void(Constitution&)>& visit);
  // Whether a value has to pass the pipeline, by `grounded_in` or by an invariant.
  bool needs_grounding(const Node& node);
  [[nodiscard]] Question question(const Node& node, std::string_view claim) const;

  // Error agents follow the declared ones. Those of loading stay, and the rest take turns.
  [[nodiscard]] NodeId first_error() const { return tree[kRoot].end; }
  std::string next_error_name();
  void spawn_error(Fault fault);
  // The error agents that have made room for newer ones, oldest first.
  std::deque<std::pair<std::string, Tombstone>> departed;

 private:
  std::uint64_t error_names_ = 0;
  std::deque<NodeId> passing_errors_;
};

// Fails for content that this release did not write.
Result<JsonObject> parse_row(const ledger::StateRow& row);

// What an agent keeps of a verdict: {status, reason, strength, confidence, detail, evidence}.
JsonObject verdict_summary(const claims::Verdict& verdict);

// "contradiction: The price is 310 USD, not 130 USD."
std::string objection(const claims::Verdict& verdict);

}  // namespace warrant::agents
