// One agent, and what it shares with its siblings. A node is small, since there may be millions;
// whatever only a few of them need is in a dossier.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "agents/protection/constitution.h"
#include "agents/protection/vault.h"
#include "base/clock.h"
#include "base/json.h"
#include "ledger/record.h"

namespace warrant::agents {

enum class NodeId : std::uint32_t {};
inline constexpr NodeId kRoot{0};
inline constexpr NodeId kNoNode{0xFFFFFFFF};

constexpr std::uint32_t index_of(NodeId id) { return static_cast<std::uint32_t>(id); }
constexpr NodeId following(NodeId id) { return NodeId{index_of(id) + 1}; }

enum class State : std::uint8_t { kLive, kStatic, kTemp, kDead };
std::string_view name_of(State state);

struct Vm {
  NodeId node = kRoot;
  const Vm* host = nullptr;
  SigningKey key;
  std::string certificate;  // the host's signature on `key`
};

// What an agent of type `agent` gives to its children.
struct Scope {
  NodeId node = kRoot;
  Trust trust = Trust::kImmutable;
  const lang::tardy::Agent* declaration = nullptr;
  const lang::tardy::Semantics* semantics = nullptr;
  const Vm* vm = nullptr;
  std::vector<Constitution*> laws;  // its own, and those of whoever forked it
  Timestamp next_sweep{};
};

// The last word of the knowledge on a value.
struct Grounding {
  std::string knowledge;  // the version that was asked; empty if it has to be asked again
  bool supported = true;
  JsonObject verdict;
  Timestamp asked_at{};
};

struct Tombstone {
  Digest birth_hash;
  Digest final_hash;
  Timestamp died_at;
  std::string cause;

  [[nodiscard]] JsonObject json() const;
};

// A failed operation, as its error agent holds it.
struct Fault {
  std::string name;
  std::string operation;  // such as "mutate_failed"
  std::string message;
  std::string agent;  // the path of the one concerned, which may never have come to be
  NodeId parent = kRoot;
  Timestamp at{};
  std::optional<ledger::Index> entry;  // none if it arose while loading
  std::deque<std::pair<ledger::Index, JsonObject>> turns;
};

struct Dossier {
  // The stored row that the node reflects, and that row's content but for the value.
  std::uint64_t version = 0;
  ledger::Index entry = 0;
  bool erased = false;
  JsonObject stored;

  std::optional<std::string> initial;  // of a mutable value that has been overwritten
  std::vector<std::uint64_t> words;    // that a stored value has added to the index
  std::optional<Grounding> grounding;
  std::optional<Tombstone> tombstone;
  std::uint32_t repairs = 0;
  std::vector<NodeId> members;  // of a `coordinate`
  std::unique_ptr<Fault> fault;
};

struct Node {
  std::string_view name;
  NodeId parent = kNoNode;
  // The program's agents are numbered depth first, so those below this one end here.
  NodeId end = kNoNode;
  NodeId namesake = kNoNode;  // the previous agent with the same name
  Type type = Type::kAgent;
  State state = State::kLive;
  bool touched = false;  // since the collector last looked
  Timestamp idle_since{};
  const lang::tardy::Binding* binding = nullptr;  // null unless it is a value
  Scope* scope = nullptr;                         // its own, or else its parent's
  Sealed value;
  std::unique_ptr<Dossier> dossier;

  [[nodiscard]] bool is_slot() const { return binding != nullptr && binding->is_slot(); }
  [[nodiscard]] bool is_pending() const { return is_slot() && value.empty(); }
  [[nodiscard]] bool is_mutable() const { return binding != nullptr && declared_trust() == Trust::kMutable; }
  [[nodiscard]] const lang::tardy::Coordinate* coordination() const;
  // What it has, or for an empty slot what it will have.
  [[nodiscard]] Trust declared_trust() const;
  [[nodiscard]] Trust trust() const;
  // The question of a slot.
  [[nodiscard]] std::string prompt() const;
  [[nodiscard]] const Grounding* grounding() const;
  [[nodiscard]] bool is_contested() const { return grounding() != nullptr && !grounding()->supported; }

  Dossier& open_dossier();
};

}  // namespace warrant::agents
