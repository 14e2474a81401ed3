// Finds the things that a text names in a triple store, and gathers what surrounds them. Every fact
// gathered is in the store, and a graph is open, so what is left out can only leave a claim unknown.
#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "knowledge/graph/vocabulary.h"
#include "knowledge/limits.h"
#include "knowledge/remote/fetch.h"
#include "knowledge/remote/phrases.h"
#include "knowledge/remote/sparql_query.h"

namespace warrant::knowledge {
namespace {

using IriSet = std::set<std::string>;

constexpr std::size_t kValuesPerQuery = 200;
// A link is followed where a thing has few of its kind: up to a city's country, not down to its streets.
constexpr std::size_t kWidestFollowed = 8;
constexpr std::size_t kMostNeighbours = 400;

IriSet vocabulary_iris(std::initializer_list<std::string_view> names) {
  IriSet iris;
  for (const std::string_view name : names) iris.insert(Node::vocabulary(name).text);
  return iris;
}

bool is_vocabulary_iri(std::string_view iri) {
  return iri.starts_with(vocabulary::kRdf) || iri.starts_with(vocabulary::kRdfs) || iri.starts_with(vocabulary::kOwl) ||
         iri.starts_with(vocabulary::kXsd);
}

// Which links to follow, by what the axioms say of them.
struct Routes {
  IriSet onward = vocabulary_iris({"owl:sameAs"});  // From any thing reached, not only from those named.
  // Pointing to a thing, these can contradict what is said of it.
  IriSet binding =
      vocabulary_iris({"owl:sameAs", "owl:differentFrom", "owl:inverseOf", "owl:disjointWith", "owl:equivalentClass",
                       "owl:equivalentProperty", "owl:complementOf", "owl:propertyDisjointWith"});
  IriSet backward;  // And these only add to it.

  explicit Routes(const std::vector<Statement>& axioms) {
    IriSet functional;
    for (const auto& [property, kind, value, place] : axioms) {
      if (value == Node::vocabulary("owl:TransitiveProperty")) onward.insert(property.text);
      if (value == Node::vocabulary("owl:SymmetricProperty")) backward.insert(property.text);
      if (value == Node::vocabulary("owl:FunctionalProperty")) functional.insert(property.text);
      if (value == Node::vocabulary("owl:InverseFunctionalProperty")) binding.insert(property.text);
    }
    std::ranges::set_intersection(functional, backward, std::inserter(binding, binding.end()));
    const auto size = [&] { return onward.size() + binding.size() + backward.size() + functional.size(); };
    for (std::size_t before = 0; std::exchange(before, size()) != size();) {
      for (const Statement& axiom : axioms) inherit(axiom, functional);
    }
  }

 private:
  void inherit(const Statement& axiom, IriSet& functional) {
    static const Node kType = Node::vocabulary("rdf:type");
    static const Node kInverse = Node::vocabulary("owl:inverseOf");
    static const Node kSubProperty = Node::vocabulary("rdfs:subPropertyOf");
    if (axiom.predicate == kType || !axiom.subject.is_iri() || !axiom.object.is_iri()) return;
    const auto pass = [&](const std::string& from, const std::string& to) {
      if (onward.contains(from)) onward.insert(to);
      if (axiom.predicate == kInverse) {
        (functional.contains(from) ? binding : backward).insert(to);
        return;
      }
      for (IriSet* const kind : {&binding, &backward, &functional}) {
        if (kind->contains(from)) kind->insert(to);
      }
    };
    pass(axiom.object.text, axiom.subject.text);
    if (axiom.predicate != kSubProperty) pass(axiom.subject.text, axiom.object.text);
  }
};

void add_local_axioms(const Knowledge& local, std::vector<Statement>& axioms) {
  const TermId type = Knowledge::type_relation();
  for (const Triple& pattern : {Triple{kAny, "owl:inverseOf"_term, kAny},
                                {kAny, "rdfs:subPropertyOf"_term, kAny},
                                {kAny, type, "owl:TransitiveProperty"_term},
                                {kAny, type, "owl:SymmetricProperty"_term},
                                {kAny, type, "owl:FunctionalProperty"_term},
                                {kAny, type, "owl:InverseFunctionalProperty"_term}}) {
    for (const Fact& fact : local.match(pattern)) {
      if (local.iri(fact.subject).empty() || local.iri(fact.object).empty()) continue;
      axioms.push_back({Node::iri(local.iri(fact.subject)), Node::iri(local.iri(fact.predicate)),
                        Node::iri(local.iri(fact.object))});
    }
  }
}

// Sends a query for each slice of `values`, and gives all their rows, or none past the limit.
class SlicedQuery {
 public:
  explicit SlicedQuery(Channel& channel) : channel_(channel) {}

  Result<std::vector<std::string>> things(std::span<const std::string> values, const auto& query) {
    std::vector<std::string> found;
    WARRANT_TRY(each_answer(values, query, [&](const JsonArray& rows) -> Status {
      for (const Json& row : rows) {
        if (binds_triple_term(row)) continue;
        Node node = WARRANT_TRY(node_at(row, "s"));
        if (node.is_iri()) found.push_back(std::move(node.text));
      }
      return kRemoteFacts.check(std::max(rows.size(), found.size()));
    }));
    return found;
  }

  Result<std::vector<Statement>> facts(std::span<const std::string> values, const auto& query) {
    std::vector<Statement> found;
    WARRANT_TRY(each_answer(values, query, [&](const JsonArray& rows) -> Status {
      std::ranges::move(WARRANT_TRY(statements_in(rows, fmt::format("{}.", ++answers_))), std::back_inserter(found));
      return kRemoteFacts.check(std::max(rows.size(), found.size()));
    }));
    // A store's order is its own, and must not choose among derivations.
    std::ranges::sort(found, {},
                      [](const Statement& s) { return std::tie(s.subject.text, s.predicate.text, s.object.text); });
    return found;
  }

 private:
  Status each_answer(std::span<const std::string> values, const auto& query, const auto& take) {
    while (!values.empty()) {
      const std::span<const std::string> slice = values.first(std::min(values.size(), kValuesPerQuery));
      values = values.subspan(slice.size());
      JsonObject answer = WARRANT_TRY(channel_.ask(query(slice)));
      WARRANT_TRY(take(WARRANT_TRY(rows_of(std::move(answer)))));
    }
    return {};
  }

  Channel& channel_;
  std::size_t answers_ = 0;
};

class Gatherer {
 public:
  Gatherer(SlicedQuery& query, Routes routes) : query_(query), routes_(std::move(routes)) {}

  Result<std::vector<Statement>> gather(const IriSet& named) {
    WARRANT_TRY(describe(named, true));
    while (!terms_.empty() || !neighbours_.empty()) {
      WARRANT_TRY(kRemoteRounds.check(++rounds_));
      const IriSet terms = std::exchange(terms_, {});
      IriSet all = std::exchange(neighbours_, {});
      if (described_.size() + all.size() > named.size() + kMostNeighbours) all.clear();
      all.insert(terms.begin(), terms.end());
      const Status described = describe(all, false);
      if (!described && described.error().code != kLimitExceeded) return fail(described.error());
      if (!described) WARRANT_TRY(describe(terms, false));
    }
    std::vector<std::string> nameless;
    std::ranges::set_difference(mentioned_, described_, std::back_inserter(nameless));
    std::ranges::move(WARRANT_TRY(query_.facts(nameless, sparql::labels_of)), std::back_inserter(statements_));
    return std::move(statements_);
  }

 private:
  // A thing's own facts come whole or not at all, so that none is taken without its rival.
  Status describe(const IriSet& wanted, bool are_named) {
    std::vector<std::string> things;
    std::ranges::set_difference(wanted, described_, std::back_inserter(things));
    std::vector<Statement> found =
        WARRANT_TRY(query_.facts(things, [&](auto slice) { return sparql::facts_about(slice, routes_.binding); }));
    if (!routes_.backward.empty()) {
      Result<std::vector<Statement>> more =
          query_.facts(things, [&](auto slice) { return sparql::facts_towards(slice, routes_.backward); });
      if (!more && more.error().code != kLimitExceeded) return fail(more.error());
      if (more) std::ranges::move(*more, std::back_inserter(found));
    }
    described_.insert(things.begin(), things.end());
    follow(found, are_named);
    std::ranges::move(found, std::back_inserter(statements_));
    return {};
  }

  void follow(const std::vector<Statement>& found, bool from_named) {
    std::map<std::tuple<std::string_view, std::string_view, bool>, IriSet> links;
    for (const auto& [subject, predicate, object, place] : found) {
      if (is_new(predicate)) terms_.insert(predicate.text);
      for (const bool is_object : {true, false}) {
        const Node& end = is_object ? object : subject;
        if (!is_new(end)) continue;
        mentioned_.insert(end.text);
        if (is_vocabulary_iri(predicate.text) && !routes_.onward.contains(predicate.text)) {
          terms_.insert(end.text);
        } else if (from_named || routes_.onward.contains(predicate.text)) {
          links[{(is_object ? subject : object).text, predicate.text, is_object}].insert(end.text);
        }
      }
    }
    for (auto& [link, ends] : links) {
      if (ends.size() <= kWidestFollowed) neighbours_.merge(ends);
    }
  }

  [[nodiscard]] bool is_new(const Node& node) const {
    return node.is_iri() && !described_.contains(node.text) && !is_vocabulary_iri(node.text);
  }

  SlicedQuery& query_;
  Routes routes_;
  std::vector<Statement> statements_;
  IriSet described_;
  IriSet mentioned_;
  IriSet terms_;  // Classes and properties that are still to be described.
  IriSet neighbours_;
  std::size_t rounds_ = 0;
};

Result<std::vector<std::string>> namespaces_of(Channel& channel) {
  std::vector<std::string> found;
  if (const std::string& given = channel.remote().options.base; !given.empty()) {
    for (const std::string_view space : split(given, ',')) found.emplace_back(space);
    return found;
  }
  JsonObject answer = WARRANT_TRY(channel.ask_rarely(sparql::usual_namespaces()));
  for (const Json& row : WARRANT_TRY(rows_of(std::move(answer)))) {
    if (!binds_triple_term(row)) found.push_back(WARRANT_TRY(node_at(row, "s")).text);
  }
  return found;
}

Result<IriSet> things_named_in(std::string_view text, Channel& channel, SlicedQuery& query) {
  const std::vector<std::string> names = possible_names(loose_words(text));
  IriSet guessed;
  for (const std::string& space : WARRANT_TRY(namespaces_of(channel))) {
    for (const std::string& name : names) {
      for (const std::string& ending : local_names(name)) guessed.insert(space + ending);
    }
  }
  IriSet things;
  const std::vector<std::string> iris(guessed.begin(), guessed.end());
  std::ranges::move(WARRANT_TRY(query.things(names, sparql::labelled_with)), std::inserter(things, things.end()));
  std::ranges::move(WARRANT_TRY(query.things(iris, sparql::in_use)), std::inserter(things, things.end()));
  return things;
}

}  // namespace

Result<Fetched> fetch_from_sparql(Channel& channel, std::string_view text, const Knowledge& local) {
  SlicedQuery query(channel);
  const IriSet named = WARRANT_TRY(things_named_in(text, channel, query));
  if (named.empty()) return Fetched{};
  JsonObject answer = WARRANT_TRY(channel.ask_rarely(sparql::property_axioms()));
  const JsonArray rows = WARRANT_TRY(rows_of(std::move(answer)));
  WARRANT_TRY(kRemoteFacts.check(rows.size()));
  std::vector<Statement> axioms = WARRANT_TRY(statements_in(rows, ""));
  add_local_axioms(local, axioms);
  std::vector<Statement> statements = WARRANT_TRY(Gatherer(query, Routes(axioms)).gather(named));
  return Fetched{std::move(statements)};
}

}  // namespace warrant::knowledge
