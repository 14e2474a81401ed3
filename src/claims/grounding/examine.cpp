// Whether a statement is true, false or unknown.
#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/grounding/statement.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

using knowledge::Fact;
using knowledge::Knowledge;

// Of a subject's values for one relation, so many are compared with a stated number.
constexpr std::size_t kMostValues = 10'000;
constexpr std::size_t kCitedValues = 6;

bool is_closed(const knowledge::Relation& relation) { return relation.from_table || relation.functional; }

// Whether a name that the knowledge lacks could be another spelling of `known`.
bool resembles(const std::string& said, const std::string& known) {
  const std::string mine = replace_all(knowledge::name_key(said), " ", "");
  const std::string other = knowledge::name_key(known);
  const std::string joined = replace_all(other, " ", "");
  std::string initials;
  for (const std::string_view word : split_words(other)) initials += word.front();
  return contains(mine, joined) || contains(joined, mine) || mine == initials || edit_distance(mine, joined) <= 2 ||
         std::ranges::any_of(split_words(other),
                             [&](std::string_view word) { return word.size() > 3 && contains(mine, word); });
}

class Examiner {
 public:
  Examiner(const Domain& domain, const Statement& statement, Effort effort)
      : knowledge_(domain.knowledge()),
        statement_(statement),
        thorough_(effort == Effort::kThorough || statement.negated) {}

  Finding run() && {
    if (statement_.subject != kAny) examine_kind();
    if (statement_.loose && finding_.truth == Truth::kFalse) finding_.truth = Truth::kUnknown;
    if (statement_.negated && finding_.truth <= Truth::kFalse)
      finding_.truth = finding_.truth == Truth::kTrue ? Truth::kFalse : Truth::kTrue;
    return std::move(finding_);
  }

 private:
  void examine_kind() {
    switch (statement_.kind) {
      case Statement::Kind::kFact:
        return examine_fact();
      case Statement::Kind::kFlag:
      case Statement::Kind::kSome:
        return examine_flag();
      case Statement::Kind::kClass:
        if (!find_object(Knowledge::type_relation())) refute(Knowledge::type_relation());
        return;
      case Statement::Kind::kIdentity:
        finding_.truth =
            std::ranges::count(statement_.objects, statement_.subject) != 0 ? Truth::kTrue : Truth::kUnknown;
        return;
      case Statement::Kind::kComparison:
        return examine_comparison();
      case Statement::Kind::kQualifier:
      case Statement::Kind::kEpithet:
        finding_.truth = statement_.negated ? Truth::kUnknown : Truth::kTrue;
    }
  }

  [[nodiscard]] const knowledge::Relation& relation() const { return *statement_.sense->relation; }
  [[nodiscard]] std::vector<Fact> values_of(TermId subject) const {
    return knowledge_.match({subject, relation().id, kAny}, kMostValues);
  }

  bool find_object(TermId predicate) {
    for (const TermId object : statement_.objects) {
      if (const std::optional<Fact> fact = knowledge_.find({statement_.subject, predicate, object})) {
        agree(*fact);
        return true;
      }
    }
    return false;
  }

  void agree(const Fact& fact) {
    finding_.truth = Truth::kTrue;
    finding_.comparable = true;
    finding_.facts = {fact};
    finding_.object = fact.object;
  }

  // False only if it is so whichever thing the name means.
  void refute(TermId predicate) {
    if (!thorough_) return;
    for (const TermId object : statement_.objects) {
      finding_.conflict = knowledge_.refute({statement_.subject, predicate, object});
      if (!finding_.conflict) return;
    }
    if (finding_.conflict) finding_.truth = Truth::kFalse;
  }

  void examine_fact() {
    if (find_object(relation().id)) return;
    const std::vector<Fact> facts = values_of(statement_.subject);
    finding_.facts.assign(facts.begin(),
                          facts.begin() + static_cast<std::ptrdiff_t>(std::min(facts.size(), kCitedValues)));
    const auto lists_it = [&](const Fact& fact) {
      if (!statement_.said) return false;
      const std::optional<StatedValue>& value = statement_.said->value;
      return is_listed_in(statement_.said->text, fact.object) ||
             (value && value->bound == Bound::kBetween &&
              is_same_range(*value, knowledge_.display(fact.object), *statement_.sense));
    };
    if (const auto list = std::ranges::find_if(facts, lists_it); list != facts.end()) {
      finding_.confidence = confidence::kListed;
      return agree(*list);
    }
    if (statement_.said && statement_.said->value && compare_values(facts)) return;
    const auto is_in_range = [&](TermId object) { return !knowledge_.match({kAny, relation().id, object}, 1).empty(); };
    const bool names_a_thing =
        !statement_.said || !statement_.said->value || std::ranges::any_of(statement_.objects, is_in_range);
    finding_.comparable = names_a_thing && std::ranges::any_of(facts, [&](const Fact& fact) {
                            return knowledge_.value(fact.object).kind <= knowledge::Value::Kind::kText;
                          });
    if (finding_.comparable && statement_.said && is_closed(relation())) {
      const auto alike = [&](const Fact& fact) {
        return resembles(statement_.said->text, knowledge_.display(fact.object));
      };
      if (statement_.objects.empty() && std::ranges::any_of(facts, alike)) return;
    }
    if (finding_.comparable && (relation().from_table || (relation().functional && statement_.objects.empty()))) {
      finding_.truth = Truth::kFalse;
    } else if (facts.empty() || finding_.comparable) {
      refute(relation().id);
    }
  }

  // One text may hold several values: "English; German", "505, 575".
  [[nodiscard]] bool is_listed_in(std::string_view said, TermId term) const {
    if (knowledge_.value(term).kind > knowledge::Value::Kind::kText) return false;
    const std::string text = knowledge_.display(term);
    const bool by_commas = contains(text, ", ") &&
                           (std::ranges::none_of(text, is_alpha) || relation().name.ends_with('s') ||
                            is_lower(text.at(std::min(text.find(", ") + 2, text.size() - 1)))) &&
                           !relation().name.ends_with("ss");
    if (!by_commas && !contains(text, ";")) return false;
    const std::string key = knowledge::name_key(said);
    return std::ranges::any_of(split(text, contains(text, ";") ? ';' : ','),
                               [&](std::string_view piece) { return knowledge::name_key(piece) == key; });
  }

  // Returns whether any of the facts is a value of the stated sort.
  bool compare_values(const std::vector<Fact>& facts) {
    bool all_differ = true;
    for (const Fact& fact : facts) {
      const std::optional<StatedValue> known = known_value(knowledge_, fact.object, *statement_.sense);
      Agreement agreement = known ? compare(*statement_.said->value, *known, *statement_.sense) : Agreement{};
      finding_.comparable = finding_.comparable || agreement.comparable;
      finding_.assumed_unit = agreement.assumed_unit;
      finding_.note = std::move(agreement.note);
      all_differ = all_differ && agreement.truth == Truth::kFalse;
      if (agreement.truth != Truth::kTrue && agreement.truth != Truth::kAmbiguous) continue;
      agree(fact);
      finding_.truth = agreement.truth;
      finding_.confidence = agreement.confidence;
      return true;
    }
    // With a unit on one side only, a different number may be the same amount.
    const bool unit_unknown = finding_.assumed_unit && statement_.negated;
    if (!finding_.comparable || !all_differ || unit_unknown) return finding_.comparable;
    if (!is_closed(relation()) && thorough_)
      finding_.conflict = knowledge_.refute({statement_.subject, relation().id, kAny});
    if (is_closed(relation()) || finding_.conflict) finding_.truth = Truth::kFalse;
    return true;
  }

  [[nodiscard]] std::optional<bool> says_yes(TermId term) const {
    const knowledge::Value value = knowledge_.value(term);
    if (value.kind == knowledge::Value::Kind::kBoolean) return value.truth;
    if (value.kind == knowledge::Value::Kind::kNumber && value.number.digits >= 0) return value.number.digits > 0;
    const std::string text = to_lower(knowledge_.display(term));
    if (text == "none") return false;
    return knowledge::parse_boolean(text);
  }

  void examine_flag() {
    const std::vector<Fact> facts = values_of(statement_.subject);
    for (const Fact& fact : facts) {
      const std::optional<bool> yes = says_yes(fact.object);
      if (!yes || (finding_.comparable && *yes != (finding_.truth == Truth::kTrue)))
        return void(finding_.truth = Truth::kUnknown);
      agree(fact);
      if (!*yes) finding_.truth = Truth::kFalse;
    }
  }

  void examine_comparison() {
    if (statement_.objects.size() != 1) return;
    const std::vector<Fact> mine = values_of(statement_.subject);
    const std::vector<Fact> other = values_of(statement_.objects.front());
    if (mine.size() != 1 || other.size() != 1) return;
    finding_.facts = {mine.front(), other.front()};
    const std::optional<StatedValue> left = known_value(knowledge_, mine.front().object, *statement_.sense);
    const std::optional<StatedValue> right = known_value(knowledge_, other.front().object, *statement_.sense);
    std::optional<int> order = left && right ? order_of(*left, *right) : std::nullopt;
    if (statement_.order == 0 && !order && !left && !right) {
      if (mine.front().object == other.front().object || is_closed(relation()))
        order = mine.front().object == other.front().object ? 0 : 1;
    }
    if (!order) return;
    finding_.comparable = true;
    finding_.truth = *order == statement_.order ? Truth::kTrue : Truth::kFalse;
  }

  const Knowledge& knowledge_;
  const Statement& statement_;
  bool thorough_;
  Finding finding_;
};

}  // namespace

Finding examine(const Domain& domain, const Statement& statement, Effort effort) {
  return Examiner(domain, statement, effort).run();
}

}  // namespace warrant::claims
