// A statement and its finding, put into words and evidence.
#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/grounding/statement.h"
#include "knowledge/evidence.h"

namespace warrant::claims {
namespace {

using knowledge::Derivation;
using StatementKind = Statement::Kind;

// A derivation deeper or larger than this cites its stated facts side by side, so that no reader overflows its stack.
constexpr std::size_t kMostNestedSteps = 24;

TextTriple in_words(const knowledge::Knowledge& knowledge, const knowledge::Triple& triple) {
  if (triple.subject == kAny && triple.predicate == kAny) return {};
  return {knowledge.display(triple.subject), knowledge.display(triple.predicate), knowledge.display(triple.object)};
}

Evidence step_alone(const knowledge::Knowledge& knowledge, const Derivation::Step& step) {
  return {.triple = in_words(knowledge, step.triple),
          .source = std::string(step.origin.source),
          .line = step.origin.line,
          .section = std::string(step.origin.part),
          .rule = step.assumed ? "the claim" : step.rule};
}

Evidence step_with_premises(const knowledge::Knowledge& knowledge, const Derivation& derivation,
                            const Derivation::Step& step) {
  Evidence evidence = step_alone(knowledge, step);
  for (const std::uint32_t premise : step.premises)
    evidence.premises.push_back(step_with_premises(knowledge, derivation, derivation.steps[premise]));
  return evidence;
}

Evidence evidence_from(const knowledge::Knowledge& knowledge, const Derivation& derivation) {
  if (derivation.steps.size() <= kMostNestedSteps)
    return step_with_premises(knowledge, derivation, derivation.steps.back());
  Evidence evidence = step_alone(knowledge, derivation.steps.back());
  for (const Derivation::Step& step : derivation.steps) {
    if (step.rule.empty()) evidence.premises.push_back(step_alone(knowledge, step));
  }
  return evidence;
}

class PartWriter {
 public:
  PartWriter(const Domain& domain, const Statement& statement, const Finding& finding)
      : knowledge_(domain.knowledge()), statement_(statement), finding_(finding) {}

  Judged run(double sureness) && {
    part_.negated = statement_.negated && statement_.kind != StatementKind::kFlag;
    part_.triple = {subject(), relation(), object()};
    if (!finding_.note.empty()) part_.notes.push_back(finding_.note);
    if (finding_.truth == Truth::kTrue) {
      part_.status = PartStatus::kGrounded;
      part_.confidence = std::min(sureness, finding_.confidence);
      if (statement_.kind == StatementKind::kEpithet)
        part_.notes.emplace_back("fits what is known, but no fact says so");
    } else if (finding_.truth == Truth::kFalse) {
      part_.status = PartStatus::kContradicted;
      part_.detail = contradiction();
    } else if (finding_.truth == Truth::kAmbiguous) {
      describe_ambiguous_date();
    } else {
      part_.detail = gap();
    }
    if (finding_.truth != Truth::kUnknown) cite();
    const TermId first_object = statement_.objects.empty() ? kAny : statement_.objects.front();
    return {std::move(part_),
            {statement_.subject, statement_.sense == nullptr ? kAny : statement_.sense->relation->id,
             finding_.object == kAny ? first_object : finding_.object},
            statement_.sense == nullptr && statement_.kind != StatementKind::kClass};
  }

 private:
  [[nodiscard]] std::string subject() const {
    return statement_.subject == kAny ? statement_.said_subject->text : knowledge_.display(statement_.subject);
  }

  [[nodiscard]] std::string relation() const {
    if (statement_.sense == nullptr)
      return statement_.kind == StatementKind::kIdentity    ? "is"
             : statement_.kind == StatementKind::kQualifier ? "is named with"
                                                            : "is a";
    const std::string& name = statement_.sense->relation->name;
    if (statement_.kind != StatementKind::kComparison) return name;
    return name + (statement_.order < 0   ? " below that of"
                   : statement_.order > 0 ? " above that of"
                                          : " the same as that of");
  }

  [[nodiscard]] std::string object() const {
    if (statement_.kind == StatementKind::kFlag) return statement_.negated ? "no" : "yes";
    if (statement_.kind == StatementKind::kSome) return "any";
    const StatedValue* value = statement_.said && statement_.said->value ? &*statement_.said->value : nullptr;
    const bool bounded = value != nullptr && value->bound != Bound::kExact;
    if (finding_.object != kAny && !bounded && finding_.truth != Truth::kAmbiguous)
      return knowledge_.display(finding_.object);
    if (!statement_.objects.empty()) return knowledge_.display(statement_.objects.front());
    if (value == nullptr || bounded || value->is_date || value->units.empty()) return statement_.said->text;
    return knowledge::to_string({.kind = knowledge::Value::Kind::kNumber,
                                 .number = value->number,
                                 .unit_text = std::string(stated_unit(*value))});
  }

  // "$" is whichever dollar the knowledge has.
  [[nodiscard]] std::string_view stated_unit(const StatedValue& value) const {
    const knowledge::Unit* own =
        finding_.facts.empty() ? nullptr : knowledge_.value(finding_.facts.front().object).unit;
    return (std::ranges::count(value.units, own) != 0 ? own : value.units.front())->symbol;
  }

  // "The price of Summit Tent", or for a name that is no noun, `For Uranus, "Discovered by"`.
  [[nodiscard]] std::string cell(const std::string& owner) const {
    std::string name = statement_.sense->relation->name;
    const bool noun =
        !statement_.sense->wordings.empty() && statement_.sense->wordings.front().form == Wording::Form::kNoun;
    if (!noun || statement_.kind == StatementKind::kFlag) return fmt::format("For {}, \"{}\"", owner, name);
    if (name.size() > 1 && is_lower(name[1])) name[0] = to_lower(name[0]);
    return fmt::format("The {} of {}", name, owner);
  }

  [[nodiscard]] std::string known_values() const {
    std::vector<std::string> values;
    for (const knowledge::Fact& fact : finding_.facts) values.push_back(knowledge_.display(fact.object));
    std::ranges::sort(values);
    return join_in_words(values);
  }

  [[nodiscard]] std::string contradiction() const {
    const auto& [who, what, value] = part_.triple;
    if (statement_.kind == StatementKind::kComparison) {
      return fmt::format("{} is {}, and for {} it is {}.", cell(who), knowledge_.display(finding_.facts[0].object),
                         value, knowledge_.display(finding_.facts[1].object));
    }
    const bool by_cell = statement_.sense != nullptr && !finding_.facts.empty() &&
                         (!finding_.conflict || statement_.sense->relation->functional);
    if (by_cell && (statement_.negated || statement_.kind != StatementKind::kFact))
      return fmt::format("{} is {}.", cell(who), known_values());
    if (by_cell) return fmt::format("{} is {}, not {}.", cell(who), known_values(), value);
    if (!finding_.conflict) return fmt::format("The knowledge states that {} {} {}.", who, what, value);
    return fmt::format("\"{}, {}, {}\" cannot hold, as {}.", who, what, value,
                       knowledge::describe(knowledge_, *finding_.conflict));
  }

  [[nodiscard]] std::string gap() const {
    const auto& [who, what, value] = part_.triple;
    if (statement_.subject == kAny) return fmt::format("The knowledge has nothing called \"{}\".", who);
    if (statement_.sense == nullptr)
      return fmt::format("The knowledge does not say whether {} {} {}.", who, what, value);
    if (statement_.kind == StatementKind::kComparison)
      return fmt::format("{} cannot be compared with that of {}.", cell(who), value);
    if (finding_.facts.empty()) return fmt::format("{} is not known.", cell(who));
    return fmt::format("{} is given as {}, which neither confirms nor rules out {}.", cell(who), known_values(), value);
  }

  void describe_ambiguous_date() {
    const StatedValue& value = *statement_.said->value;
    part_.status = PartStatus::kAmbiguous;
    part_.candidates = {value.date.to_string(), value.month_first.value_or(value.date).to_string()};
    part_.detail = fmt::format("\"{}\" could be {}; write the month as a word.", statement_.said->text,
                               join_in_words(part_.candidates, "or"));
  }

  void cite() {
    const bool has_cell =
        statement_.sense != nullptr && statement_.sense->relation->functional && !finding_.facts.empty();
    if (!finding_.conflict || has_cell) {
      for (const knowledge::Fact& fact : finding_.facts) cite(fact);
    }
    if (!finding_.conflict) return;
    part_.evidence.push_back(evidence_from(knowledge_, finding_.conflict->derivation));
    for (const knowledge::Fact& fact : finding_.conflict->facts) note_dispute(fact);
  }

  void cite(const knowledge::Fact& fact) {
    part_.evidence.push_back(evidence_for(knowledge_, fact));
    note_dispute(fact);
  }

  void note_dispute(const knowledge::Fact& fact) {
    const std::optional<knowledge::Conflict> dispute = knowledge_.contested(fact);
    if (!dispute || std::exchange(part_.contested, true)) return;
    part_.notes.push_back("the knowledge disputes this itself, as " + knowledge::describe(knowledge_, *dispute));
  }

  const knowledge::Knowledge& knowledge_;
  const Statement& statement_;
  const Finding& finding_;
  Part part_;
};

}  // namespace

Evidence evidence_for(const knowledge::Knowledge& knowledge, const knowledge::Fact& fact) {
  if (const std::optional<knowledge::Origin> origin = knowledge.origin(fact))
    return step_alone(knowledge, {.triple = fact, .origin = *origin});
  return evidence_from(knowledge, knowledge.explain(fact));
}

Judged judge(const Domain& domain, const Statement& statement, const Finding& finding, double confidence) {
  return PartWriter(domain, statement, finding).run(confidence);
}

}  // namespace warrant::claims
