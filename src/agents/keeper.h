// The custody of values: sealing them, reading them, healing them, following the store, and
// putting idle ones away. Call these under the world's mutex.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "agents/world.h"

namespace warrant::agents {

// The `code` of a failure to read a killed value, and of one that breaks an invariant. A value
// that is damaged beyond repair has the name of its Soundness.
inline constexpr std::string_view kDead = "dead";
inline constexpr std::string_view kViolation = "violation";

class Keeper {
 public:
  explicit Keeper(World& world) : world_(world), tree_(world.tree) {}

  // Seals and indexes the value, in place of any earlier one.
  Status hold(NodeId id, std::string_view value, Trust trust);
  // Indexes an agent's name and prompt.
  void index(NodeId id);
  // Takes the agent's value out of the vault, and all its words out of the index.
  void forget(NodeId id);

  // Revives a static value, checks it as its trust demands and heals it if need be. The view lasts
  // until the agent next changes.
  Result<std::string_view> fetch(NodeId id);
  // `fetch`, and the invariants.
  Result<std::string_view> read(NodeId id);
  // Checks the hash and the signature whatever the trust, and heals if need be.
  Status inspect(NodeId id);
  // Checks the constitutions themselves, and then that they admit the subject.
  Status enforce(NodeId id, const Subject& subject);

  // The store is the authority on slots and mutable values. These bring one, or all, up to it.
  Status refresh(NodeId id);
  Status refresh_all();

  // The collector's look at one agent.
  Status age(NodeId id, Timestamp time);
  [[nodiscard]] Path dump_path(NodeId id) const;

 private:
  struct Copy {
    std::string value;
    std::string_view source;
  };

  [[nodiscard]] Signatory signatory(NodeId id, Trust trust) const;
  void drop(NodeId id);
  Status adopt(NodeId id, const std::optional<ledger::StateRow>& row);
  Status adopt_value(NodeId id, std::string_view value);

  Status revive(NodeId id);
  Status heal(NodeId id, Soundness soundness, std::string problem);
  [[nodiscard]] std::optional<Copy> sealed_copy(NodeId id) const;
  Result<std::optional<Copy>> original(NodeId id) const;

  Status dump(NodeId id);
  [[nodiscard]] Result<std::string> load_dump(NodeId id) const;
  void remove_dump(NodeId id) const;

  World& world_;
  Tree& tree_;
};

// Tells a mutable value's declaration from a changed one, whose stored value no longer applies.
std::string declaration_hash(const Node& node);

}  // namespace warrant::agents
