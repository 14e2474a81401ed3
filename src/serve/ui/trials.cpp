#include "serve/ui/trials.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "claims/dictionary/dictionary.h"
#include "claims/queries.h"
#include "knowledge/live_knowledge.h"
#include "serve/ui/claim_view.h"
#include "serve/ui/members.h"
#include "tools/claims/judgement.h"

namespace warrant::serve {
namespace {

constexpr std::size_t kShownCitedRows = 50;

struct CitedCell {
  const claims::Evidence* evidence = nullptr;
  claims::PartStatus status{};  // Of the part that cites it.
};
using CitedCells = std::multimap<std::string_view, CitedCell>;  // By the name of the row.

void gather_cited(const std::vector<claims::Evidence>& list, claims::PartStatus status, CitedCells& cited) {
  for (const claims::Evidence& evidence : list) {
    cited.emplace(evidence.triple[0], CitedCell{&evidence, status});
    gather_cited(evidence.premises, status, cited);
  }
}

// `{text, cited: [status]}` for each column. Rows may share a name, so the line decides.
JsonArray cells_of(const knowledge::Knowledge& known, const knowledge::Table& table, knowledge::TermId row,
                   const CitedCells& cited) {
  const auto [first, end] = cited.equal_range(known.display(row));
  JsonArray cells;
  for (const knowledge::Column& column : table.columns) {
    std::vector<std::string> values;
    std::set<std::string_view> statuses;
    for (const knowledge::Fact& fact : known.match({row, column.relation, knowledge::kAny})) {
      values.push_back(known.display(fact.object));
      const auto origin = known.origin(fact);
      for (auto each = first; origin && each != end; ++each) {
        const claims::Evidence& evidence = *each->second.evidence;
        const bool is_column = evidence.triple[1] == known.display(column.relation) ||
                               (column.link != knowledge::kAny && evidence.triple[1] == known.display(column.link));
        if (is_column && evidence.source == origin->source && evidence.line == origin->line)
          statuses.insert(name_of(each->second.status));
      }
    }
    cells.emplace_back(JsonObject{{"text", join(values, ", ")}, {"cited", json_strings(statuses)}});
  }
  return cells;
}

bool has_cited_cell(const JsonArray& cells) {
  return std::ranges::any_of(cells, [](const Json& cell) { return !cell.at("cited").get_array().empty(); });
}

// The cited rows of each table, with the row before and the row after.
JsonArray cited_tables(const knowledge::Knowledge& known, const CitedCells& cited) {
  JsonArray tables;
  for (const knowledge::Table& table : known.tables()) {
    if (std::ranges::none_of(cited, [&](const auto& each) { return each.second.evidence->source == table.source; }))
      continue;
    std::set<std::size_t> shown;
    std::size_t found = 0;
    for (std::size_t at = 0; at < table.rows.size(); ++at) {
      if (!cited.contains(known.display(table.rows[at])) ||
          !has_cited_cell(cells_of(known, table, table.rows[at], cited)))
        continue;
      if (++found <= kShownCitedRows) shown.insert({at > 0 ? at - 1 : at, at, std::min(at + 1, table.rows.size() - 1)});
    }
    if (shown.empty()) continue;
    JsonArray headers;
    for (const knowledge::Column& column : table.columns) headers.emplace_back(column.header);
    JsonArray rows;
    for (const std::size_t at : shown)
      rows.emplace_back(JsonObject{{"position", at}, {"cells", cells_of(known, table, table.rows[at], cited)}});
    tables.emplace_back(JsonObject{{"source", table.source},
                                   {"part", table.part},
                                   {"size", table.rows.size()},
                                   {"headers", std::move(headers)},
                                   {"rows", std::move(rows)},
                                   {"more_cited", found - std::min(found, kShownCitedRows)}});
  }
  return tables;
}

}  // namespace

Result<claims::Verifier> Trials::verifier() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> dictionary;
  dictionary.reserve(options_.phrasing_files.size());
  for (const std::string& file : options_.phrasing_files) dictionary.push_back(WARRANT_TRY(read_file(file)));
  if (verifier_ && dictionary == dictionary_ && knowledge_->refresh() == false && !knowledge_->is_stale())
    return *verifier_;

  // What cannot be loaded is an error each time: an older dictionary might show a column that is now private.
  verifier_.reset();
  claims::Phrasings phrasings = WARRANT_TRY(options_.read_phrasings());
  knowledge_ = WARRANT_TRY(knowledge::LiveKnowledge::open(
      options_.knowledge, claims::with_dictionary(knowledge::default_load_options(), phrasings, true)));
  WARRANT_TRY(claims::check_dictionary(knowledge_->current(), phrasings));
  dictionary_ = std::move(dictionary);
  return verifier_.emplace(knowledge_->current(), std::move(phrasings));
}

Result<JsonObject> Trials::judge(std::string_view request) {
  const Json given = WARRANT_TRY(parse_json(request));
  if (!given.is_object()) return fail(R"(send an object with "text")");
  const JsonObject arguments = only_members(given.get_object(), {"text", "context", "you", "now"});
  const claims::Verifier current = WARRANT_TRY(verifier());
  const tools::Judgement judgement =
      WARRANT_TRY(tools::judge_arguments(tools::kCheckReply, arguments, current, options_.policy));
  CitedCells cited;
  for (const auto& sentence : std::get<claims::ReplyVerdict>(judgement.answer).sentences) {
    for (const claims::Part& part : sentence.verdict.parts) gather_cited(part.evidence, part.status, cited);
  }
  const JsonObject output = tools::judgement_json(judgement);
  JsonObject shown = only_members(output, {"decision", "corrected", "unsupported_values"});
  shown["claims"] = claim_cards(arguments, output);
  shown["tables"] = cited_tables(*current.knowledge(), cited);
  return shown;
}

Result<JsonObject> Trials::catalog(std::string_view table) {
  const claims::Verifier current = WARRANT_TRY(verifier());
  JsonObject described = WARRANT_TRY(claims::describe_knowledge(current, table));
  described["warnings"] = json_strings(current.knowledge()->warnings());
  return described;
}

}  // namespace warrant::serve
