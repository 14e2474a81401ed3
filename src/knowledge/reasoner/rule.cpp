#include "knowledge/reasoner/rule.h"

#include <algorithm>

#include "knowledge/reasoner/axiom_rules.h"

namespace warrant::knowledge {
namespace {

class JoinPlanner {
 public:
  explicit JoinPlanner(const PlannedRule& rule)
      : rule_(rule), bound_(rule.variables), joined_(rule.body.size()), waiting_(rule.tests) {}

  void bind(const Atom& atom) {
    for (const Operand operand : atom) {
      if (operand.is_variable) bound_[operand.value] = true;
    }
  }

  void join(std::size_t atom) {
    joined_[atom] = true;
    bind(rule_.body[atom]);
    JoinStep& step = plan_.emplace_back(JoinStep{atom, {}});
    std::erase_if(waiting_, [&](const Test& test) {
      const bool ready = is_bound(test.left) && is_bound(test.right);
      if (ready) step.tests.push_back(test);
      return ready;
    });
  }

  JoinPlan finish() {
    while (plan_.size() < rule_.body.size()) {
      std::size_t best = 0;
      for (std::size_t atom = 1; atom < rule_.body.size(); ++atom) {
        if (narrowness(atom) > narrowness(best)) best = atom;
      }
      join(best);
    }
    return std::move(plan_);
  }

 private:
  [[nodiscard]] bool is_bound(Operand operand) const { return !operand.is_variable || bound_[operand.value]; }

  // Higher for a premise that is likely to match fewer facts.
  [[nodiscard]] int narrowness(std::size_t atom) const {
    if (joined_[atom]) return -1;
    const auto& [subject, predicate, object] = rule_.body[atom];
    const int object_weight = predicate.term() == "rdf:type"_term ? 1 : 3;  // A class is large.
    return (is_bound(subject) ? 4 : 0) + (is_bound(predicate) ? 2 : 0) + (is_bound(object) ? object_weight : 0);
  }

  const PlannedRule& rule_;
  std::vector<bool> bound_;
  std::vector<bool> joined_;
  std::vector<Test> waiting_;
  JoinPlan plan_;
};

PlannedRule planned(const Rule& source) {
  PlannedRule rule{source};
  for (const Atom& atom : rule.body) {
    for (const Operand operand : atom) {
      if (operand.is_variable) {
        rule.variables = std::max<std::size_t>(rule.variables, operand.value + 1);
      } else if (operand.value < vocabulary::kIdCount) {
        rule.needs.set(operand.value);
      }
    }
  }
  for (std::size_t first = 0; first < rule.body.size(); ++first) {
    JoinPlanner planner(rule);
    planner.join(first);
    rule.plans.push_back(planner.finish());
  }
  if (rule.head) {
    JoinPlanner planner(rule);
    planner.bind(*rule.head);
    rule.from_head = planner.finish();
  }
  return rule;
}

}  // namespace

RuleSet::RuleSet(std::span<const Rule> own_rules) {
  for (const Rule& rule : built_in_rules()) add(rule);
  for (const Rule& rule : own_rules) add(rule);
}

void RuleSet::add(const Rule& rule) {
  for (std::uint32_t atom = 0; atom < rule.body.size(); ++atom) {
    const TermId predicate = rule.body[atom][1].term();
    const TermId object = rule.body[atom][2].term();
    const Trigger trigger{size(), atom};
    if (predicate == kAny) {
      for_any_fact_.push_back(trigger);
    } else if (predicate == "rdf:type"_term && object != kAny) {
      by_class_[object].push_back(trigger);
    } else {
      by_predicate_[predicate].push_back(trigger);
    }
  }
  rules_.push_back(planned(rule));
}

std::uint32_t RuleSet::transitive_rule(TermId relation) const {
  std::string_view name = "prp-trp";
  if (relation == "rdfs:subClassOf"_term) name = "scm-sco";
  if (relation == "rdfs:subPropertyOf"_term) name = "scm-spo";
  return static_cast<std::uint32_t>(std::ranges::find(rules_, name, &Rule::name) - rules_.begin());
}

std::array<std::span<const Trigger>, 3> RuleSet::triggers(const Triple& fact) const {
  const auto under = [](const auto& table, TermId key) {
    const auto found = table.find(key);
    return found == table.end() ? std::span<const Trigger>() : found->second;
  };
  return {for_any_fact_, under(by_predicate_, fact.predicate),
          under(by_class_, fact.predicate == "rdf:type"_term ? fact.object : kAny)};
}

}  // namespace warrant::knowledge
