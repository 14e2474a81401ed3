#include "knowledge/remote/excerpt.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "knowledge/contents.h"
#include "knowledge/evidence.h"
#include "knowledge/limits.h"
#include "knowledge/names.h"
#include "knowledge/reasoner/reasoner.h"

namespace warrant::knowledge {
namespace {

// More links of one kind than this lead from a hub, and are given only where the text names both ends.
constexpr std::size_t kMostLinksGiven = 32;

std::set<TermId> things_in(const Knowledge& knowledge, std::span<const std::string_view> words) {
  std::set<TermId> things;
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string name;
    for (const std::string_view word : words.subspan(first)) {
      name.append(name.empty() ? "" : " ").append(word);
      // The key of "France's" is "frances".
      for (const std::string& key : {name, name.ends_with('s') ? name.substr(0, name.size() - 1) : name}) {
        for (const TermId term : knowledge.named(key)) {
          if (!knowledge.is_literal(term)) things.insert(term);
        }
      }
      if (!knowledge.may_begin_name(name)) break;
    }
  }
  return things;
}

class ExcerptWriter {
 public:
  explicit ExcerptWriter(const Knowledge& knowledge)
      : knowledge_(knowledge), terms_(knowledge.contents().graph.terms) {}

  Result<std::vector<Statement>> write(const std::set<TermId>& named) {
    for (const TermId thing : named) {
      add_links({thing, kAny, kAny}, knowledge_.relations_from(thing));
      add_links({kAny, kAny, thing}, knowledge_.relations_to(thing));
      for (const TermId other : named) add_all({thing, kAny, other});
      WARRANT_TRY(kRemoteFacts.check(given_.size()));
    }
    while (!unintroduced_.empty()) {
      const TermId term = unintroduced_.back();
      unintroduced_.pop_back();
      introduce(term);
      WARRANT_TRY(kRemoteFacts.check(given_.size()));
    }
    return std::move(statements_);
  }

 private:
  void add_links(Triple pattern, const std::vector<TermId>& relations) {
    for (const TermId relation : relations) {
      pattern.predicate = relation;
      const std::vector<Fact> facts = knowledge_.match(pattern, kMostLinksGiven + 1);
      if (facts.size() > kMostLinksGiven) continue;
      for (const Fact& fact : facts) add(fact);
    }
  }

  void add_all(const Triple& pattern) {
    for (const Fact& fact : knowledge_.match(pattern)) add(fact);
  }

  // The client lacks the operator's rules, so it could not find every dispute again. It is told of
  // the dispute as a denial of the fact.
  void add(const Fact& fact) {
    if (!given_.insert(fact).second) return;
    Statement statement{node(fact.subject), node(fact.predicate), node(fact.object), source_of(knowledge_, fact)};
    if (const auto conflict = knowledge_.contested(fact)) {
      const Node denial{Node::Kind::kBlank, fmt::format("denial{}", given_.size())};
      const std::string reason = describe(knowledge_, *conflict);
      statements_.push_back({denial, Node::vocabulary("owl:sourceIndividual"), statement.subject, reason});
      statements_.push_back({denial, Node::vocabulary("owl:assertionProperty"), statement.predicate, reason});
      statements_.push_back({denial, Node::vocabulary("owl:targetIndividual"), statement.object, reason});
    }
    statements_.push_back(std::move(statement));
  }

  // Gives a term its names, and a class or relation its axioms.
  void introduce(TermId term) {
    const Relation* const relation = knowledge_.relation(term);
    const char* label = "skos:prefLabel";
    std::vector<std::string> names = relation != nullptr ? relation->labels : knowledge_.names(term);
    for (std::string& name : names) {
      statements_.push_back(
          {node(term), Node::vocabulary(std::exchange(label, "skos:altLabel")), Node::literal(std::move(name))});
    }
    const std::vector<ColumnRelation>& columns = knowledge_.contents().catalog.columns;
    if (const auto column = std::ranges::find(columns, term, &ColumnRelation::id);
        column != columns.end() && column->single_valued) {
      statements_.push_back(
          {node(term), Node::vocabulary("rdf:type"), Node::vocabulary("owl:FunctionalProperty"), "a table's column"});
    }
    if (relation == nullptr && !knowledge_.is_class(term)) return;
    const Graph& graph = knowledge_.contents().graph;
    for (const FactId id : graph.candidates({term, kAny, kAny})) {
      if (is_axiom(terms_, graph.triple(id))) add({graph.triple(id), id});
    }
    for (const TermId axiom : {"owl:inverseOf"_term, "owl:disjointWith"_term, "owl:propertyDisjointWith"_term}) {
      add_links({kAny, kAny, term}, {axiom});
    }
  }

  Node node(TermId term) {
    const std::string text(terms_.text(term));
    const TermId qualifier = terms_.qualifier(term);
    switch (terms_.kind(term)) {
      case TermKind::kLiteral:
        return {Node::Kind::kLiteral, text, terms_.iri(qualifier)};
      case TermKind::kTagged:
        return {Node::Kind::kLiteral, text, "", std::string(terms_.text(qualifier))};
      case TermKind::kQuantity:
        return Node::literal(to_string(knowledge_.value(term)));
      case TermKind::kCellText:  // A plain string would be read again, and version 1.10 become 1.1.
        return {Node::Kind::kLiteral, text, Node::vocabulary("xsd:normalizedString").text};
      case TermKind::kBlank:
        return {Node::Kind::kBlank, std::to_string(index_of(term))};
      default:
        break;
    }
    if (!terms_.is_vocabulary(term) && met_.insert(term).second) unintroduced_.push_back(term);
    if (terms_.kind(term) == TermKind::kIri) return Node::iri(terms_.iri(term));
    const std::string name =
        percent_encoded(replace_all(text, " ", "_"), [](char c) { return is_alnum(c) || c == '_'; });
    return Node::iri(fmt::format("urn:warrant:{}:{}:{}", knowledge_.version().substr(0, 8), index_of(term), name));
  }

  const Knowledge& knowledge_;
  const Terms& terms_;
  std::set<Triple> given_;
  std::set<TermId> met_;
  std::vector<TermId> unintroduced_;
  std::vector<Statement> statements_;
};

}  // namespace

Result<std::vector<Statement>> excerpt_for(const Knowledge& knowledge, std::string_view text) {
  WARRANT_TRY(kRemoteWords.check(split_words(text).size()));
  const std::string key = name_key(text);
  const std::set<TermId> named = things_in(knowledge, split_words(key));
  WARRANT_TRY(kRemoteWords.check(named.size()));
  return ExcerptWriter(knowledge).write(named);
}

}  // namespace warrant::knowledge
