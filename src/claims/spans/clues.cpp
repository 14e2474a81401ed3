#include "claims/spans/clues.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

namespace warrant::claims {
namespace {

constexpr std::size_t kMostRowsLedTo = 400;    // What more rows have tells none of them apart.
constexpr std::size_t kMostRowsScanned = 200;  // Numbers and dates have no index.
constexpr std::size_t kMostCellsWorded = 12;
constexpr int kJoinsFollowed = 2;

namespace strength {
constexpr float kName = 3;
constexpr float kValue = 2;
constexpr float kDescription = 1.5F;
constexpr float kDay = 1.5F;
constexpr float kAmount = 1;
constexpr float kVague = 0.6F;  // A month, a small number or a word.
constexpr float kOfParent = 0.9F;
constexpr float kOfChild = 0.6F;
}  // namespace strength

void keep_rows_of(const Table& table, std::vector<TermId>& rows) {
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  std::erase_if(rows, [&](TermId row) { return !std::ranges::binary_search(table.rows(), row); });
  if (rows.size() > kMostRowsLedTo) rows.clear();
}

bool falls_on(const knowledge::Date& cell, const knowledge::Date& said) {
  return (said.year == 0 || said.year == cell.year) && (said.month == 0 || said.month == cell.month) &&
         (said.day == 0 || said.day == cell.day) && (said.second < 0 || said.month != 0 || said.second == cell.second);
}

float strength_of(const Mention& mention) {
  if (!mention.value) return mention.is_description ? strength::kDescription : strength::kValue;
  const StatedValue& value = *mention.value;
  if (value.is_date) return value.date.day != 0 ? strength::kDay : mention.holdings.empty() ? strength::kVague : 1;
  constexpr double kSmall = 20;
  return value.could_be_year || (value.units.empty() && value.number.to_double() < kSmall) ? strength::kVague
                                                                                           : strength::kAmount;
}

}  // namespace

Clue::Clue(const Catalog& catalog, const Item& item)
    : catalog_(catalog), mention_(item.mention), span_(item.span), word_(item.mention ? nullptr : item.word) {}

std::vector<TermId> Clue::cells_with_its_word() const {
  std::vector<TermId> found;
  if (!word_) return found;
  for (const std::string& form : {word_->key, word_->plural ? word_->base : word_->key + "s"}) {
    const std::span<const TermId> cells = catalog_.knowledge().with_word(form);
    if (cells.size() <= kMostCellsWorded) found.insert(found.end(), cells.begin(), cells.end());
  }
  return found;
}

const Clue::Lead& Clue::in(const Table& table) const {
  const auto [place, is_new] = leads_.try_emplace(&table);
  if (!is_new) return place->second;
  Lead lead = through_parents(table, kJoinsFollowed);
  if (lead.rows.empty()) lead = through_children(table, kJoinsFollowed);
  if (lead.rows.size() == table.rows().size() && lead.rows.size() > 1) lead = {};
  return place->second = std::move(lead);
}

Clue::Lead Clue::held_in(const Table& table) const {
  const auto [place, is_new] = held_.try_emplace(&table);
  if (!is_new) return place->second;
  const knowledge::Knowledge& knowledge = catalog_.knowledge();
  Lead lead{.strength = mention_ ? strength_of(*mention_) : strength::kVague};
  const std::vector<TermId> worded = cells_with_its_word();
  const auto add_holders = [&](const Column& column, TermId cell) {
    for (const knowledge::Fact& fact : knowledge.match({kAny, column.relation->id, cell}, kMostRowsLedTo + 1))
      lead.rows.push_back(fact.subject);
  };
  for (const Column& column : table.columns) {
    if (column.is_private || column.kind != ColumnKind::kText) continue;
    for (const TermId cell : worded) add_holders(column, cell);
  }
  if (mention_) {
    // A small number is seldom meant as the id that it also is.
    const bool may_name = !mention_->is_number() || (mention_->value->units.empty() && mention_->text.size() > 2);
    for (const NamedRow& row : mention_->rows) {
      if (row.table == &table && may_name) lead.rows.push_back(row.term);
    }
    if (!lead.rows.empty()) lead.strength = strength::kName;
    for (const Holding& holding : lead.rows.empty() ? std::span(mention_->holdings) : std::span<const Holding>()) {
      if (holding.column->table == &table && may_name) add_holders(*holding.column, holding.term);
    }
    if (lead.rows.empty() && mention_->value) add_rows_with_its_value(table, lead.rows);
  }
  keep_rows_of(table, lead.rows);
  return place->second = std::move(lead);
}

void Clue::add_rows_with_its_value(const Table& table, std::vector<TermId>& rows) const {
  const StatedValue& said = *mention_->value;
  if (table.rows().size() > kMostRowsScanned || (said.bound != Bound::kExact && mention_->months.empty()) ||
      (said.is_date && said.date == knowledge::Date{}))
    return;
  const knowledge::Knowledge& knowledge = catalog_.knowledge();
  const auto is_it = [&](const knowledge::Value& cell) {
    if (cell.kind == knowledge::Value::Kind::kNumber)
      return !said.is_date && (cell.number == said.number || cell.number.to_double() == -said.number.to_double());
    if (cell.kind != knowledge::Value::Kind::kDate || !said.is_date) return false;
    return falls_on(cell.date, said.date) || std::ranges::any_of(mention_->months, [&](const StatedValue& month) {
             return falls_on(cell.date, month.date);
           });
  };
  for (const Column& column : table.columns) {
    if (column.is_private || (said.is_date ? !column.is_dated() : column.kind != ColumnKind::kNumber)) continue;
    // Columns with one header are one relation, so another table's rows come along.
    for (const knowledge::Fact& fact : knowledge.match({kAny, column.relation->id, kAny}, 4 * kMostRowsScanned)) {
      if (is_it(knowledge.value(fact.object))) rows.push_back(fact.subject);
    }
  }
}

// A customer's name points to her orders, and to their lines.
Clue::Lead Clue::through_parents(const Table& table, int depth) const {
  Lead lead = held_in(table);
  if (!lead.rows.empty() || depth == 0) return lead;
  lead.strength = 0;
  for (const Column& column : table.columns) {
    if (column.refers_to == nullptr || column.refers_to == &table || column.is_private) continue;
    const Lead parents = through_parents(*column.refers_to, depth - 1);
    for (const TermId parent : parents.rows) {
      for (const knowledge::Fact& fact : catalog_.knowledge().match({kAny, column.link, parent}, kMostRowsLedTo + 1))
        lead.rows.push_back(fact.subject);
      lead.strength = std::max(lead.strength, std::min(parents.strength, strength::kValue) * strength::kOfParent);
    }
  }
  keep_rows_of(table, lead.rows);
  return lead;
}

// An order's number points to its customer.
Clue::Lead Clue::through_children(const Table& table, int depth) const {
  Lead lead;
  for (const Table& other : catalog_.tables()) {
    for (const Column& column : other.columns) {
      if (column.refers_to != &table || &other == &table || column.is_private) continue;
      Lead children = through_parents(other, kJoinsFollowed);
      if (children.rows.empty() && depth > 1) children = through_children(other, depth - 1);
      for (const TermId child : children.rows) {
        for (const knowledge::Fact& fact : catalog_.knowledge().match({child, column.link, kAny}))
          lead.rows.push_back(fact.object);
        lead.strength = std::max(lead.strength, children.strength * strength::kOfChild);
      }
    }
  }
  keep_rows_of(table, lead.rows);
  return lead;
}

bool is_a_clue(const Item& item) {
  if (item.mention) return !item.mention->is_unknown() && !item.mention->is_ordinal && !item.is_optional;
  return item.is_content_word() && item.word->key.size() > 2 && !item.has(Tag::kFiller) && !item.has(Tag::kLight) &&
         !item.has(Tag::kSpeech) && !item.has(Tag::kHead);
}

Focus focus_in(const Table& table, std::span<const WeighedClue> clues, float near) {
  std::map<TermId, float> scores;
  for (const auto& [clue, weight] : clues) {
    const Clue::Lead& lead = clue->in(table);
    for (const TermId row : lead.rows) scores[row] += weight * lead.strength;
  }
  Focus focus;
  for (const auto& [row, score] : scores) focus.score = std::max(focus.score, score);
  constexpr float kRounding = 0.999F;
  for (const auto& [row, score] : scores) {
    if (score >= focus.score * near * kRounding) focus.rows.push_back(row);
  }
  return focus;
}

}  // namespace warrant::claims
