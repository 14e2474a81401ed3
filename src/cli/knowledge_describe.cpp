// `warrant knowledge describe`: what was read, and what was inferred about it.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/terminal.h"
#include "base/text.h"
#include "base/unicode.h"
#include "claims/dictionary/dictionary.h"
#include "cli/claim_options.h"
#include "cli/command.h"
#include "knowledge/evidence.h"
#include "knowledge/load.h"

namespace warrant::cli {
namespace {

using knowledge::Knowledge;

std::vector<std::string> relation_traits(const knowledge::Relation& relation) {
  std::vector<std::string> traits;
  if (relation.functional) traits.emplace_back("functional");
  if (relation.symmetric) traits.emplace_back("symmetric");
  if (relation.transitive) traits.emplace_back("transitive");
  return traits;
}

// Columns are shown with their tables.
std::vector<const knowledge::Relation*> graph_relations(const Knowledge& known) {
  std::vector<const knowledge::Relation*> relations;
  for (const knowledge::Relation& relation : known.relations()) {
    if (!relation.vocabulary && !relation.from_table) relations.push_back(&relation);
  }
  std::ranges::sort(relations, {}, &knowledge::Relation::name);
  return relations;
}

JsonObject described_table(const Knowledge& known, const knowledge::Table& table) {
  JsonArray columns;
  for (const knowledge::Column& column : table.columns) {
    const knowledge::Relation& relation = *known.relation(column.relation);
    columns.push_back(JsonObject{{"header", column.header},
                                 {"relation", relation.name},
                                 {"unit", relation.unit},
                                 {"inferred", column.inferred},
                                 {"filled", column.filled}});
  }
  return {{"source", table.source},        {"part", table.part},
          {"title", table.title},          {"complete", table.complete},
          {"rows", table.rows.size()},     {"nouns", json_strings(table.nouns)},
          {"columns", std::move(columns)}, {"notes", json_strings(table.notes)}};
}

JsonObject described_conflict(const Knowledge& known, const knowledge::Conflict& conflict) {
  JsonArray facts;
  for (const knowledge::Fact& fact : conflict.facts) {
    const knowledge::Origin origin = known.origin(fact).value();
    const JsonArray triple{known.display(fact.subject), known.display(fact.predicate), known.display(fact.object)};
    facts.push_back(JsonObject{{"triple", triple}, {"source", origin.source}, {"line", origin.line}});
  }
  return {{"rule", conflict.rule}, {"reason", conflict.reason}, {"facts", std::move(facts)}};
}

JsonObject described_knowledge(const Knowledge& known) {
  JsonArray sources;
  for (const knowledge::SourceInfo& source : known.sources()) {
    sources.push_back(JsonObject{{"name", source.name},
                                 {"location", source.location},
                                 {"format", source.format},
                                 {"facts", source.facts},
                                 {"sentences", source.sentences}});
  }
  JsonArray tables;
  for (const knowledge::Table& table : known.tables()) tables.push_back(described_table(known, table));
  JsonArray relations;
  for (const knowledge::Relation* relation : graph_relations(known)) {
    relations.push_back(JsonObject{{"name", relation->name},
                                   {"iri", known.iri(relation->id)},
                                   {"labels", json_strings(relation->labels)},
                                   {"traits", json_strings(relation_traits(*relation))}});
  }
  JsonArray conflicts;
  for (std::size_t i = 0; i < known.conflict_count(); ++i)
    conflicts.push_back(described_conflict(known, known.conflict(i)));
  return {{"version", known.version()},        {"stated", known.stated_count()},
          {"derived", known.derived_count()},  {"sources", std::move(sources)},
          {"tables", std::move(tables)},       {"relations", std::move(relations)},
          {"conflicts", std::move(conflicts)}, {"warnings", json_strings(known.warnings())}};
}

// A heading, then names and their descriptions in two columns.
void print_described(std::string_view heading, const std::vector<std::pair<std::string, std::string>>& lines) {
  if (lines.empty()) return;
  fmt::print("{}\n", Painter(stdout)(Colour::kBold, terminal_safe(heading)));
  std::size_t width = 0;
  for (const auto& [name, text] : lines) width = std::max(width, std::min<std::size_t>(count_code_points(name), 40));
  for (const auto& [name, text] : lines) {
    const std::string gap(text.empty() ? 0 : width + 2 - std::min(width, count_code_points(name)), ' ');
    fmt::print("  {}{}{}\n", terminal_safe(name), gap, terminal_safe(text));
  }
  fmt::print("\n");
}

void print_described_table(const Knowledge& known, const knowledge::Table& table) {
  std::vector<std::pair<std::string, std::string>> lines;
  for (const knowledge::Column& column : table.columns) {
    const bool has_gaps = column.filled < table.rows.size();
    lines.emplace_back(column.header, column.inferred + (has_gaps ? fmt::format("; {} filled", column.filled) : ""));
  }
  for (const std::string& note : table.notes) lines.emplace_back("(note)", note);
  print_described(fmt::format("{}: {} of the kind \"{}\"{}", describe(knowledge::Origin{table.source, 0, table.part}),
                              count_of(table.rows.size(), table.totals_of < 0 ? "row" : "total"),
                              table.nouns.empty() ? "row" : table.nouns[0],
                              table.rows.empty() ? "" : ", such as " + known.display(table.rows[0])),
                  lines);
}

void print_described_knowledge(const Knowledge& known) {
  std::vector<std::pair<std::string, std::string>> lines;
  for (const knowledge::SourceInfo& source : known.sources()) {
    std::string text = fmt::format("{}, {}", source.location, source.format);
    if (source.facts != 0) text += ", " + count_of(source.facts, "fact");
    if (source.sentences != 0) text += ", " + count_of(source.sentences, "sentence");
    lines.emplace_back(source.name, text);
  }
  print_described("Sources", std::exchange(lines, {}));
  for (const knowledge::Table& table : known.tables()) print_described_table(known, table);
  for (const knowledge::Relation* relation : graph_relations(known))
    lines.emplace_back(relation->name, join(relation_traits(*relation), ", "));
  print_described("Relations", std::exchange(lines, {}));
  for (std::size_t i = 0; i < known.conflict_count(); ++i) {
    lines.emplace_back(std::to_string(i + 1), describe(known, known.conflict(i)));
  }
  print_described("Conflicts", lines);
  fmt::print("{} stated, {} derived, {}\n", count_of(known.stated_count(), "fact"), known.derived_count(),
             count_of(known.conflict_count(), "conflict"));
}

Result<int> describe_knowledge(const Arguments& arguments) {
  if (arguments.has("draft") && arguments.has("json")) return fail("give --draft or --json, not both");
  const claims::Phrasings phrasings = WARRANT_TRY(read_phrasings(arguments));
  const knowledge::KnowledgePtr known =
      WARRANT_TRY(claims::load_described(arguments.list("knowledge"), phrasings, knowledge::default_load_options()));
  for (const std::string& warning : known->warnings()) print_notice(warning);
  if (arguments.has("draft")) {
    fmt::print("{}", claims::draft_dictionary(known, phrasings));
  } else if (arguments.has("json")) {
    print_json(described_knowledge(*known));
  } else {
    print_described_knowledge(*known);
  }
  return kExitSuccess;
}

const Registration kKnowledgeDescribe([] {
  return Command{
      .name = "knowledge describe",
      .summary = "Show what was read from the knowledge, and what was inferred about it",
      .example = "warrant knowledge describe -k products.csv",
      .options = {required(list_option("-k,--knowledge", "[NAME=]SOURCE",
                                       "A file, a folder, unix:PATH or a SPARQL endpoint")),
                  phrasings_option(),
                  flag_option("--draft", "Print a dictionary for --phrasings, with guesses and open questions"),
                  json_option()},
      .run = describe_knowledge};
});

}  // namespace
}  // namespace warrant::cli
