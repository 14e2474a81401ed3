#include "knowledge/remote/sparql_query.h"

#include "base/text.h"
#include "knowledge/graph/name_index.h"
#include "knowledge/graph/vocabulary.h"
#include "knowledge/limits.h"
#include "knowledge/remote/statement.h"

namespace warrant::knowledge {
namespace {

std::string iri_values(std::string_view variable, const auto& iris) {
  std::string list;
  for (const auto& iri : iris) list.append(sparql_iri(iri)).append(" ");
  return fmt::format("VALUES {} {{ {}}}", variable, list);
}

// One more than may be used, so that too many are noticed.
std::string select_facts(std::string_view pattern) {
  return fmt::format("SELECT DISTINCT ?s ?p ?o WHERE {{ {} }} LIMIT {}", pattern, kRemoteFacts.value + 1);
}

std::string select_things(std::string_view pattern) {
  return fmt::format("SELECT DISTINCT ?s WHERE {{ {} }} LIMIT {}", pattern, kRemoteFacts.value + 1);
}

constexpr std::string_view kInEnglish = R"(FILTER(!isLiteral(?o) || lang(?o) = "" || langMatches(lang(?o), "en")))";

}  // namespace

// A store may expand \u escapes before it parses, and so see one in an escaped backslash that a "u"
// follows. No name holds a backslash or a control character, so each becomes a space.
std::string sparql_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"') quoted += '\\';
    quoted += c == '\\' || static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return quoted + '"';
}

std::string sparql_iri(std::string_view iri) { return "<" + percent_encoded(iri, fits_in_iri) + ">"; }

namespace sparql {

// From a sample, so that it is as quick on a large store.
std::string usual_namespaces() {
  return R"(SELECT ?s WHERE { { SELECT DISTINCT ?thing WHERE { ?thing ?p ?o FILTER(isIRI(?thing)) } LIMIT 10000 } )"
         R"(BIND(REPLACE(STR(?thing), "[^/#:]+$", "") AS ?s) )"
         R"(FILTER(!CONTAINS(?s, "//www.w3.org/") && !CONTAINS(?s, "//www.openlinksw.com/")) } )"
         R"(GROUP BY ?s ORDER BY DESC(COUNT(?thing)) ?s LIMIT 12)";
}

std::string labelled_with(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names) list += fmt::format("{0} {0}@en {0}^^xsd:string ", sparql_string(name));
  return fmt::format("PREFIX xsd: {} ", sparql_iri(vocabulary::kXsd)) +
         select_things(fmt::format("VALUES ?o {{ {}}} ?s ?p ?o {}", list, iri_values("?p", label_iris())));
}

std::string in_use(Iris iris) {
  return select_things(iri_values("?s", iris) + " FILTER(EXISTS { ?s ?p ?o } || EXISTS { ?other ?link ?s })");
}

std::string property_axioms() {
  return fmt::format("PREFIX owl: {} PREFIX rdfs: {} ", sparql_iri(vocabulary::kOwl), sparql_iri(vocabulary::kRdfs)) +
         select_facts(
             fmt::format("{{ VALUES ?p {{ owl:inverseOf owl:equivalentProperty rdfs:subPropertyOf }} ?s ?p ?o }} UNION "
                         "{{ VALUES ?o {{ owl:TransitiveProperty owl:SymmetricProperty owl:FunctionalProperty "
                         "owl:InverseFunctionalProperty }} ?s a ?o BIND({} AS ?p) }}",
                         sparql_iri(Node::vocabulary("rdf:type").text)));
}

std::string facts_about(Iris things, const std::set<std::string>& backward) {
  return select_facts(fmt::format("{{ {} ?s ?p ?o {} }} UNION {{ {} {} ?s ?p ?o }}", iri_values("?s", things),
                                  kInEnglish, iri_values("?o", things), iri_values("?p", backward)));
}

std::string facts_towards(Iris things, const std::set<std::string>& predicates) {
  return select_facts(fmt::format("{} {} ?s ?p ?o", iri_values("?o", things), iri_values("?p", predicates)));
}

std::string labels_of(Iris things) {
  return select_facts(
      fmt::format("{} {} ?s ?p ?o {}", iri_values("?s", things), iri_values("?p", label_iris()), kInEnglish));
}

}  // namespace sparql
}  // namespace warrant::knowledge
