// Drawing every consequence of a graph at load, and finding where it contradicts itself.
#pragma once

#include <cstdint>
#include <span>

#include "base/result.h"
#include "knowledge/graph/array.h"
#include "knowledge/graph/graph.h"
#include "knowledge/reasoner/engine.h"
#include "knowledge/reasoner/rule.h"

namespace warrant::knowledge {

// What reasoning found besides the derived facts.
struct Findings {
  struct Doubt {
    FactId fact;
    std::uint32_t conflict;
  };

  Array<TermId> walked;  // Transitive relations whose closure is not stored. Sorted.
  Array<TermId> stored;  // Those whose closure is.
  Array<std::uint32_t> conflict_rules;
  Array<std::uint32_t> conflict_starts{1, 0};
  Array<FactId> conflict_premises;
  Array<Doubt> doubts;  // The stated facts that lead to a conflict. Sorted.

  void each_array(auto&& visit) { visit(walked, stored, conflict_rules, conflict_starts, conflict_premises, doubts); }
};

// The limits, plus an allowance for each stated fact.
ReasoningBudget reasoning_budget(std::size_t stated_facts);

// An axiom says what words mean. In a conflict it is taken as right, and the other facts are not.
bool is_axiom(const Terms& terms, const Triple& triple);

// Adds the derived facts to an indexed graph and indexes it again. A fact that can be derived
// without a doubted fact is, so that following its premises tells whether it is contested.
Result<Findings> reason(Graph& graph, const RuleSet& rules, const ReasoningBudget& budget);

}  // namespace warrant::knowledge
