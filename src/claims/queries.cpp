#include "claims/queries.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "base/unicode.h"
#include "claims/domain.h"
#include "claims/formula/formula_json.h"
#include "claims/layers.h"
#include "claims/remote_verdicts.h"
#include "claims/staleness.h"
#include "claims/text_reader.h"
#include "claims/topic.h"

namespace warrant::claims {
namespace queries {
namespace {

// A description is for reading, so past these it says how many more there are.
constexpr std::size_t kDetailedColumns = 200;  // In all the tables. With more, each table gives only their names.
constexpr std::size_t kMostTables = 100;
constexpr std::size_t kMostPredicates = 200;
constexpr std::size_t kFewValues = 8;
constexpr std::size_t kValuesOfOneTable = 30;
constexpr std::size_t kExamples = 2;
constexpr std::size_t kRowsSampled = 2000;
constexpr std::size_t kLongestValue = 60;

constexpr auto kKinds = std::to_array<std::string_view>({"text", "number", "date", "time", "flag"});
constexpr auto kRoles = std::to_array<std::string_view>(
    {"key", "name", "measure", "category", "flag", "status", "period", "start", "end", "date", "text"});
static_assert(kRoles.size() == static_cast<std::size_t>(ColumnRole::kText) + 1);

Result<Circumstances> checked_circumstances(const VerifyOptions& options) {
  Circumstances circumstances = circumstances_of(options);
  if (options.currency.empty()) return circumstances;
  if (circumstances.currency == nullptr || !circumstances.currency->is_money())
    return fail("\"{}\" is no currency; give a code such as USD or EUR", utf8_prefix(options.currency, kLongestValue));
  return circumstances;
}

// The names and words in a formula, by which remote sources are asked.
void add_words(const Json& json, std::string& words) {
  if (json.is_string()) words.append(json.get_string()).append(".\n");
  if (const JsonArray* items = json.if_array()) {
    for (const Json& item : *items) add_words(item, words);
  } else if (const JsonObject* members = json.if_object()) {
    for (const auto& member : *members) add_words(member.value(), words);
  }
}

knowledge::Consultation ask_about(const Verifier& verifier, const Json& formula) {
  knowledge::Question question;
  add_words(formula, question.text);
  knowledge::Transcript unkept;
  return consult(*verifier.knowledge(), question, verifier.transcript() != nullptr ? *verifier.transcript() : unkept);
}

Result<Verdict> judge_formula(const Verifier& verifier, const Json& json, const Policy& policy,
                              const VerifyOptions& options) {
  const Formula claim = WARRANT_TRY(formula_from_json(verifier.catalog(), json, FormulaSort::kClaim));
  Circumstances circumstances = WARRANT_TRY(checked_circumstances(options));
  auto [part, about] = WARRANT_TRY(verifier.evaluator().judge(claim, circumstances));
  const std::string text = part.reading;
  part.text = text;
  part.span = {0, text.size()};
  // "5 is 5" holds, but is no fact of the knowledge.
  const auto is_set = [](const Formula& each) { return operation_of(each.op).gives == FormulaSort::kSet; };
  Decomposed decomposed;
  decomposed.parts.push_back({std::move(part), about, !any_within(claim, is_set)});
  decomposed.off_topic = off_topic(verifier.domain().vocabulary, options.prompt, decomposed.parts);
  for (auto& each : decomposed.parts) mark_stale(*verifier.knowledge(), each.part);
  return run_layers(text, std::move(decomposed), policy, options.work_check);
}

Result<JsonObject> compute_locally(const Verifier& verifier, const Json& json, const VerifyOptions& options) {
  const Formula asked = WARRANT_TRY(formula_from_json(verifier.catalog(), json));
  Circumstances circumstances = WARRANT_TRY(checked_circumstances(options));
  const Computed computed = WARRANT_TRY(verifier.evaluator().compute(asked, circumstances));
  const JsonObject part = to_json(computed.part);
  JsonObject result;
  result["value"] = computed.value;
  if (!computed.unit.empty()) result["unit"] = computed.unit;
  if (!computed.part.reading.empty() && !computed.part.contested) result["sentence"] = computed.part.reading;
  for (const char* key : {"detail", "candidates", "teach", "notes", "contested", "evidence"}) {
    if (const Json* member = part.if_contains(key)) result[key] = *member;
  }
  return result;
}

// The first distinct values of a column, in the order of its rows.
std::vector<std::string> sample_of(const Catalog& catalog, const Column& column, std::size_t wanted) {
  const std::span<const TermId> rows = column.table->rows();
  std::vector<TermId> seen;
  std::vector<std::string> values;
  for (const TermId row : rows.first(std::min(rows.size(), kRowsSampled))) {
    for (const knowledge::Fact& fact : catalog.knowledge().match({row, column.relation->id, kAny}, wanted)) {
      if (std::ranges::count(seen, fact.object) != 0) continue;
      seen.push_back(fact.object);
      const std::string text = catalog.knowledge().display(fact.object);
      values.push_back(text.size() > kLongestValue ? fmt::format("{}…", utf8_prefix(text, kLongestValue)) : text);
      if (values.size() == wanted) return values;
    }
  }
  return values;
}

JsonObject describe_column(const Catalog& catalog, const Column& column, std::size_t most_values) {
  JsonObject json;
  json["name"] = column.name;
  json["kind"] = kKinds.at(static_cast<std::size_t>(column.kind));
  if (column.table != nullptr) json["role"] = kRoles.at(static_cast<std::size_t>(column.role));
  if (!column.unit.empty()) json["unit"] = column.unit;
  if (column.unit.empty() && !column.dimension.empty()) json["measures"] = column.dimension;
  if (column.exponent != 0) json["exponent"] = column.exponent;
  if (column.refers_to != nullptr) json["refers_to"] = column.refers_to->name;
  if (column.table == nullptr) {
    if (column.relation->functional) json["functional"] = true;
    return json;
  }
  const std::size_t rows = column.table->rows().size();
  if (column.source->filled < rows) json["empty"] = rows - column.source->filled;
  if (column.kind == ColumnKind::kFlag) return json;
  const bool is_category =
      column.role == ColumnRole::kCategory || column.role == ColumnRole::kStatus || column.role == ColumnRole::kPeriod;
  const std::vector<std::string> values = sample_of(catalog, column, is_category ? most_values : kExamples);
  const bool is_all = is_category && values.size() >= column.source->distinct;
  if (is_category && !is_all) json["distinct"] = column.source->distinct;
  json[is_all ? "values" : "examples"] = json_strings(values);
  return json;
}

// With `most_values` of zero, the columns are only named.
JsonObject describe_table(const Catalog& catalog, const Table& table, std::size_t most_values) {
  JsonObject json;
  json["name"] = table.name;
  json["source"] = table.source->source;
  json["rows"] = table.rows().size();
  json["complete"] = table.source->complete;
  JsonArray columns;
  for (const Column& column : table.columns) {
    if (column.is_private) continue;
    columns.push_back(most_values == 0 ? Json(column.name) : Json(describe_column(catalog, column, most_values)));
  }
  json["columns"] = std::move(columns);
  return json;
}

void describe_graph(const Catalog& catalog, JsonObject& json) {
  JsonArray predicates;
  std::size_t more = 0;
  for (const Column& predicate : catalog.predicates()) {
    if (predicate.is_private) continue;
    if (predicates.size() == kMostPredicates) {
      ++more;
    } else {
      predicates.emplace_back(describe_column(catalog, predicate, 0));
    }
  }
  if (!predicates.empty()) json["predicates"] = std::move(predicates);
  if (more != 0) json["more_predicates"] = more;
}

}  // namespace
}  // namespace queries

Result<JsonObject> compute(const Verifier& verifier, const Json& formula, const VerifyOptions& options) {
  Result<JsonObject> local = queries::compute_locally(verifier, formula, options);
  if (!verifier.knowledge()->has_remote_sources() || (local && !local->at("value").is_null())) return local;
  const knowledge::Consultation consulted = queries::ask_about(verifier, formula);
  if (consulted.knowledge) return queries::compute_locally(verifier.over(consulted.knowledge), formula, options);
  return consulted.failures.empty() ? local : fail("{}", join(consulted.failures, " "));
}

Result<JsonObject> describe_knowledge(const Verifier& verifier, std::string_view table) {
  const Catalog& catalog = verifier.catalog();
  JsonObject json;
  JsonArray tables;
  if (!table.empty()) {
    const Table* wanted = catalog.table_named(table);
    if (wanted == nullptr) return fail("{}", no_such_table(catalog, table));
    tables.emplace_back(queries::describe_table(catalog, *wanted, queries::kValuesOfOneTable));
    json["tables"] = std::move(tables);
    return json;
  }
  std::size_t columns = 0;
  for (const Table& each : catalog.tables()) columns += each.columns.size();
  for (const Table& each : catalog.tables()) {
    if (tables.size() == queries::kMostTables) break;
    tables.emplace_back(
        queries::describe_table(catalog, each, columns > queries::kDetailedColumns ? 0 : queries::kFewValues));
  }
  json["tables"] = std::move(tables);
  if (catalog.tables().size() > queries::kMostTables)
    json["more_tables"] = catalog.tables().size() - queries::kMostTables;
  queries::describe_graph(catalog, json);
  if (catalog.currency() != nullptr) json["currency"] = catalog.currency()->symbol;
  JsonArray documents;
  for (const knowledge::SourceInfo& source : catalog.knowledge().sources()) {
    if (source.sentences != 0 && documents.size() < queries::kMostTables)
      documents.emplace_back(source.location.substr(source.location.rfind('/') + 1));
  }
  if (!documents.empty()) json["documents"] = std::move(documents);
  return json;
}

Result<Verdict> verify_formula(const Verifier& verifier, const Json& formula, const Policy& policy,
                               const VerifyOptions& options) {
  Result<Verdict> local = queries::judge_formula(verifier, formula, policy, options);
  if (!verifier.knowledge()->has_remote_sources() || (!local && local.error().code == kLimitExceeded)) return local;
  const knowledge::Consultation consulted = queries::ask_about(verifier, formula);
  // A predicate may be known on one side only.
  std::optional<Verdict> remote;
  if (consulted.knowledge) {
    Result<Verdict> judged = queries::judge_formula(verifier.over(consulted.knowledge), formula, policy, options);
    if (judged) remote = std::move(*judged);
    if (!judged && !local) return judged;
  }
  if (!local && !remote) return consulted.failures.empty() ? local : fail("{}", join(consulted.failures, " "));
  return joint_verdict(local ? std::move(*local) : Verdict(), std::move(remote), consulted);
}

}  // namespace warrant::claims
