#include "knowledge/build.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>

#include "base/text.h"
#include "knowledge/graph/vocabulary.h"
#include "knowledge/readers/datalog/datalog.h"
#include "knowledge/readers/readers.h"
#include "knowledge/reasoner/axiom_rules.h"
#include "knowledge/stored/rows.h"
#include "knowledge/tables/column_rules.h"
#include "knowledge/tables/import.h"

namespace warrant::knowledge {

namespace {

// Whether the start of an XML file declares RDF's namespace, in UTF-8 or UTF-16.
bool names_rdf(std::string_view start) {
  std::string text(start.substr(0, 16 * kKiB));
  std::erase(text, '\0');
  return contains(text, vocabulary::kRdf);
}

}  // namespace

Status read_format(Input& input, Sink& sink) {
  if (sink.file().as_rows) return read_rows(WARRANT_TRY(input.all()), sink);
  const std::string& format = sink.file().format;
  if (format == "turtle" || format == "trig" || format == "ntriples" || format == "nquads") {
    return read_turtle_family(input, sink);
  }
  if (format == "rdfxml" || format == "xml") {
    // An .owl file is as often Turtle.
    const std::string_view start = trim(strip_byte_order_mark(WARRANT_TRY(input.peek())));
    const bool is_turtle = start.starts_with('@') || start.starts_with('#') || start.starts_with("PREFIX");
    if (is_turtle) return read_turtle_family(input, sink);
    if (format == "rdfxml" || names_rdf(start)) return read_rdf_xml(input, sink);
  }
  if (format == kFetchedFormat) return read_fetched(WARRANT_TRY(input.all()), sink);
  if (format == "xlsx") return read_xlsx(WARRANT_TRY(input.all()), sink);
  if (format == "docx") return read_docx(WARRANT_TRY(input.all()), sink);
  if (format == "pdf") return read_pdf(WARRANT_TRY(input.all()), sink);
  if (format == "sqlite") return read_sqlite(WARRANT_TRY(input.all()), sink);

  std::string text = WARRANT_TRY(input.all_as_text(LegacyText::kReadAsWindows1252));
  // Lines that end as on an old Mac would be one line, and one comment would hide every rule after it.
  if (!contains(text, "\n")) std::ranges::replace(text, '\r', '\n');
  if (format == "json") return read_json(text, sink);
  if (format == "yaml") return read_yaml(text, sink);
  if (format == "xml") return read_xml_records(text, sink);
  if (format == "jsonl") return read_json_lines(text, sink);
  if (format == "html") return read_html(text, sink);
  if (format == "markdown" || (format == "text" && !looks_tab_separated(text))) return read_document(text, sink);
  if (format != "datalog") return read_delimited(text, sink);
  sink.add_rules(std::move(text));
  return {};
}

namespace {

Status read_files(const Sources& sources, const LoadOptions& options, Sink& sink) {
  const std::uint64_t total = sources.total_size();
  std::uint64_t done = 0;
  for (std::size_t i = 0; i < sources.files.size(); ++i) {
    sink.begin(i);
    Input input(sink.file(), [&](std::uint64_t bytes) {
      if (options.progress) options.progress("reading", done += bytes, total);
    });
    if (const Status read = read_format(input, sink); !read) return failure_in(sink.file().name, read.error());
    WARRANT_TRY(Status(sink.table_status()));
    sink.index().catalog.files[i].digest = input.digest();
  }
  return {};
}

// A file in a folder may be a placeholder, but a whole source that says nothing is a mistake.
Status check_none_is_empty(const Sources& sources, Sink& sink) {
  std::set<std::size_t> waiting;
  for (const Sink::RuleFile& rules : sink.rule_files()) waiting.insert(rules.file);
  for (const Sheet& sheet : sink.sheets()) waiting.insert(sheet.files[0].file);
  for (std::size_t i = 0; i < sources.files.size(); ++i) {
    const FileSummary& summary = sink.index().catalog.files[i];
    if (summary.facts != 0 || summary.sentences != 0 || waiting.contains(i) || sources.files[i].may_be_empty) continue;
    return fail("{}: line 1: the file is empty: it holds no row, statement or sentence", sources.files[i].name);
  }
  return {};
}

// What is used as a predicate, is declared to be one, or heads a column.
std::vector<TermId> find_relations(const Index& index) {
  const Graph& graph = index.graph;
  std::vector<TermId> relations = graph.predicates({});
  const auto add = [&](const Triple& pattern, bool with_objects) {
    for (const FactId id : graph.candidates(pattern)) {
      relations.push_back(graph.triple(id).subject);
      if (with_objects) relations.push_back(graph.triple(id).object);
    }
  };
  for (const TermId kind :
       {"rdf:Property"_term, "owl:ObjectProperty"_term, "owl:DatatypeProperty"_term, "owl:FunctionalProperty"_term,
        "owl:InverseFunctionalProperty"_term, "owl:TransitiveProperty"_term, "owl:SymmetricProperty"_term,
        "owl:AsymmetricProperty"_term, "owl:IrreflexiveProperty"_term}) {
    add({kAny, "rdf:type"_term, kind}, false);
  }
  for (const TermId axiom : {"rdfs:domain"_term, "rdfs:range"_term, "owl:propertyChainAxiom"_term})
    add({kAny, axiom, kAny}, false);
  for (const TermId axiom : {"rdfs:subPropertyOf"_term, "owl:inverseOf"_term, "owl:equivalentProperty"_term,
                             "owl:propertyDisjointWith"_term}) {
    add({kAny, axiom, kAny}, true);
  }
  for (const FactId id : graph.candidates({kAny, "owl:assertionProperty"_term, kAny}))
    relations.push_back(graph.triple(id).object);
  for (const ColumnRelation& column : index.catalog.columns) relations.push_back(column.id);
  for (const Rule& rule : index.catalog.rules) {
    if (rule.from_operator && rule.head) relations.push_back((*rule.head)[1].term());
  }
  std::ranges::sort(relations);
  relations.erase(std::unique(relations.begin(), relations.end()), relations.end());
  return relations;
}

Status draw_consequences(Index& index, bool cells_may_clash) {
  std::vector<Rule>& rules = index.catalog.rules;
  std::ranges::move(WARRANT_TRY(rules_from_lists(index.graph)), std::back_inserter(rules));
  std::ranges::move(rules_from_containers(index.graph), std::back_inserter(rules));
  std::vector<TermId> single_valued;
  for (const ColumnRelation& column : index.catalog.columns) {
    if (column.single_valued && cells_may_clash) single_valued.push_back(column.id);
  }
  std::ranges::move(rules_from_columns(index.graph.terms, single_valued), std::back_inserter(rules));
  index.findings = WARRANT_TRY(reason(index.graph, RuleSet(rules), reasoning_budget(index.graph.size())));
  return {};
}

}  // namespace

Result<Index> build_index(const Sources& sources, const LoadOptions& options) {
  constexpr std::uint64_t kSteps = 3;
  const auto report = [&](std::uint64_t step) {
    if (options.progress) options.progress("indexing", step, kSteps);
  };
  Index index;
  Sink sink(index, sources);
  if (sources.before_reading) WARRANT_TRY(sources.before_reading(sink));
  WARRANT_TRY(read_files(sources, options, sink));
  report(0);
  WARRANT_TRY(check_none_is_empty(sources, sink));
  WARRANT_TRY(apply_column_rules(options.column_rules, sink.sheets(), sources));
  const bool share_rows = WARRANT_TRY(import_tables(sink));
  index.graph.build_index();
  if (!sink.rule_files().empty()) {
    WARRANT_TRY(read_datalog(sink, find_relations(index)));
    index.graph.build_index();
  }
  report(1);
  WARRANT_TRY(draw_consequences(index, share_rows || !sink.rule_files().empty()));
  report(2);
  index.catalog.relations = find_relations(index);
  index.names = NameIndex(index.graph, index.catalog.relations);
  std::ranges::sort(index.quotes.writable(), {},
                    [](const QuotedSentence& quote) { return std::tuple(quote.key, quote.segment, quote.line); });
  report(kSteps);
  return index;
}

}  // namespace warrant::knowledge
