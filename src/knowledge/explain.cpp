// The members of Knowledge that give reasons: derivations, refutations and conflicts.
#include <algorithm>
#include <iterator>
#include <set>

#include <boost/unordered/unordered_flat_map.hpp>

#include "knowledge/contents.h"
#include "knowledge/evidence.h"
#include "knowledge/graph/walk.h"
#include "knowledge/knowledge.h"
#include "knowledge/limits.h"
#include "knowledge/reasoner/axiom_rules.h"
#include "knowledge/reasoner/comparison.h"

namespace warrant::knowledge {
namespace {

// A supposition that leads this far without a contradiction is left unknown.
constexpr ReasoningBudget kSuppositionBudget = {{"supposed-facts", 100'000, "facts", ""},
                                                {"supposed-steps", 2'000'000, "steps", ""}};

std::optional<std::uint32_t> conflict_under(const Contents& contents, FactId root) {
  const Array<Findings::Doubt>& doubts = contents.findings.doubts;
  FactSet seen;
  for (std::vector<FactId> waiting{root}; !doubts.empty() && !waiting.empty();) {
    const FactId fact = waiting.back();
    waiting.pop_back();
    const auto* const doubt = std::ranges::lower_bound(doubts, fact, {}, &Findings::Doubt::fact);
    if (doubt != doubts.end() && doubt->fact == fact) return doubt->conflict;
    for (const FactId premise : contents.graph.premises(fact)) {
      if (seen.insert(premise).second) waiting.push_back(premise);
    }
  }
  return std::nullopt;
}

// A path that avoids contested facts, if there is one.
std::vector<FactId> best_path(const Contents& contents, const Overlay& facts, const Triple& goal) {
  std::vector<FactId> path;
  if (!contents.findings.doubts.empty()) {
    path = find_path(goal, [&](const Triple& pattern, const auto& visit) {
      facts.each(pattern, [&](FactId id, const Triple& edge) {
        return (index_of(id) < contents.graph.size() && conflict_under(contents, id)) || visit(id, edge);
      });
    });
  }
  return path.empty() ? find_path(goal, facts.edges()) : path;
}

// Gives a walked fact, and each step on the way to it, a place in the overlay.
std::optional<FactId> add_path(const Contents& contents, Overlay& facts, const Triple& goal) {
  const std::vector<FactId> path = best_path(contents, facts, goal);
  if (path.empty()) return std::nullopt;
  const std::uint32_t rule = contents.rules.transitive_rule(goal.predicate);
  std::vector<FactId> premises;
  if (contents.rules[rule].body.size() == 3) {
    premises.push_back(facts.find({goal.predicate, "rdf:type"_term, "owl:TransitiveProperty"_term}).value());
  }
  FactId so_far = path.front();
  for (const FactId step : std::span(path).subspan(1)) {
    premises.insert(premises.end(), {so_far, step});
    const Triple reached{goal.subject, goal.predicate, facts.triple(step).object};
    const std::optional<FactId> known = facts.find(reached);
    so_far = known && index_of(*known) >= contents.graph.size() ? *known : facts.add(reached, rule, premises);
    premises.resize(premises.size() - 2);
  }
  return so_far;
}

class DerivationWriter {
 public:
  DerivationWriter(const Knowledge& knowledge, const Overlay& facts) : knowledge_(knowledge), facts_(facts) {}

  // Without recursion: a chain of a hundred thousand steps is a valid derivation.
  std::uint32_t add(FactId root) {
    for (std::vector<FactId> waiting{root}; !waiting.empty();) {
      const FactId fact = waiting.back();
      const std::size_t depth = waiting.size();
      const std::span<const FactId> premises = facts_.premises(fact);
      std::copy_if(premises.rbegin(), premises.rend(), std::back_inserter(waiting),
                   [&](FactId premise) { return !places_.contains(premise); });
      if (waiting.size() > depth) continue;
      waiting.pop_back();
      if (places_.emplace(fact, derivation_.steps.size()).second) derivation_.steps.push_back(step_for(fact));
    }
    return places_.at(root);
  }

  Derivation take() { return std::move(derivation_); }

  Conflict conclude(std::string_view rule, std::string_view reason, std::span<const FactId> premises) {
    Derivation::Step last{.rule = std::string(rule)};
    for (const FactId premise : premises) last.premises.push_back(add(premise));
    derivation_.steps.push_back(std::move(last));
    std::vector<Fact> clashing = stated_;
    std::erase_if(clashing, [&](const Fact& fact) { return is_axiom(facts_.graph().terms, fact); });
    return {std::string(rule), std::string(reason), clashing.empty() ? stated_ : clashing, take()};
  }

 private:
  Derivation::Step step_for(FactId fact) {
    Derivation::Step step{.triple = facts_.triple(fact)};
    for (TermId* const term : {&step.triple.subject, &step.triple.object}) {
      if (*term == kOtherValue) *term = kAny;
    }
    const std::uint32_t rule = facts_.rule(fact);
    if (rule == Overlay::kSupposed) {
      step.assumed = true;
    } else if (rule == Overlay::kStated) {
      step.origin = knowledge_.origin(stated_.emplace_back(Fact{step.triple, fact})).value();
    } else {
      step.rule = knowledge_.contents().rules[rule].name;
      for (const FactId premise : facts_.premises(fact)) step.premises.push_back(places_.at(premise));
    }
    return step;
  }

  const Knowledge& knowledge_;
  const Overlay& facts_;
  Derivation derivation_;
  std::vector<Fact> stated_;
  boost::unordered_flat_map<FactId, std::uint32_t> places_;
};

// Supposes triples, runs every rule on them, and looks for contradictions that were not there before.
class Supposition {
 public:
  Supposition(const Knowledge& knowledge, std::span<const Triple> triples, std::size_t wanted)
      : knowledge_(knowledge),
        contents_(knowledge.contents()),
        facts_(contents_.graph),
        engine_(facts_, contents_.rules, contents_.vocabulary_use, kSuppositionBudget),
        wanted_(wanted) {
    for (const TermId relation : contents_.findings.stored) engine_.store_closure_of(relation);
    for (const Triple& triple : triples) {
      if (!facts_.find(triple)) engine_.suppose(triple);
    }
  }

  std::vector<Conflict> conflicts() {
    for (std::uint32_t place = 0; place < facts_.added(); ++place) check_filled_cell(facts_.added_id(place));
    if (wants_more()) engine_.derive_from_new();
    for (std::uint32_t place = 0; place < facts_.added() && wants_more(); ++place) {
      const FactId fact = facts_.added_id(place);
      if (facts_.rule(fact) != contents_.rules.transitive_rule(facts_.triple(fact).predicate)) close_cycle(fact);
      check_merger(fact);
      engine_.each_contradiction_with(fact, [&](std::uint32_t rule, std::span<const FactId> premises) {
        report(contents_.rules[rule].name, contents_.rules[rule].reason, premises);
        return wants_more();
      });
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool wants_more() const { return found_.size() < wanted_; }

  void report(std::string_view rule, std::string_view reason, std::span<const FactId> premises) {
    if (!wants_more() || !reported_.emplace(premises.begin(), premises.end()).second) return;
    found_.push_back(DerivationWriter(knowledge_, facts_).conclude(rule, reason, premises));
  }

  // Also for a cell that holds a list, which no rule covers.
  void check_filled_cell(FactId supposed) {
    const Triple triple = facts_.triple(supposed);
    const Relation* const relation = knowledge_.relation(triple.predicate);
    if (relation == nullptr || !relation->from_table) return;
    const FactRun cell = contents_.graph.candidates({triple.subject, triple.predicate, kAny});
    const auto differs = [&](FactId id) { return terms_differ(facts_, facts_.triple(id).object, triple.object); };
    if (cell.empty() || !std::ranges::all_of(cell, differs)) return;
    std::vector<FactId> premises(cell.begin(), cell.end());
    premises.push_back(supposed);
    report(kTableCellRule, "the cell says otherwise", premises);
  }

  // Rules do not see walked facts, so the way back is laid out for those that forbid it.
  void close_cycle(FactId fact) {
    const auto [subject, relation, object] = facts_.triple(fact);
    if (!std::ranges::binary_search(contents_.findings.walked, relation)) return;
    const bool is_irreflexive = facts_.has({relation, "rdf:type"_term, "owl:IrreflexiveProperty"_term});
    if (!is_irreflexive && !facts_.has({relation, "rdf:type"_term, "owl:AsymmetricProperty"_term})) return;
    const Triple back{object, relation, is_irreflexive ? object : subject};
    if (!facts_.find(back)) add_path(contents_, facts_, back);
  }

  // A key would make one thing of two that the knowledge holds apart.
  void check_merger(FactId fact) {
    const auto [one, relation, other] = facts_.triple(fact);
    const Terms& terms = contents_.graph.terms;
    if (relation != "owl:sameAs"_term || terms.kind(one) == TermKind::kBlank || terms.kind(other) == TermKind::kBlank ||
        facts_.rule(fact) == Overlay::kSupposed) {
      return;
    }
    const std::string& rule = contents_.rules[facts_.rule(fact)].name;
    if (rule == "prp-ifp" || rule == "prp-key") report("unique-names", "the key belongs to another thing", {&fact, 1});
  }

  const Knowledge& knowledge_;
  const Contents& contents_;
  Overlay facts_;
  Engine engine_;
  std::size_t wanted_;
  std::vector<Conflict> found_;
  std::set<std::set<FactId>> reported_;
};

}  // namespace

Derivation Knowledge::explain(const Fact& fact) const {
  Overlay facts(contents_->graph);
  const std::optional<FactId> id = fact.id == kWalked ? add_path(*contents_, facts, fact) : fact.id;
  DerivationWriter writer(*this, facts);
  if (id) writer.add(*id);
  return writer.take();
}

std::optional<Conflict> Knowledge::refute(const Triple& triple) const {
  if (triple.subject == kAny || triple.predicate == kAny || is_literal(triple.subject)) return std::nullopt;
  const Triple supposed{triple.subject, triple.predicate, triple.object == kAny ? kOtherValue : triple.object};
  if (find(supposed)) return std::nullopt;
  std::vector<Conflict> found = Supposition(*this, {&supposed, 1}, 1).conflicts();
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Conflict> conflicts_with(const Knowledge& knowledge, std::span<const Triple> triples) {
  std::vector<Conflict> found;
  std::vector<Triple> unknown;
  for (const Triple& triple : triples) {
    const std::optional<Fact> fact = knowledge.find(triple);
    if (!fact) unknown.push_back(triple);
    if (auto conflict = fact ? knowledge.contested(*fact) : std::nullopt) found.push_back(std::move(*conflict));
  }
  std::ranges::move(Supposition(knowledge, unknown, kRemoteFacts.value).conflicts(), std::back_inserter(found));
  return found;
}

std::vector<Fact> derived_facts(const Knowledge& knowledge) {
  const Graph& graph = knowledge.contents().graph;
  std::vector<Fact> facts;
  for (auto id = static_cast<std::uint32_t>(graph.size() - graph.derived_size()); id < graph.size(); ++id) {
    facts.push_back({graph.triple(FactId{id}), FactId{id}});
  }
  return facts;
}

std::size_t Knowledge::conflict_count() const { return contents_->findings.conflict_rules.size(); }

Conflict Knowledge::conflict(std::size_t index) const {
  const Findings& findings = contents_->findings;
  const Rule& rule = contents_->rules[findings.conflict_rules[index]];
  const Overlay facts(contents_->graph);
  return DerivationWriter(*this, facts)
      .conclude(rule.name, rule.reason,
                findings.conflict_premises.slice(findings.conflict_starts[index], findings.conflict_starts[index + 1]));
}

std::optional<Conflict> Knowledge::contested(const Fact& fact) const {
  if (contents_->findings.doubts.empty()) return std::nullopt;
  const std::vector<FactId> support =
      fact.id == kWalked ? best_path(*contents_, Overlay(contents_->graph), fact) : std::vector{fact.id};
  for (const FactId id : support) {
    if (const auto index = conflict_under(*contents_, id)) return conflict(*index);
  }
  return std::nullopt;
}

}  // namespace warrant::knowledge
