// Builds the agent tree from a checked program. A statement that fails leaves an error agent and
// nothing else; inside a fork or a spawn, it takes the whole of that with it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "agents/keeper.h"
#include "agents/world.h"

namespace warrant::agents {

// What a VM's host signs.
std::string vm_statement(std::string_view vm_id, std::string_view public_key);

class Loader {
 public:
  explicit Loader(World& world) : world_(world), tree_(world.tree), keeper_(world) {}

  Status load();

 private:
  using Agent = lang::tardy::Agent;
  using Binding = lang::tardy::Binding;

  // What an importer demands of a module.
  struct Import {
    Trust ceiling;
    const lang::tardy::Semantics* semantics;
    NodeId first;
  };

  // Where a body is being loaded, and on what terms.
  struct Frame {
    NodeId parent = kRoot;
    const Agent* declaration = nullptr;
    std::vector<Constitution*> imposed;  // on every value below
    std::optional<Import> import;
    bool all_or_nothing = false;
    std::size_t depth = 0;
  };

  // A `send` or the posting of a task, which waits until every name that it may use exists.
  struct Errand {
    NodeId from;
    const lang::tardy::Send* send;
    NodeId task;
  };

  // Structure: loader.cpp.
  Status body(const Frame& frame);
  Status statement(const Frame& frame, const lang::tardy::Statement& statement);
  void note_failure(NodeId parent, std::string_view name, const Error& error);
  Result<NodeId> add(const Frame& frame, Node node, Trust trust);
  Status agent(const Frame& frame, std::string_view name, const Agent& declaration, Trust trust,
               Constitution* ensures = nullptr);
  Status furnish(Scope& scope, const Frame& frame);
  Status spawn(const Frame& frame, const Binding& binding);
  Status fork(const Frame& frame, const lang::tardy::Fork& fork);
  Status check_exports(const Frame& frame, const lang::tardy::File& module);
  bool declares(const Agent& declaration, std::string_view name);
  Result<Constitution*> constitution(const std::vector<lang::tardy::Rule>& rules);
  void roll_back(NodeId mark);

  // Values and messages: values.cpp.
  Status value(const Frame& frame, const Binding& binding);
  Status implied_slot(const Frame& frame, const lang::tardy::Coordinate& task);
  Result<std::string> evaluate(const Frame& frame, const Binding& binding);
  Result<std::string> execute(const Frame& frame, const std::string& command) const;
  [[nodiscard]] std::string query(const Frame& frame, const std::string& text) const;
  Status ground(const Frame& frame, NodeId id, std::string_view text);
  Status run_errand(const Errand& errand);
  Status deliver(NodeId from, const lang::tardy::Send& send);
  Status post_task(NodeId slot);
  Status check_delivery(NodeId to, const Message& message);
  Result<NodeId> lookup(NodeId scope, std::string_view name) const;

  [[nodiscard]] Failure located(std::string_view operation, std::string_view where, const Error& error) const;

  World& world_;
  Tree& tree_;
  Keeper keeper_;
  // Both count what was rolled back too, since a few spawns can describe any amount of work.
  std::uint64_t steps_ = 0;
  std::uint64_t value_bytes_ = 0;
  std::unordered_map<const Agent*, std::unordered_set<std::string_view>> declared_names_;
  std::vector<Errand> errands_;
  std::vector<Fault> faults_;
  std::unordered_map<NodeId, std::size_t> implied_slots_;  // by parent
  // The parent under which each spawned declaration was itself loaded.
  std::unordered_map<const Agent*, NodeId> homes_;
};

}  // namespace warrant::agents
