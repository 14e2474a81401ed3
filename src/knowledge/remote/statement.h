// Facts as remote sources give them, in the notation of "SPARQL 1.1 Query Results JSON Format".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace warrant::knowledge {

struct Node {
  enum class Kind : std::uint8_t { kIri, kBlank, kLiteral };

  Kind kind = Kind::kIri;
  std::string text;
  std::string datatype;
  std::string language;

  static Node iri(std::string text) { return {Kind::kIri, std::move(text)}; }
  static Node literal(std::string text) { return {Kind::kLiteral, std::move(text)}; }
  // From a short name such as "rdf:type".
  static Node vocabulary(std::string_view name);

  [[nodiscard]] bool is_iri() const { return kind == Kind::kIri; }
  friend bool operator==(const Node&, const Node&) = default;
};

struct Statement {
  Node subject;
  Node predicate;
  Node object;
  std::string place;  // Where the source says that it has this from, if it does.
};

// The rows of a whole answer.
Result<JsonArray> rows_of(JsonObject answer);
// A triple as a term is from RDF 1.2. No claim can name one, so such rows are passed over.
bool binds_triple_term(const Json& row);
Result<Node> node_at(const Json& row, std::string_view variable);
// Rows that bind s, p and o. A blank node's label holds within one answer, so `scope` goes before it.
Result<std::vector<Statement>> statements_in(const JsonArray& rows, std::string_view scope);
JsonArray rows_for(const std::vector<Statement>& statements);

// Escapes every byte that `is_kept` refuses.
std::string percent_encoded(std::string_view text, bool (*is_kept)(char));
// Whether a byte may stand between the angle brackets of an IRI.
bool fits_in_iri(char c);

}  // namespace warrant::knowledge
