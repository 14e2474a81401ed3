#include "knowledge/reasoner/reasoner.h"

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "knowledge/limits.h"

namespace warrant::knowledge {
namespace {

bool is_hierarchy(TermId relation) {
  return relation == "rdfs:subClassOf"_term || relation == "rdfs:subPropertyOf"_term;
}

// Peels off the things that nothing points to. Only a cycle leaves edges behind.
bool has_cycle(const Overlay& facts, TermId relation) {
  boost::unordered_flat_map<TermId, std::uint32_t> incoming;
  std::size_t edges = 0;
  facts.each({kAny, relation, kAny}, [&](FactId, const Triple& edge) {
    incoming.try_emplace(edge.subject, 0);
    ++incoming[edge.object];
    return ++edges != 0;
  });
  std::vector<TermId> free;
  for (const auto& [thing, count] : incoming) {
    if (count == 0) free.push_back(thing);
  }
  while (!free.empty()) {
    const TermId thing = free.back();
    free.pop_back();
    facts.each({thing, relation, kAny}, [&](FactId, const Triple& edge) {
      if (--incoming[edge.object] == 0) free.push_back(edge.object);
      return --edges != 0;
    });
  }
  return edges != 0;
}

// One run of the rules to their fixed point.
class Closure {
 public:
  Closure(const Graph& graph, const RuleSet& rules, const ReasoningBudget& budget)
      : facts(graph), engine(facts, rules, vocabulary_in(graph), budget), rules_(rules) {}

  Status complete() {
    for (bool again = true; again && engine.status();) {
      engine.derive_all();
      again = false;
      for (const TermId relation : transitive_relations()) {
        if (engine.stores_closure_of(relation) || !closure_is_needed(relation)) continue;
        engine.store_closure_of(relation);
        again = true;
      }
    }
    return engine.status();
  }

  [[nodiscard]] std::set<TermId> transitive_relations() const {
    std::set<TermId> relations = {"rdfs:subClassOf"_term, "rdfs:subPropertyOf"_term};
    facts.each({kAny, "rdf:type"_term, "owl:TransitiveProperty"_term}, [&](FactId, const Triple& axiom) {
      relations.insert(axiom.subject);
      return true;
    });
    std::erase_if(relations, [&](TermId relation) { return !facts.has({kAny, relation, kAny}); });
    return relations;
  }

  Overlay facts;
  Engine engine;

 private:
  [[nodiscard]] bool is_a(TermId term, TermId kind) const { return facts.has({term, "rdf:type"_term, kind}); }

  // Whether some rule would conclude more from the closure than from the single steps. Domains,
  // ranges, inverses, symmetry and transitive super-properties do not.
  [[nodiscard]] bool closure_is_needed(TermId relation) const {
    const auto is_object_of = [&](TermId predicate) { return facts.has({kAny, predicate, relation}); };
    const auto is_used = [&](TermId predicate) { return facts.has({kAny, predicate, kAny}); };
    const bool feeds_intransitive =
        !facts.each({relation, "rdfs:subPropertyOf"_term, kAny},
                    [&](FactId, const Triple& axiom) { return is_a(axiom.object, "owl:TransitiveProperty"_term); });
    if (feeds_intransitive || is_in_operator_rule(relation) || is_a(relation, "owl:FunctionalProperty"_term) ||
        is_a(relation, "owl:InverseFunctionalProperty"_term) ||
        facts.has({relation, "owl:propertyDisjointWith"_term, kAny}) || is_object_of("owl:propertyDisjointWith"_term) ||
        is_object_of("owl:onProperty"_term) || is_object_of("owl:assertionProperty"_term) ||
        is_object_of("rdf:first"_term)) {
      return true;
    }
    if (is_hierarchy(relation)) return is_used("owl:onProperty"_term) || has_cycle(facts, relation);
    if (facts.graph().terms.is_vocabulary(relation)) return true;
    const bool forbids_cycles =
        is_a(relation, "owl:AsymmetricProperty"_term) || is_a(relation, "owl:IrreflexiveProperty"_term);
    return forbids_cycles && has_cycle(facts, relation);
  }

  [[nodiscard]] bool is_in_operator_rule(TermId relation) const {
    const auto uses_it = [&](const Atom& atom) { return atom[1].term() == relation; };
    for (std::uint32_t rule = 0; rule < rules_.size(); ++rule) {
      if (rules_[rule].from_operator && std::ranges::any_of(rules_[rule].body, uses_it)) return true;
    }
    return false;
  }

  const RuleSet& rules_;
};

// By triples, because derived facts get other ids in the second run.
struct Clash {
  std::uint32_t rule;
  std::vector<Triple> premises;
};

struct Disputes {
  std::vector<Clash> clashes;
  boost::unordered_flat_map<FactId, std::uint32_t> doubted;  // With the clash that each leads to.
};

// Doubt spreads back along every derivation, not just the first found, so that the order of the
// facts cannot decide which are contested.
Result<Disputes> find_disputes(Closure& closure) {
  const Overlay& facts = closure.facts;
  Disputes disputes;
  std::vector<FactId> unexplored;
  const auto doubt = [&](std::span<const FactId> premises, std::uint32_t clash, bool with_axioms) {
    const std::size_t before = unexplored.size();
    for (const FactId id : premises) {
      if (!with_axioms && is_axiom(facts.graph().terms, facts.triple(id))) continue;
      if (disputes.doubted.emplace(id, clash).second) unexplored.push_back(id);
    }
    return unexplored.size() > before;
  };
  closure.engine.each_contradiction([&](std::uint32_t rule, std::span<const FactId> premises) {
    const bool only_axioms =
        std::ranges::all_of(premises, [&](FactId id) { return is_axiom(facts.graph().terms, facts.triple(id)); });
    // Ten values of a functional property are nine conflicts, not ninety.
    if (doubt(premises, static_cast<std::uint32_t>(disputes.clashes.size()), only_axioms)) {
      Clash& clash = disputes.clashes.emplace_back(Clash{rule, {}});
      for (const FactId id : premises) clash.premises.push_back(facts.triple(id));
    }
    return true;
  });
  while (!unexplored.empty()) {
    const FactId fact = unexplored.back();
    unexplored.pop_back();
    const std::uint32_t clash = disputes.doubted.at(fact);
    closure.engine.each_derivation_of(fact, [&](std::uint32_t, std::span<const FactId> premises) {
      doubt(premises, clash, false);
      return true;
    });
  }
  WARRANT_TRY(Status(closure.engine.status()));
  return disputes;
}

}  // namespace

ReasoningBudget reasoning_budget(std::size_t stated_facts) {
  ReasoningBudget budget{kDerivedFacts, kReasoningSteps};
  budget.derived.value += 5 * stated_facts;
  budget.steps.value += 200 * stated_facts;
  return budget;
}

bool is_axiom(const Terms& terms, const Triple& triple) {
  if (triple.predicate == "rdf:type"_term) {
    return terms.is_vocabulary(triple.object) && triple.object != "owl:Nothing"_term;
  }
  return terms.is_vocabulary(triple.predicate) && triple.predicate != "owl:sameAs"_term &&
         triple.predicate != "owl:differentFrom"_term;
}

Result<Findings> reason(Graph& graph, const RuleSet& rules, const ReasoningBudget& budget) {
  std::optional<Closure> closure(std::in_place, graph, rules, budget);
  WARRANT_TRY(closure->complete());
  const Disputes disputes = WARRANT_TRY(find_disputes(*closure));

  Findings findings;
  FactSet doubted;
  for (const auto& [fact, clash] : disputes.doubted) {
    if (!graph.is_stated(fact)) continue;
    doubted.insert(fact);
    findings.doubts.push_back({fact, clash});
  }
  std::ranges::sort(findings.doubts.writable(), {}, &Findings::Doubt::fact);
  for (const TermId relation : closure->transitive_relations()) {
    (closure->engine.stores_closure_of(relation) ? findings.stored : findings.walked).push_back(relation);
  }

  if (!doubted.empty() && closure->facts.added() != 0) {
    closure.emplace(graph, rules, budget);
    for (const TermId relation : findings.stored) closure->engine.store_closure_of(relation);
    closure->facts.hide(std::move(doubted));
    closure->engine.derive_all();
    closure->facts.hide({});
    WARRANT_TRY(closure->complete());
  }

  const Overlay& facts = closure->facts;
  for (const Clash& clash : disputes.clashes) {
    findings.conflict_rules.push_back(clash.rule);
    for (const Triple& premise : clash.premises) {
      findings.conflict_premises.push_back(facts.find(premise).value());
    }
    findings.conflict_starts.push_back(static_cast<std::uint32_t>(findings.conflict_premises.size()));
  }
  const bool derived_any = facts.added() != 0;
  facts.copy_added_to(graph);
  closure.reset();
  if (derived_any) graph.build_index();
  return findings;
}

}  // namespace warrant::knowledge
