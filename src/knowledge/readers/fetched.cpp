#include "base/json.h"
#include "knowledge/readers/rdf_terms.h"
#include "knowledge/readers/readers.h"
#include "knowledge/remote/statement.h"

namespace warrant::knowledge {
namespace {

Result<TermId> fetched_term(RdfTerms& terms, const Node& node) {
  if (node.is_iri()) return terms.iri(node.text);
  if (node.kind == Node::Kind::kBlank) return terms.blank(node.text);
  const TermId datatype = node.datatype.empty() ? kAny : WARRANT_TRY(terms.iri(node.datatype));
  return terms.literal(node.text, datatype, node.language);
}

}  // namespace

Status read_fetched(std::string_view rows, Sink& sink) {
  const Json parsed = WARRANT_TRY(parse_json(rows));
  RdfTerms terms(sink);
  std::string place;
  for (const Statement& statement : WARRANT_TRY(statements_in(parsed.as_array(), ""))) {
    if (statement.place != place) sink.begin(sink.file_number(), place = statement.place);
    Triple triple;
    triple.subject = WARRANT_TRY(fetched_term(terms, statement.subject));
    triple.predicate = WARRANT_TRY(fetched_term(terms, statement.predicate));
    triple.object = WARRANT_TRY(fetched_term(terms, statement.object));
    WARRANT_TRY(sink.state(triple, 0));
  }
  return {};
}

}  // namespace warrant::knowledge
