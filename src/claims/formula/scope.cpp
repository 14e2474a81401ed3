#include "claims/formula/scope.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/formula/templates.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

const Column* public_column(const Table* table, std::string_view name) {
  const Column* column = table == nullptr ? nullptr : table->column_named(name);
  return column == nullptr || column->is_private ? nullptr : column;
}

const Column* predicate_called(const Catalog& catalog, std::string_view name) {
  const std::deque<Column>& all = catalog.predicates();
  auto found = std::ranges::find(all, name, &Column::name);
  if (found == all.end()) {
    const std::string key = knowledge::name_key(knowledge::identifier_words(name));
    found = std::ranges::find_if(all, [&](const Column& each) { return knowledge::name_key(each.name) == key; });
  }
  return found == all.end() || found->is_private ? nullptr : &*found;
}

bool is_thing_of(const Catalog& catalog, TermId term, const Table* table) {
  return table == nullptr ? !catalog.knowledge().is_literal(term) : std::ranges::binary_search(table->rows(), term);
}

std::vector<TermId> row_at_place(const Catalog& catalog, std::string_view name) {
  const std::string joint = fmt::format(" {} ", formula_words("row").front());
  const std::size_t cut = name.rfind(joint);
  const Table* table = cut == std::string_view::npos ? nullptr : catalog.table_named(name.substr(0, cut));
  if (table == nullptr) return {};
  const std::int64_t place = parse_integer(name.substr(cut + joint.size())).value_or(0);
  if (place < 1 || place > std::ssize(table->rows())) return {};
  return {table->rows()[static_cast<std::size_t>(place - 1)]};
}

// Whether the term is called so by a private column, as its row or its cell, and by no other.
bool is_secret_name(const Catalog& catalog, TermId term, std::string_view key) {
  const knowledge::Knowledge& knowledge = catalog.knowledge();
  const auto spells_it = [&](const knowledge::Fact& cell) {
    return knowledge::name_key(knowledge.display(cell.object)) == key;
  };
  bool is_secret = false;
  for (const Table& table : catalog.tables()) {
    const bool is_row = std::ranges::binary_search(table.rows(), term);
    for (const Column& column : table.columns) {
      const TermId relation = column.relation->id;
      const bool says_so = is_row ? std::ranges::any_of(knowledge.match({term, relation, kAny}), spells_it)
                                  : knowledge.occurs_in(*table.source, relation, term);
      if (says_so && !column.is_private) return false;
      is_secret = is_secret || says_so;
    }
  }
  return is_secret;
}

}  // namespace

MemberScope scope_of(const Catalog& catalog, const Formula& set, const MemberScope& current) {
  MemberScope scope{.has_member = true};
  const auto add = [&](const Table* table) {
    if (table != nullptr && std::ranges::count(scope.tables, table) == 0) scope.tables.push_back(table);
  };
  switch (set.op) {
    case Op::kRows:
    case Op::kNamed:
      add(set.table);
      if (set.table != nullptr) break;
      for (const TermId thing : set.literal.terms) std::ranges::for_each(catalog.tables_of(thing), add);
      break;
    case Op::kJoin:
      add(set.column->refers_to);
      break;
    case Op::kGroup:
      scope.is_group = true;
      add(set.column->table);
      add(set.column->refers_to);
      break;
    case Op::kReferring:
      add(set.column->table);
      break;
    case Op::kMembers:
      if (!current.tables.empty()) add(current.tables.front());
      break;
    default:
      if (!set.args.empty()) return scope_of(catalog, set.args.front(), current);
  }
  return scope;
}

const Column* column_in(const Catalog& catalog, const MemberScope& scope, std::string_view name) {
  for (std::size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
    const auto is_header = [&](const Table* table) { return std::ranges::count(table->columns, name, &Column::name); };
    if (std::ranges::any_of(scope.tables, is_header)) break;
    if (const Column* column = public_column(catalog.table_named(name.substr(0, dot)), name.substr(dot + 1)))
      return column;
  }
  for (const Table* table : scope.tables) {
    if (const Column* column = public_column(table, name)) return column;
  }
  return predicate_called(catalog, name);
}

std::string spelling_in(const Catalog& catalog, const MemberScope& scope, const Column& column, std::string name) {
  if (column.table == nullptr || column_in(catalog, scope, name) == &column) return name;
  if (column_in(catalog, scope, column.name) == &column) return column.name;
  return fmt::format("{}.{}", column.table->name, column.name);
}

std::vector<TermId> terms_called(const Catalog& catalog, std::string_view name) {
  const std::string key = knowledge::name_key(name);
  std::vector<TermId> terms = catalog.knowledge().named(key);
  if (terms.empty()) return row_at_place(catalog, name);
  const auto has_secrets = [](const Table& table) { return std::ranges::any_of(table.columns, &Column::is_private); };
  if (std::ranges::any_of(catalog.tables(), has_secrets))
    std::erase_if(terms, [&](TermId term) { return is_secret_name(catalog, term, key); });
  return terms;
}

std::vector<TermId> things_called(const Catalog& catalog, std::string_view name, const Table* table) {
  const auto called = [&](std::string_view words) {
    std::vector<TermId> found = terms_called(catalog, words);
    std::erase_if(found, [&](TermId term) { return !is_thing_of(catalog, term, table); });
    return found;
  };
  std::vector<TermId> things = called(name);
  // A short number is a name only with its noun: "order 17".
  if (things.empty() && table != nullptr && !table->source->nouns.empty())
    return called(fmt::format("{} {}", table->source->nouns.front(), name));
  return things;
}

std::string place_name(const Catalog& catalog, TermId row) {
  const std::vector<const Table*> tables = catalog.tables_of(row);
  if (tables.empty()) return {};
  const std::span<const TermId> rows = tables.front()->rows();
  return fmt::format("{} {} {}", tables.front()->name, formula_words("row").front(),
                     std::ranges::lower_bound(rows, row) - rows.begin() + 1);
}

std::string spoken_name(const Column& column) {
  std::string name = column.relation->name;
  // In a graph's label a later capital is that of a name.
  const std::size_t reach = column.table == nullptr ? 1 : name.size();
  for (std::size_t i = 0; i < reach && i + 1 < name.size(); ++i) {
    if ((i == 0 || name[i - 1] == ' ') && is_lower(name[i + 1])) name[i] = to_lower(name[i]);
  }
  return name;
}

ThingNames thing_names(const Catalog& catalog, const Formula& named) {
  std::vector<TermId> things = named.literal.terms;
  std::erase_if(things, [&](TermId term) { return !is_thing_of(catalog, term, named.table); });
  if (things.empty()) return {{named.literal.text}, named.table};
  std::ranges::sort(things);
  const auto means_all = [&](const std::string& name, const Table* table) {
    return things_called(catalog, name, table) == things;
  };
  const std::string first = things.size() == 1 ? catalog.knowledge().display(things.front()) : named.literal.text;
  if (means_all(first, nullptr)) return {{first}};
  if (named.table != nullptr && means_all(first, named.table)) return {{first}, named.table};
  ThingNames spelled;
  for (const TermId thing : things) {
    std::vector<std::string> names = catalog.knowledge().names(thing);
    names.push_back(place_name(catalog, thing));
    const auto own = std::ranges::find_if(
        names, [&](const std::string& name) { return things_called(catalog, name, nullptr) == std::vector{thing}; });
    spelled.names.push_back(own == names.end() ? catalog.knowledge().display(thing) : *own);
  }
  return spelled;
}

std::vector<std::string> literal_names(const Catalog& catalog, const Literal& literal) {
  const knowledge::Knowledge& knowledge = catalog.knowledge();
  const std::string key = knowledge::name_key(literal.text);
  const auto is_key = [&](const std::string& name) { return knowledge::name_key(name) == key; };
  const auto is_so_called = [&](TermId term) { return std::ranges::any_of(knowledge.names(term), is_key); };
  if (std::ranges::all_of(literal.terms, is_so_called)) return {literal.text};
  std::vector<std::string> names;
  for (const TermId term : literal.terms) {
    std::string name = knowledge.display(term);
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace warrant::claims
