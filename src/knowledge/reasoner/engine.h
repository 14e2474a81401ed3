// Runs rules over an overlay, semi-naively: each rule is joined once in full, and after that only
// against each new fact.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <unordered_set>
#include <vector>

#include "base/limit.h"
#include "base/result.h"
#include "knowledge/reasoner/overlay.h"
#include "knowledge/reasoner/rule.h"

namespace warrant::knowledge {

struct ReasoningBudget {
  Limit derived;
  Limit steps;
};

VocabularyUse vocabulary_in(const Graph& graph);

class Engine {
 public:
  // Gets a rule and the facts that match its premises, and returns whether to go on.
  using Match = std::function<bool(std::uint32_t rule, std::span<const FactId> premises)>;

  Engine(Overlay& facts, const RuleSet& rules, VocabularyUse in_use, ReasoningBudget budget)
      : facts_(facts), rules_(rules), in_use_(in_use), budget_(budget) {}

  void store_closure_of(TermId relation) { stored_.insert(relation); }
  [[nodiscard]] bool stores_closure_of(TermId relation) const { return stored_.contains(relation); }

  void suppose(const Triple& triple);
  // Both end at a fixed point. The second draws only on facts added since either last ran.
  void derive_all();
  void derive_from_new();

  void each_contradiction(const Match& match);
  void each_contradiction_with(FactId fact, const Match& match);
  // Every way in which one rule gives this fact.
  void each_derivation_of(FactId fact, const Match& match);

  // Fails once the budget has run out. From then on the calls above do nothing.
  [[nodiscard]] const Status& status() const { return status_; }

 private:
  [[nodiscard]] bool can_fire(std::uint32_t rule) const;
  void begin(std::uint32_t rule, const JoinPlan& plan, const Match& match);
  bool join(std::size_t depth);
  bool try_fact(std::size_t depth, FactId id, const Triple& triple);
  bool run_triggers(FactId fact, bool with_head, const Match& match);
  bool conclude(std::uint32_t rule, std::span<const FactId> premises);
  void add(const Triple& triple, std::uint32_t rule, std::span<const FactId> premises);
  bool bind(const Atom& atom, const Triple& triple);
  [[nodiscard]] bool passes(const Test& test) const;
  [[nodiscard]] TermId resolve(Operand operand) const;
  [[nodiscard]] Triple resolve(const Atom& atom) const;
  bool within(const Limit& limit, std::uint64_t amount);

  Overlay& facts_;
  const RuleSet& rules_;
  VocabularyUse in_use_;
  ReasoningBudget budget_;
  std::unordered_set<TermId> stored_;
  std::uint32_t processed_ = 0;  // Added facts whose consequences have been drawn.
  std::uint64_t steps_ = 0;
  Status status_;
  const Match conclude_ = [this](auto rule, auto premises) { return conclude(rule, premises); };

  // The join under way.
  std::uint32_t rule_ = 0;
  const JoinPlan* plan_ = nullptr;
  const Match* match_ = nullptr;
  std::vector<TermId> bindings_;
  std::vector<std::uint32_t> trail_;  // The variables bound so far, in order.
  std::vector<FactId> premises_;
};

}  // namespace warrant::knowledge
