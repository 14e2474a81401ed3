#include "knowledge/reasoner/axiom_rules.h"

#include <algorithm>
#include <map>
#include <string>

#include "base/embedded.h"
#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/names.h"

namespace warrant::knowledge {
namespace {

// Reads one line of the built-in file, whose header gives the notation.
class BuiltInRuleReader {
 public:
  Rule read(std::string_view line) {
    const std::size_t colon = line.find(": ");
    const std::size_t arrow = line.find(" => ");
    Rule rule{.name = std::string(line.substr(0, colon))};
    for (std::string_view part : split(line.substr(colon + 2, arrow - colon - 2), ',')) {
      part = trim(part);
      if (part.ends_with(')')) {
        rule.tests.push_back(test(part));
        continue;
      }
      if (part.starts_with('*')) rule.single_step = rule.body.size();
      rule.body.push_back(atom(part.substr(part.starts_with('*') ? 1 : 0)));
    }
    const std::string_view head = line.substr(arrow + 4);
    if (head.starts_with("! ")) {
      rule.reason = head.substr(2);
    } else {
      rule.head = atom(head);
    }
    return rule;
  }

 private:
  Operand operand(std::string_view word) {
    if (word.starts_with('?')) {
      return Operand::variable(variables_.try_emplace(word, variables_.size()).first->second);
    }
    WARRANT_CHECK(vocabulary::find(word) != kAny);
    return Operand::constant(vocabulary::find(word));
  }

  Atom atom(std::string_view text) {
    const std::vector<std::string_view> words = split_words(text);
    return {operand(words.at(0)), operand(words.at(1)), operand(words.at(2))};
  }

  Test test(std::string_view text) {
    using enum Test::Kind;
    static const std::map<std::string_view, Test::Kind> kKinds = {
        {"distinct", kDistinct}, {"differ", kDiffer}, {"equal", kEqual},        {"zero", kZero},
        {"one", kOne},           {"stored", kStored}, {"ill-typed", kIllTyped}, {"outside", kOutside}};
    const std::size_t open = text.find('(');
    const auto words = split_words(text.substr(open + 1, text.size() - open - 2));
    return {kKinds.at(text.substr(0, open)), operand(words.front()), operand(words.back())};
  }

  std::map<std::string_view, std::size_t> variables_;
};

// Empty unless the list is well formed: one first and one rest for each node, down to nil.
std::vector<TermId> list_members(const Graph& graph, TermId node) {
  const std::size_t nodes = graph.candidates({kAny, "rdf:rest"_term, kAny}).size();
  std::vector<TermId> members;
  while (node != "rdf:nil"_term) {
    const auto first = graph.candidates({node, "rdf:first"_term, kAny});
    const auto rest = graph.candidates({node, "rdf:rest"_term, kAny});
    if (first.size() != 1 || rest.size() != 1 || members.size() == nodes) return {};
    members.push_back(graph.triple(first[0]).object);
    node = graph.triple(rest[0]).object;
  }
  return members;
}

class ListRuleWriter {
 public:
  ListRuleWriter(const Triple& axiom, std::vector<TermId> members, std::vector<Rule>& rules)
      : axiom_(axiom), owner_(term(axiom.subject)), members_(std::move(members)), rules_(rules) {}

  void chain() {
    Rule& rule = start("prp-spo2");
    for (std::size_t i = 0; i < members_.size(); ++i) {
      rule.body.push_back({var(i), term(members_[i]), var(i + 1)});
    }
    rule.head = {var(0), owner_, var(members_.size())};
  }

  void key() {
    Rule& rule = start("prp-key");
    for (const Operand thing : {var(0), var(1)}) {
      rule.body.push_back({thing, type_, owner_});
      for (std::size_t i = 0; i < members_.size(); ++i) {
        rule.body.push_back({thing, term(members_[i]), var(i + 2)});
      }
    }
    rule.head = {var(0), term("owl:sameAs"_term), var(1)};
  }

  // With cax-sco, scm-int does the work of cls-int2, and scm-uni that of cls-uni.
  void intersection() {
    Rule& rule = start("cls-int1");
    for (const TermId member : members_) rule.body.push_back({var(0), type_, term(member)});
    rule.head = {var(0), type_, owner_};
    for (const TermId member : members_) start("scm-int").head = {owner_, subclass_, term(member)};
  }

  void union_of() {
    for (const TermId member : members_) start("scm-uni").head = {term(member), subclass_, owner_};
  }

  void one_of() {
    for (const TermId member : members_) start("cls-oo").head = {term(member), type_, owner_};
  }

  void all_different() {
    forbid_pairs(axiom_.predicate == "owl:members"_term ? "eq-diff2" : "eq-diff3", "owl:AllDifferent"_term,
                 {{var(0), term("owl:sameAs"_term), var(1)}}, "two things are both the same and different");
  }

  void all_disjoint_classes() {
    forbid_pairs("cax-adc", "owl:AllDisjointClasses"_term, {{var(2), type_, var(0)}, {var(2), type_, var(1)}},
                 "a thing belongs to two disjoint classes");
  }

  void all_disjoint_properties() {
    forbid_pairs("prp-adp", "owl:AllDisjointProperties"_term, {{var(2), var(0), var(3)}, {var(2), var(1), var(3)}},
                 "two disjoint properties link the same things");
  }

 private:
  static Operand term(TermId id) { return Operand::constant(id); }
  static Operand var(std::size_t number) { return Operand::variable(number); }

  // The axiom is the first premise, so that it shows in derivations.
  Rule& start(std::string name) {
    const Atom axiom = {owner_, term(axiom_.predicate), term(axiom_.object)};
    return rules_.emplace_back(Rule{.name = std::move(name), .body = {axiom}});
  }

  // One rule for all pairs of members, which are the variables 0 and 1.
  void forbid_pairs(std::string name, TermId kind, const std::vector<Atom>& premises, std::string reason) {
    Rule& rule = start(std::move(name));
    rule.body.push_back({owner_, type_, term(kind)});
    rule.body.insert(rule.body.end(), premises.begin(), premises.end());
    rule.tests = {{Test::Kind::kMember, var(0), var(0)},
                  {Test::Kind::kMember, var(1), var(1)},
                  {Test::Kind::kDistinct, var(0), var(1)}};
    rule.members = members_;
    std::ranges::sort(rule.members);
    rule.reason = std::move(reason);
  }

  Triple axiom_;
  Operand owner_;
  Operand type_ = term("rdf:type"_term);
  Operand subclass_ = term("rdfs:subClassOf"_term);
  std::vector<TermId> members_;
  std::vector<Rule>& rules_;
};

}  // namespace

std::span<const Rule> built_in_rules() {
  static const std::vector<Rule> kRules = [] {
    std::vector<Rule> rules;
    for (const std::string_view line : split_lines(embedded(kBuiltInRulesFile))) {
      if (!line.empty() && line[0] != '#') rules.push_back(BuiltInRuleReader().read(line));
    }
    return rules;
  }();
  return kRules;
}

Result<std::vector<Rule>> rules_from_lists(const Graph& graph) {
  struct ListAxiom {
    TermId predicate;
    TermId subject_class;
    void (ListRuleWriter::*write)();
  };
  static constexpr auto kAxioms = std::to_array<ListAxiom>({
      {"owl:propertyChainAxiom"_term, kAny, &ListRuleWriter::chain},
      {"owl:hasKey"_term, kAny, &ListRuleWriter::key},
      {"owl:intersectionOf"_term, kAny, &ListRuleWriter::intersection},
      {"owl:unionOf"_term, kAny, &ListRuleWriter::union_of},
      {"owl:oneOf"_term, kAny, &ListRuleWriter::one_of},
      {"owl:members"_term, "owl:AllDifferent"_term, &ListRuleWriter::all_different},
      {"owl:distinctMembers"_term, "owl:AllDifferent"_term, &ListRuleWriter::all_different},
      {"owl:members"_term, "owl:AllDisjointClasses"_term, &ListRuleWriter::all_disjoint_classes},
      {"owl:members"_term, "owl:AllDisjointProperties"_term, &ListRuleWriter::all_disjoint_properties},
  });
  std::vector<Rule> rules;
  for (const auto& [predicate, subject_class, write] : kAxioms) {
    for (const FactId id : graph.candidates({kAny, predicate, kAny})) {
      const Triple axiom = graph.triple(id);
      if (subject_class != kAny && !graph.has({axiom.subject, "rdf:type"_term, subject_class})) continue;
      std::vector<TermId> members = list_members(graph, axiom.object);
      if (!members.empty()) (ListRuleWriter(axiom, std::move(members), rules).*write)();
    }
  }
  for (const Rule& rule : rules) {
    if (rule.body.size() > kRuleSize.value) {
      return fail_with(kLimitExceeded, "the owl:{} of {} is {}", graph.terms.text(rule.body[0][1].term()),
                       graph.terms.text(rule.body[0][0].term()), kRuleSize.refuse().value().message);
    }
  }
  return rules;
}

std::vector<Rule> rules_from_containers(Graph& graph) {
  const auto rdfs = [&](std::string_view name) {
    return graph.terms.add_iri(std::string(vocabulary::kRdfs).append(name));
  };
  std::vector<Rule> rules;
  for (const TermId predicate : graph.predicates({})) {
    if (!graph.terms.is_vocabulary(predicate) || !graph.terms.text(predicate).starts_with('_')) continue;
    const Operand numbered = Operand::constant(predicate);
    for (const auto& [link, object] : {std::pair("rdf:type"_term, rdfs("ContainerMembershipProperty")),
                                       std::pair("rdfs:subPropertyOf"_term, rdfs("member"))}) {
      rules.push_back({.name = "rdfs12",
                       .body = {{Operand::variable(0), numbered, Operand::variable(1)}},
                       .head = Atom{numbered, Operand::constant(link), Operand::constant(object)}});
    }
  }
  return rules;
}

std::vector<Rule> rules_from_columns(const Terms& terms, std::span<const TermId> columns) {
  const Operand row = Operand::variable(0);
  const Operand one = Operand::variable(1);
  const Operand other = Operand::variable(2);
  std::map<std::string, std::vector<TermId>> by_name;
  std::vector<Rule> rules;
  for (const TermId column : columns) {
    std::vector<TermId>& namesakes = by_name[name_key(terms.text(column))];
    namesakes.push_back(column);
    for (const TermId namesake : namesakes) {
      rules.push_back({.name = std::string(kTableCellRule),
                       .body = {{row, Operand::constant(namesake), one}, {row, Operand::constant(column), other}},
                       .tests = {{Test::Kind::kDiffer, one, other}},
                       .reason = std::string(kTableCellReason)});
    }
  }
  return rules;
}

}  // namespace warrant::knowledge
