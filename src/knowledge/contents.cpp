#include "knowledge/contents.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "knowledge/graph/literals.h"
#include "knowledge/names.h"
#include "knowledge/remote/address.h"

namespace warrant::knowledge {
namespace {

// From a sample spread over the relation's facts.
Value::Kind usual_kind(const Graph& graph, TermId relation) {
  constexpr std::size_t kSample = 16;
  const FactRun facts = graph.candidates({kAny, relation, kAny});
  std::array<std::size_t, 5> votes = {};
  for (std::size_t i = 0; i < facts.size(); i += facts.size() / kSample + 1) {
    ++votes.at(static_cast<std::size_t>(value_of(graph.terms, graph.triple(facts[i]).object).kind));
  }
  return static_cast<Value::Kind>(std::ranges::max_element(votes) - votes.begin());
}

Relation graph_relation(const Contents& contents, TermId id) {
  const Graph& graph = contents.graph;
  const auto is_a = [&](TermId kind) { return graph.has({id, "rdf:type"_term, kind}); };
  Relation relation{.id = id,
                    .labels = names_of(graph, contents.labels, id),
                    .kind = usual_kind(graph, id),
                    .functional = is_a("owl:FunctionalProperty"_term),
                    .symmetric = is_a("owl:SymmetricProperty"_term),
                    .transitive = is_a("owl:TransitiveProperty"_term),
                    .vocabulary = graph.terms.is_vocabulary(id)};
  // "firstAired" is already there as words.
  const std::string_view own = graph.terms.text(id);
  if (graph.terms.kind(id) == TermKind::kIri && identifier_words(own) != own) {
    std::erase(relation.labels, own);
  }
  if (relation.labels.empty()) relation.labels.emplace_back(own);
  relation.name = relation.labels.front();
  if (graph.terms.kind(id) == TermKind::kColumn) relation.unit = graph.terms.text(graph.terms.qualifier(id));
  return relation;
}

std::vector<Relation> describe_relations(const Contents& contents) {
  std::vector<Relation> relations;
  relations.reserve(contents.catalog.relations.size());
  for (const TermId id : contents.catalog.relations) relations.push_back(graph_relation(contents, id));
  for (const ColumnRelation& column : contents.catalog.columns) {
    Relation& relation = *std::ranges::lower_bound(relations, column.id, {}, &Relation::id);
    relation.from_table = column.closed;
    relation.identifies = column.identifies;
    relation.labels.insert(relation.labels.end(), column.other_labels.begin(), column.other_labels.end());
  }
  return relations;
}

std::string version_of(const Sources& sources) {
  Sha256 hash;
  const auto add = [&](std::string_view field) { hash.update(fmt::format("{}:{}", field.size(), field)); };
  for (const SourceFile& file : sources.files) {
    add(file.source);
    add(file.name);
    add(file.options.text);
    add(file.digest->view());
    if (file.is_partial && !file.is_supplied) add("partial");
  }
  for (const SourceSpec& remote : sources.remotes) add(public_spec(remote));
  if (!sources.column_rules.empty()) add(sources.column_rules);
  return hash.finish().hex();
}

}  // namespace

Contents::Contents(Index index, Sources from, LoadOptions how)
    : Index(std::move(index)),
      sources(std::move(from)),
      options(std::move(how)),
      rules(catalog.rules),
      vocabulary_use(vocabulary_in(graph)),
      labels(label_relations(graph.terms)),
      warnings(sources.warnings) {
  relations = describe_relations(*this);
  for (std::size_t i = 0; i < catalog.tables.size(); ++i) catalog.tables[i].rows = catalog.table_rows[i];
  for (std::size_t i = 0; i < sources.files.size(); ++i) {
    SourceFile& file = sources.files[i];
    file.digest = catalog.files[i].digest;
    source_infos.push_back({file.source, file.path.empty() ? file.name : file.path.native(), file.format,
                            catalog.files[i].facts, catalog.files[i].sentences});
  }
  for (const SourceSpec& remote : sources.remotes) {
    source_infos.push_back(
        {remote.name, public_address(remote), remote.kind == SourceSpec::Kind::kSparql ? "sparql" : "socket"});
  }
  warnings.insert(warnings.end(), catalog.warnings.begin(), catalog.warnings.end());
  version = version_of(sources);
}

}  // namespace warrant::knowledge
