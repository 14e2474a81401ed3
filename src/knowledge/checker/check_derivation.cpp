#include "knowledge/checker/check_derivation.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/embedded.h"
#include "base/text.h"
#include "knowledge/contents.h"
#include "knowledge/graph/literals.h"
#include "knowledge/graph/vocabulary.h"

namespace warrant::knowledge {
namespace {

// One step, held against a rule in the notation of lib/knowledge/owl-rl.rules. "#7" is the term 7.
class StepCheck {
 public:
  StepCheck(const Knowledge& knowledge, std::span<const Triple> premises)
      : knowledge_(knowledge), premises_(premises) {}

  bool follows(std::string_view rule, const Triple& conclusion) {
    const std::size_t arrow = rule.find(" => ");
    std::size_t used = 0;
    for (const std::string_view written : split(rule.substr(0, arrow), ',')) {
      const std::string_view part = trim(written);
      const bool is_test = part.ends_with(')');
      if (is_test ? !passes(part) : used >= premises_.size() || !fits(part, premises_[used])) return false;
      if (!is_test) ++used;
    }
    const std::string_view head = rule.substr(arrow + 4);
    if (used != premises_.size() || head.starts_with('!') != (conclusion == Triple{})) return false;
    return head.starts_with('!') || fits(head, conclusion);
  }

 private:
  TermId term(std::string_view word, TermId if_unbound = kAny) {
    if (word.starts_with('*')) word.remove_prefix(1);
    if (word.starts_with('?')) return bound_.try_emplace(word, if_unbound).first->second;
    return word.starts_with('#') ? static_cast<TermId>(parse_integer(word.substr(1)).value_or(-1))
                                 : vocabulary::find(word);
  }

  bool fits(std::string_view pattern, const Triple& triple) {
    const std::vector<std::string_view> words = split_words(pattern);
    return term(words.at(0), triple.subject) == triple.subject &&
           term(words.at(1), triple.predicate) == triple.predicate && term(words.at(2), triple.object) == triple.object;
  }

  bool passes(std::string_view test) {
    const std::string_view name = test.substr(0, test.find('('));
    const auto words = split_words(test.substr(name.size() + 1, test.size() - name.size() - 2));
    const TermId left = term(words.front());
    const TermId right = term(words.back());
    const Terms& terms = knowledge_.contents().graph.terms;
    if (name == "distinct") return left != right;
    if (name == "differ") return differ(left, right);
    if (name == "equal") return left == right || order(left, right) == 0 || is_same(left, right);
    if (name == "less") return order(left, right) < 0;
    if (name == "at-most") return left == right || order(left, right) <= 0 || is_same(left, right);
    if (name == "zero" || name == "one") return parse_double(terms.text(left)) == (name == "one" ? 1 : 0);
    if (name == "ill-typed") return is_ill_typed(terms, left);
    if (name == "outside") return is_outside_datatype(terms, left, right);
    return name == "stored";  // How a closure is kept has no bearing on what is true.
  }

  [[nodiscard]] bool is_same(TermId left, TermId right) const {
    return knowledge_.contents().graph.has({left, "owl:sameAs"_term, right});
  }

  // kAny is a value unlike every other.
  [[nodiscard]] bool differ(TermId left, TermId right) const {
    if (left == right || left == kAny || right == kAny) return left != right;
    if (knowledge_.is_literal(left) && knowledge_.is_literal(right)) {
      return values_differ(knowledge_.value(left), knowledge_.value(right));
    }
    const Terms& terms = knowledge_.contents().graph.terms;
    return terms.kind(left) != TermKind::kBlank && terms.kind(right) != TermKind::kBlank && !is_same(left, right);
  }

  [[nodiscard]] std::partial_ordering order(TermId left, TermId right) const {
    const Value one = knowledge_.value(left);
    const Value other = knowledge_.value(right);
    if (one.kind != other.kind || one.kind == Value::Kind::kThing) return std::partial_ordering::unordered;
    if (!values_differ(one, other)) return std::partial_ordering::equivalent;
    if (one.kind == Value::Kind::kDate) return one.date <=> other.date;
    if (one.kind != Value::Kind::kNumber) return std::partial_ordering::unordered;
    if (one.unit == nullptr || other.unit == nullptr || one.unit == other.unit) return one.number <=> other.number;
    return convert(one.number.to_double(), *one.unit, *other.unit).value() <=> other.number.to_double();
  }

  const Knowledge& knowledge_;
  std::span<const Triple> premises_;
  std::map<std::string_view, TermId> bound_;
};

std::string term_word(TermId term) { return fmt::format("#{}", index_of(term)); }

std::vector<std::string> list_words(const Graph& graph, TermId node) {
  const auto stated = [&](const Triple& pattern) {
    const FactRun facts = graph.candidates(pattern);
    const auto found = std::ranges::find_if(facts, [&](FactId id) { return graph.is_stated(id); });
    return found == facts.end() ? std::nullopt : std::optional(*found);
  };
  std::vector<std::string> members;
  for (std::set<TermId> seen; node != "rdf:nil"_term;) {
    const auto first = stated({node, "rdf:first"_term, kAny});
    const auto rest = stated({node, "rdf:rest"_term, kAny});
    if (!first || !rest || !seen.insert(node).second) return {};
    members.push_back(term_word(graph.triple(*first).object));
    node = graph.triple(*rest).object;
  }
  return members;
}

// The rules over an RDF list, written out for the list of the step's first premise.
std::vector<std::string> list_rules(std::string_view name, const std::vector<std::string>& members) {
  // With each member and its number, then the number after it.
  const auto each = [&](std::string_view pattern) {
    std::vector<std::string> filled;
    filled.reserve(members.size());
    for (std::size_t i = 0; i < members.size(); ++i)
      filled.push_back(fmt::format(fmt::runtime(pattern), members[i], i, i + 1));
    return filled;
  };
  const auto all = [&](std::string_view pattern) { return join(each(pattern), ", "); };
  if (members.empty()) return {};
  if (name == "prp-spo2") {
    return {fmt::format("?p owl:propertyChainAxiom ?l, {} => ?0 ?p ?{}", all("?{1} {0} ?{2}"), members.size())};
  }
  if (name == "prp-key") {
    return {fmt::format("?c owl:hasKey ?l, ?x rdf:type ?c, {}, ?y rdf:type ?c, {} => ?x owl:sameAs ?y",
                        all("?x {0} ?{1}"), all("?y {0} ?{1}"))};
  }
  if (name == "cls-int1")
    return {fmt::format("?c owl:intersectionOf ?l, {} => ?x rdf:type ?c", all("?x rdf:type {0}"))};
  if (name == "scm-int") return each("?c owl:intersectionOf ?l => ?c rdfs:subClassOf {0}");
  if (name == "scm-uni") return each("?c owl:unionOf ?l => {0} rdfs:subClassOf ?c");
  return name == "cls-oo" ? each("?c owl:oneOf ?l => {0} rdf:type ?c") : std::vector<std::string>();
}

// The rules that forbid something of any two members, written out for the two that the step uses.
std::vector<std::string> pair_rules(std::string_view name, const std::vector<std::string>& members,
                                    std::span<const Triple> premises) {
  static const std::map<std::string_view, std::string_view> kPatterns = {
      {"eq-diff2", "?a owl:members ?l, ?a rdf:type owl:AllDifferent, {0} owl:sameAs {1} => !"},
      {"eq-diff3", "?a owl:distinctMembers ?l, ?a rdf:type owl:AllDifferent, {0} owl:sameAs {1} => !"},
      {"cax-adc", "?a owl:members ?l, ?a rdf:type owl:AllDisjointClasses, ?x rdf:type {0}, ?x rdf:type {1} => !"},
      {"prp-adp", "?a owl:members ?l, ?a rdf:type owl:AllDisjointProperties, ?x {0} ?y, ?x {1} ?y => !"}};
  std::set<std::string> used;
  for (const Triple& premise : premises) {
    for (const TermId term : {premise.subject, premise.predicate, premise.object}) {
      if (std::ranges::count(members, term_word(term)) != 0) used.insert(term_word(term));
    }
  }
  std::vector<std::string> rules;
  for (const std::string& one : used) {
    for (const std::string& other : used) {
      if (one != other && kPatterns.contains(name))
        rules.push_back(fmt::format(fmt::runtime(kPatterns.at(name)), one, other));
    }
  }
  return rules;
}

// A rule of the operator or of a table, from the form in which it was parsed.
std::string written_rule(const Rule& rule) {
  const auto word = [](Operand operand) { return fmt::format("{}{}", operand.is_variable ? '?' : '#', operand.value); };
  const auto words = [&](const Atom& atom) {
    return fmt::format("{} {} {}", word(atom[0]), word(atom[1]), word(atom[2]));
  };
  static const std::map<Test::Kind, std::string_view> kTests = {{Test::Kind::kDiffer, "differ"},
                                                                {Test::Kind::kEqual, "equal"},
                                                                {Test::Kind::kLess, "less"},
                                                                {Test::Kind::kLessOrEqual, "at-most"}};
  std::vector<std::string> parts;
  parts.reserve(rule.body.size());
  for (const Atom& atom : rule.body) parts.push_back(words(atom));
  for (const Test& test : rule.tests)
    parts.push_back(fmt::format("{}({} {})", kTests.at(test.kind), word(test.left), word(test.right)));
  return fmt::format("{} => {}", join(parts, ", "), rule.head ? words(*rule.head) : "!");
}

// A supposed value, last, against all that the cell holds.
std::vector<std::string> cell_rules(const Knowledge& knowledge, const Triple& supposed) {
  const Relation* const column = knowledge.relation(supposed.predicate);
  const std::size_t values = knowledge.contents().graph.candidates({supposed.subject, supposed.predicate, kAny}).size();
  if (column == nullptr || !column->from_table || values == 0) return {};
  std::string rule;
  for (std::size_t i = 0; i < values; ++i) rule += fmt::format("?r ?c ?{}, ", i);
  rule += "?r ?c ?v";
  for (std::size_t i = 0; i < values; ++i) rule += fmt::format(", differ(?{} ?v)", i);
  return {rule + " => !"};
}

std::vector<std::string> rules_called(const Knowledge& knowledge, const std::string& name,
                                      std::span<const Triple> premises) {
  static const std::vector<std::string_view> kLines = split_lines(embedded("lib/knowledge/owl-rl.rules"));
  std::vector<std::string> rules;
  for (const std::string_view line : kLines) {
    if (line.starts_with(name) && line.substr(name.size()).starts_with(": "))
      rules.emplace_back(line.substr(name.size() + 2));
  }
  if (!rules.empty() || premises.empty()) return rules;
  if (name == "unique-names") return {"?x owl:sameAs ?y, differ(?x ?y) => !"};
  if (name == "table-cell") rules = cell_rules(knowledge, premises.back());
  for (const Rule& rule : knowledge.contents().catalog.rules) {
    if (rule.name == name && (rule.from_operator || name == "table-cell" || name == "rdfs12"))
      rules.push_back(written_rule(rule));
  }
  if (!rules.empty()) return rules;
  const std::vector<std::string> members = list_words(knowledge.contents().graph, premises[0].object);
  rules = list_rules(name, members);
  return rules.empty() ? pair_rules(name, members, premises) : rules;
}

bool is_stated_there(const Knowledge& knowledge, const Derivation::Step& step) {
  const Graph& graph = knowledge.contents().graph;
  const std::optional<FactId> id = graph.find(step.triple);
  const auto origin = id && graph.triple(*id) == step.triple ? knowledge.origin({step.triple, *id}) : std::nullopt;
  return origin && origin->source == step.origin.source && origin->line == step.origin.line;
}

Status check_steps(const Knowledge& knowledge, const Derivation& proof, const Triple& supposed, const Triple& goal) {
  if (proof.steps.empty() || proof.steps.back().triple != goal)
    return fail("the last step is not what was to be shown");
  for (std::size_t i = 0; i < proof.steps.size(); ++i) {
    const Derivation::Step& step = proof.steps[i];
    if (step.assumed && (step.triple != supposed || supposed == Triple{}))
      return fail("step {} is only assumed", i + 1);
    if (step.assumed) continue;
    if (step.rule.empty() && !is_stated_there(knowledge, step))
      return fail("step {} is not stated where it says", i + 1);
    if (step.rule.empty()) continue;
    std::vector<Triple> premises;
    for (const std::uint32_t premise : step.premises) {
      if (premise >= i) return fail("step {} rests on one that does not come before it", i + 1);
      premises.push_back(proof.steps[premise].triple);
    }
    const auto gives_it = [&](const std::string& rule) {
      return StepCheck(knowledge, premises).follows(rule, step.triple);
    };
    if (std::ranges::none_of(rules_called(knowledge, step.rule, premises), gives_it)) {
      return fail("step {} does not follow by {}", i + 1, step.rule);
    }
  }
  return {};
}

}  // namespace

Status check_derivation(const Knowledge& knowledge, const Derivation& proof, const Triple& fact) {
  return check_steps(knowledge, proof, {}, fact);
}

Status check_contradiction(const Knowledge& knowledge, const Derivation& proof, const Triple& supposed) {
  return check_steps(knowledge, proof, supposed, {});
}

}  // namespace warrant::knowledge
