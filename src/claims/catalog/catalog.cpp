#include "claims/catalog/catalog.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/catalog/gaps.h"
#include "claims/catalog/headers.h"
#include "claims/catalog/money.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

ColumnKind kind_of_column(knowledge::Value::Kind kind) {
  using Kind = knowledge::Value::Kind;
  if (kind == Kind::kNumber) return ColumnKind::kNumber;
  if (kind == Kind::kDate) return ColumnKind::kDate;
  return kind == Kind::kBoolean ? ColumnKind::kFlag : ColumnKind::kText;
}

}  // namespace

const Column* Table::own_date() const {
  std::vector<const Column*> dates;
  for (const Column& column : columns) {
    if (column.kind == ColumnKind::kDate && !column.is_private) dates.push_back(&column);
  }
  const auto is_chief = [](const Column* column) { return column->traits.has(Trait::kMain); };
  if (const auto chief = std::ranges::find_if(dates, is_chief); chief != dates.end()) return *chief;
  if (const auto start = std::ranges::find(dates, ColumnRole::kStart, &Column::role); start != dates.end())
    return *start;
  // Of "arrival" and "departure", the first.
  return dates.size() == 1 || (dates.size() == 2 && dates[0] + 1 == dates[1] && dates[0]->role == ColumnRole::kDate &&
                               dates[1]->role == ColumnRole::kDate && !dates[0]->has_times)
             ? dates.front()
             : nullptr;
}

const Column* Table::column_named(std::string_view wanted) const {
  if (const auto exact = std::ranges::find(columns, wanted, &Column::name); exact != columns.end()) return &*exact;
  const std::string key = knowledge::name_key(knowledge::identifier_words(wanted));
  const auto found = std::ranges::find_if(columns, [&](const Column& column) {
    return knowledge::name_key(knowledge::identifier_words(column.name)) == key ||
           knowledge::name_key(column.relation->name) == key;
  });
  return found == columns.end() ? nullptr : &*found;
}

const Column* Table::column_with(ColumnRole role) const {
  const auto found = std::ranges::find(columns, role, &Column::role);
  return found == columns.end() ? nullptr : &*found;
}

Catalog::Catalog(knowledge::KnowledgePtr knowledge, Phrasings phrasings)
    : knowledge_(std::move(knowledge)), phrasings_(std::move(phrasings)) {
  std::set<TermId> in_tables;
  for (const knowledge::Table& source : knowledge_->tables()) {
    add_table(source);
    for (const knowledge::Column& column : source.columns) in_tables.insert({column.relation, column.link});
  }
  for (Table& table : tables_) {
    for (Column& column : table.columns) {
      if (column.source->refers_to >= 0)
        column.refers_to = &tables_[static_cast<std::size_t>(column.source->refers_to)];
    }
  }
  for (const knowledge::Relation& relation : knowledge_->relations()) {
    if (relation.vocabulary || in_tables.contains(relation.id)) continue;
    predicates_.push_back({.name = relation.name,
                           .relation = &relation,
                           .kind = kind_of_column(relation.kind),
                           .unit = relation.unit,
                           .link = relation.id});
    interpret(predicates_.back(), *this);
    predicate_index_[relation.id] = &predicates_.back();
  }
  std::set<const knowledge::Unit*> currencies;
  for (Table& table : tables_) {
    for (Column& column : table.columns) {
      interpret(column, *this);
      const knowledge::Unit* unit = knowledge::find_unit(column.unit.substr(0, column.unit.find('/')));
      if (unit != nullptr && unit->is_money()) currencies.insert(unit);
    }
  }
  for (Table& table : tables_) {
    share_money_among_fields(table);
    find_the_chief_amount(table);
    explain_gaps(table, *knowledge_);
  }
  if (currencies.empty()) currencies = currencies_in_prose(*knowledge_);
  if (currencies.size() == 1) currency_ = *currencies.begin();
}

Catalog::~Catalog() = default;

void Catalog::add_table(const knowledge::Table& source) {
  const std::string plain = source.title.empty() ? source.source : source.title;
  std::string name = plain;
  for (int number = 2; table_named(name) != nullptr; ++number) name = fmt::format("{} {}", plain, number);
  Table& table = tables_.emplace_back(Table{.name = std::move(name), .source = &source});
  for (const knowledge::Column& column : source.columns) {
    const knowledge::Relation* relation = knowledge_->relation(column.relation);
    table.columns.push_back({.name = column.header,
                             .table = &table,
                             .relation = relation,
                             .source = &column,
                             .kind = kind_of_column(column.kind),
                             .unit = relation->unit,
                             .link = column.link});
  }
}

const Table* Catalog::table_named(std::string_view name) const {
  const auto found =
      std::ranges::find_if(tables_, [&](const Table& each) { return equals_ignoring_case(each.name, name); });
  return found == tables_.end() ? nullptr : &*found;
}

std::vector<const Table*> Catalog::tables_of(TermId row) const {
  std::vector<const Table*> found;
  for (const Table& table : tables_) {
    if (std::ranges::binary_search(table.rows(), row)) found.push_back(&table);
  }
  return found;
}

std::vector<std::string> Catalog::sample_of(const Column& column, std::size_t rows) const {
  std::set<TermId> terms;
  const auto take = [&](TermId subject) {
    for (const knowledge::Fact& fact : knowledge_->match({subject, column.relation->id, kAny}, rows))
      terms.insert(fact.object);
  };
  if (column.table == nullptr) {
    take(kAny);
  } else {
    const std::span<const TermId> all = column.table->rows();
    for (std::size_t i = 0; i < all.size() && terms.size() < column.source->distinct; i += (all.size() / rows) + 1)
      take(all[i]);
  }
  std::vector<std::string> texts;
  texts.reserve(terms.size());
  for (const TermId term : terms) texts.push_back(knowledge_->display(term));
  return texts;
}

const Column* Catalog::predicate(TermId relation) const {
  const auto found = predicate_index_.find(relation);
  return found == predicate_index_.end() ? nullptr : found->second;
}

}  // namespace warrant::claims
