// The text of the SPARQL queries. Whatever comes from a claim or from an answer enters a query only
// through sparql_string() or sparql_iri(), and only as a member of a VALUES list.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

namespace warrant::knowledge {

std::string sparql_string(std::string_view text);
std::string sparql_iri(std::string_view iri);

namespace sparql {

using Iris = std::span<const std::string>;

// These bind ?s alone.
std::string usual_namespaces();
std::string labelled_with(std::span<const std::string> names);
std::string in_use(Iris iris);

// These bind ?s, ?p and ?o.
std::string property_axioms();
// All that is said of the things, and what points to them by one of `backward`.
std::string facts_about(Iris things, const std::set<std::string>& backward);
std::string facts_towards(Iris things, const std::set<std::string>& predicates);
std::string labels_of(Iris things);

}  // namespace sparql
}  // namespace warrant::knowledge
