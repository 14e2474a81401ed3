#include "claims/documents/cell_sentences.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "base/text.h"

namespace warrant::claims::prose {
namespace {

constexpr std::size_t kMostCells = 200;

// Empty unless the cell has just one value.
std::optional<knowledge::Fact> cell_of(const knowledge::Knowledge& knowledge, knowledge::TermId row,
                                       const knowledge::Column& column) {
  if (column.relation == knowledge::kAny) return std::nullopt;
  const std::vector<knowledge::Fact> facts = knowledge.match({row, column.relation, knowledge::kAny}, 2);
  return facts.size() == 1 ? std::optional(facts.front()) : std::nullopt;
}

// " hours", for "Meeting room hours", under which a bare number counts those.
std::string time_unit_in(std::string_view label) {
  static const std::string_view kTime = knowledge::find_unit("h")->dimension;
  for (const std::string_view word : split_words(label)) {
    const knowledge::Unit* const unit = knowledge::find_unit(to_lower(word));
    if (unit != nullptr && unit->dimension == kTime && word.size() > 3 && word.ends_with('s'))
      return " " + to_lower(word);
  }
  return {};
}

}  // namespace

std::vector<CellSentence> cell_sentences(const knowledge::Knowledge& knowledge, const knowledge::Table& table) {
  std::vector<CellSentence> sentences;
  if (table.columns.size() < 2 || table.rows.size() * table.columns.size() > kMostCells) return sentences;
  std::uint32_t number = 0;
  for (const knowledge::TermId row : table.rows) {
    ++number;
    const std::optional<knowledge::Fact> first = cell_of(knowledge, row, table.columns.front());
    if (!first && !table.columns.front().names_row) continue;
    const std::string name = knowledge.display(first ? first->object : row);
    // Tiers such as "28 to 15 days" are for formulas, which can place a figure among them.
    if (name.empty() || is_digit(name.front())) return {};
    for (const knowledge::Column& column : std::span(table.columns).subspan(1)) {
      const std::optional<knowledge::Fact> cell = cell_of(knowledge, row, column);
      const std::optional<knowledge::Origin> origin = cell ? knowledge.origin(*cell) : std::nullopt;
      if (!origin || knowledge.value(cell->object).kind == knowledge::Value::Kind::kBoolean) continue;
      if (column.names_row) return {};  // The first cell alone does not tell the rows apart.
      std::string label = fmt::format("{} {}", name, column.header);
      std::string value = knowledge.display(cell->object);
      if (std::ranges::all_of(value, is_digit)) value += time_unit_in(label);
      sentences.push_back({fmt::format("{}: {}", label, value), *origin, number});
    }
  }
  return sentences;
}

}  // namespace warrant::claims::prose
