#include "knowledge/reasoner/engine.h"

#include <algorithm>

#include "knowledge/graph/literals.h"
#include "knowledge/reasoner/comparison.h"

namespace warrant::knowledge {
namespace {

bool has_ill_typed(const Terms& terms) {
  for (std::uint32_t term = 0; term < terms.size(); ++term) {
    if (is_ill_typed(terms, TermId{term})) return true;
  }
  return false;
}

}  // namespace
namespace {

bool is_count(const Terms& terms, TermId term, int count) {
  const Value value = value_of(terms, term);
  return value.kind == Value::Kind::kNumber && value.number == Decimal{count, 0};
}

}  // namespace

VocabularyUse vocabulary_in(const Graph& graph) {
  VocabularyUse in_use;
  for (std::uint32_t id = 0; id < vocabulary::kIdCount; ++id) {
    const TermId term{id};
    in_use[id] = graph.has({term, kAny, kAny}) || graph.has({kAny, kAny, term}) || graph.has({kAny, term, kAny});
  }
  return in_use;
}

void Engine::suppose(const Triple& triple) { add(triple, Overlay::kSupposed, {}); }

void Engine::derive_all() {
  processed_ = facts_.added();
  for (std::uint32_t rule = 0; rule < rules_.size() && status_; ++rule) {
    if (!rules_[rule].head || !can_fire(rule)) continue;
    begin(rule, rules_[rule].plans[0], conclude_);
    join(0);
  }
  derive_from_new();
}

void Engine::derive_from_new() {
  while (processed_ < facts_.added() && status_) {
    run_triggers(facts_.added_id(processed_++), true, conclude_);
  }
}

void Engine::each_contradiction(const Match& match) {
  for (std::uint32_t rule = 0; rule < rules_.size() && status_; ++rule) {
    if (rules_[rule].head || !can_fire(rule)) continue;
    // Such a rule would visit every fact, and there are far fewer terms.
    if (std::ranges::count(rules_[rule].tests, Test::Kind::kIllTyped, &Test::kind) != 0 &&
        !has_ill_typed(facts_.graph().terms))
      continue;
    begin(rule, rules_[rule].plans[0], match);
    if (!join(0)) return;
  }
}

void Engine::each_contradiction_with(FactId fact, const Match& match) { run_triggers(fact, false, match); }

void Engine::each_derivation_of(FactId fact, const Match& match) {
  const Triple goal = facts_.triple(fact);
  for (std::uint32_t rule = 0; rule < rules_.size() && status_; ++rule) {
    if (!rules_[rule].head || !can_fire(rule)) continue;
    begin(rule, rules_[rule].from_head, match);
    if (bind(*rules_[rule].head, goal) && !join(0)) return;
  }
}

bool Engine::can_fire(std::uint32_t rule) const { return (rules_[rule].needs & ~in_use_).none(); }

void Engine::begin(std::uint32_t rule, const JoinPlan& plan, const Match& match) {
  rule_ = rule;
  plan_ = &plan;
  match_ = &match;
  bindings_.assign(rules_[rule].variables, kAny);
  trail_.clear();
  premises_.resize(rules_[rule].body.size());
}

bool Engine::join(std::size_t depth) {
  if (depth == plan_->size()) return (*match_)(rule_, premises_);
  const Triple pattern = resolve(rules_[rule_].body[(*plan_)[depth].atom]);
  return facts_.each(pattern, [&](FactId id, const Triple& found) { return try_fact(depth, id, found); });
}

bool Engine::try_fact(std::size_t depth, FactId id, const Triple& triple) {
  if (!within(budget_.steps, ++steps_)) return false;
  const PlannedRule& rule = rules_[rule_];
  const JoinStep& step = (*plan_)[depth];
  if (rule.single_step == step.atom && facts_.rule(id) == rule_) return true;
  const std::size_t bound_before = trail_.size();
  bool go_on = true;
  if (bind(rule.body[step.atom], triple) &&
      std::ranges::all_of(step.tests, [&](const Test& test) { return passes(test); })) {
    premises_[step.atom] = id;
    go_on = join(depth + 1);
  }
  for (; trail_.size() > bound_before; trail_.pop_back()) bindings_[trail_.back()] = kAny;
  return go_on;
}

bool Engine::run_triggers(FactId fact, bool with_head, const Match& match) {
  const Triple triple = facts_.triple(fact);
  for (const std::span<const Trigger> triggers : rules_.triggers(triple)) {
    for (const auto [rule, atom] : triggers) {
      if (rules_[rule].head.has_value() != with_head || !can_fire(rule)) continue;
      begin(rule, rules_[rule].plans[atom], match);
      if (!try_fact(0, fact, triple)) return false;
    }
  }
  return true;
}

bool Engine::conclude(std::uint32_t rule, std::span<const FactId> premises) {
  const Terms& terms = facts_.graph().terms;
  const Triple triple = resolve(*rules_[rule].head);
  const bool says_nothing = triple.predicate == "owl:sameAs"_term && triple.subject == triple.object;
  // The text of a cell stands for whatever it names, of which a rule may say more.
  const bool is_about_value = terms.is_literal(triple.subject) && terms.kind(triple.subject) != TermKind::kCellText;
  if (says_nothing || is_about_value || terms.is_literal(triple.predicate) || facts_.find(triple)) {
    return true;
  }
  if (!within(budget_.derived, std::uint64_t{facts_.added()} + 1)) return false;
  add(triple, rule, premises);
  return true;
}

void Engine::add(const Triple& triple, std::uint32_t rule, std::span<const FactId> premises) {
  facts_.add(triple, rule, premises);
  for (const TermId term : {triple.subject, triple.predicate, triple.object}) {
    if (index_of(term) < vocabulary::kIdCount) in_use_.set(index_of(term));
  }
}

bool Engine::bind(const Atom& atom, const Triple& triple) {
  const auto unify = [&](Operand operand, TermId term) {
    if (const TermId known = resolve(operand); known != kAny) return known == term;
    bindings_[operand.value] = term;
    trail_.push_back(operand.value);
    return true;
  };
  return unify(atom[0], triple.subject) && unify(atom[1], triple.predicate) && unify(atom[2], triple.object);
}

bool Engine::passes(const Test& test) const {
  const Terms& terms = facts_.graph().terms;
  const TermId left = resolve(test.left);
  const TermId right = resolve(test.right);
  switch (test.kind) {
    case Test::Kind::kDistinct:
      return left != right;
    case Test::Kind::kDiffer:
      return terms_differ(facts_, left, right);
    case Test::Kind::kEqual:
      return std::is_eq(compare_terms(facts_, left, right));
    case Test::Kind::kLess:
      return std::is_lt(compare_terms(facts_, left, right));
    case Test::Kind::kLessOrEqual:
      return std::is_lteq(compare_terms(facts_, left, right));
    case Test::Kind::kZero:
      return is_count(terms, left, 0);
    case Test::Kind::kOne:
      return is_count(terms, left, 1);
    case Test::Kind::kStored:
      return stores_closure_of(left);
    case Test::Kind::kMember:
      return std::ranges::binary_search(rules_[rule_].members, left);
    case Test::Kind::kIllTyped:
      return is_ill_typed(terms, left);
    case Test::Kind::kOutside:
      return is_outside_datatype(terms, left, right);
  }
  return false;
}

TermId Engine::resolve(Operand operand) const {
  return operand.is_variable ? bindings_[operand.value] : TermId{operand.value};
}

Triple Engine::resolve(const Atom& atom) const { return {resolve(atom[0]), resolve(atom[1]), resolve(atom[2])}; }

bool Engine::within(const Limit& limit, std::uint64_t amount) {
  if (amount <= limit.value) return true;
  status_ = fail_with(kLimitExceeded, "the rule {} goes {}", rules_[rule_].name, limit.refuse().value().message);
  return false;
}

}  // namespace warrant::knowledge
