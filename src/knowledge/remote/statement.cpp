#include "knowledge/remote/statement.h"

#include <algorithm>

#include "base/text.h"
#include "knowledge/graph/vocabulary.h"

namespace warrant::knowledge {
namespace {

Failure not_sparql_results() { return fail("its answer is not in the form of SPARQL results"); }

JsonObject binding_for(const Node& node) {
  const char* const other_type = node.kind == Node::Kind::kBlank ? "bnode" : "literal";
  JsonObject binding{{"type", node.is_iri() ? "uri" : other_type}, {"value", node.text}};
  if (!node.datatype.empty()) binding["datatype"] = node.datatype;
  if (!node.language.empty()) binding["xml:lang"] = node.language;
  return binding;
}

}  // namespace

Node Node::vocabulary(std::string_view name) {
  const std::size_t colon = name.find(':');
  const auto* const prefix = std::ranges::find(vocabulary::kPrefixes, name.substr(0, colon), &vocabulary::Prefix::name);
  WARRANT_CHECK(prefix != vocabulary::kPrefixes.end());
  return iri(std::string(prefix->iri).append(name.substr(colon + 1)));
}

Result<JsonArray> rows_of(JsonObject answer) {
  const JsonObject* const results = object_at(answer, "results");
  if (results == nullptr || array_at(*results, "bindings") == nullptr) return not_sparql_results();
  return std::move(answer["results"].get_object()["bindings"].get_array());
}

bool binds_triple_term(const Json& row) {
  return row.is_object() && std::ranges::any_of(row.get_object(), [](const auto& binding) {
           return binding.value().is_object() && string_at(binding.value().get_object(), "type") == "triple";
         });
}

Result<Node> node_at(const Json& row, std::string_view variable) {
  const JsonObject* const binding = row.is_object() ? object_at(row.get_object(), variable) : nullptr;
  if (binding == nullptr) return not_sparql_results();
  const std::string_view type = string_at(*binding, "type").value_or("");
  const std::optional<std::string_view> value = string_at(*binding, "value");
  if (!value) return not_sparql_results();
  if (type == "uri") return Node::iri(std::string(*value));
  if (type == "bnode") return Node{Node::Kind::kBlank, std::string(*value)};
  // The second is from a draft of the format, and is what Virtuoso sends.
  if (type != "literal" && type != "typed-literal") return not_sparql_results();
  return Node{Node::Kind::kLiteral, std::string(*value), std::string(string_at(*binding, "datatype").value_or("")),
              std::string(string_at(*binding, "xml:lang").value_or(""))};
}

Result<std::vector<Statement>> statements_in(const JsonArray& rows, std::string_view scope) {
  std::vector<Statement> statements;
  for (const Json& row : rows) {
    if (binds_triple_term(row)) continue;
    Statement& statement = statements.emplace_back();
    statement.subject = WARRANT_TRY(node_at(row, "s"));
    statement.predicate = WARRANT_TRY(node_at(row, "p"));
    statement.object = WARRANT_TRY(node_at(row, "o"));
    if (Result<Node> place = node_at(row, "place")) statement.place = std::move(place->text);
    if (statement.subject.kind == Node::Kind::kLiteral || !statement.predicate.is_iri()) return not_sparql_results();
    for (Node* const node : {&statement.subject, &statement.object}) {
      if (node->kind == Node::Kind::kBlank) node->text.insert(0, scope);
    }
  }
  return statements;
}

JsonArray rows_for(const std::vector<Statement>& statements) {
  JsonArray rows;
  for (const Statement& statement : statements) {
    JsonObject row{{"s", binding_for(statement.subject)},
                   {"p", binding_for(statement.predicate)},
                   {"o", binding_for(statement.object)}};
    if (!statement.place.empty()) row["place"] = binding_for(Node::literal(statement.place));
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string percent_encoded(std::string_view text, bool (*is_kept)(char)) {
  std::string encoded;
  for (const char c : text) {
    if (is_kept(c)) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

bool fits_in_iri(char c) { return static_cast<unsigned char>(c) > ' ' && !contains("<>\"{}|^`\\\x7F", {&c, 1}); }

}  // namespace warrant::knowledge
