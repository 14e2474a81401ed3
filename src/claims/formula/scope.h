// What the members of a set are, which decides the column or row that a name in a formula means.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "claims/catalog/catalog.h"
#include "claims/formula/formula.h"

namespace warrant::claims {

struct MemberScope {
  bool has_member = false;
  bool is_group = false;
  std::vector<const Table*> tables;  // Those whose columns apply, the nearest first. None in a graph.
};

MemberScope scope_of(const Catalog& catalog, const Formula& set, const MemberScope& current);

// A column of the scope's tables, one spelled "table.column", or a predicate. Never a private one.
const Column* column_in(const Catalog& catalog, const MemberScope& scope, std::string_view name);

// `name` if it means the column there, or else the first of its header and "table.header" that does.
std::string spelling_in(const Catalog& catalog, const MemberScope& scope, const Column& column, std::string name);

// What the knowledge calls so, without what only a private column says: a guess at a secret must learn nothing.
std::vector<TermId> terms_called(const Catalog& catalog, std::string_view name);

// The rows or things of that name, within `table` unless it is null.
std::vector<TermId> things_called(const Catalog& catalog, std::string_view name, const Table* table);

// "sales row 3", which names any row, even one with no name or with namesakes. Empty for what is no row.
std::string place_name(const Catalog& catalog, TermId row);

// The column's name as it stands within a sentence: "qty expected".
std::string spoken_name(const Column& column);

// How a formula spells the things of a kNamed, so that it means no others.
struct ThingNames {
  std::vector<std::string> names;
  const Table* table = nullptr;  // Null where the names need none.
};
ThingNames thing_names(const Catalog& catalog, const Formula& named);

// The same for the terms of any other literal: its own text, unless that does not name them all.
std::vector<std::string> literal_names(const Catalog& catalog, const Literal& literal);

}  // namespace warrant::claims
