// Knowledge from text, and its facts as text.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "knowledge/evidence.h"
#include "knowledge/load.h"
#include "knowledge/names.h"
#include "support/results.h"

namespace warrant::knowledge {

using test::error_of;
using test::must;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

inline const std::string kPrefixLine =
    "@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> . "
    "@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix rdfs: "
    "<http://www.w3.org/2000/01/rdf-schema#> . "
    "@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> . ";

inline KnowledgePtr known(std::vector<MemoryFile> files) { return must(load_from_memory(std::move(files))); }
inline KnowledgePtr known(const std::string& name, const std::string& bytes) {
  return known({MemoryFile{name, bytes}});
}
inline KnowledgePtr turtle(const std::string& text) { return known("graph.ttl", kPrefixLine + text); }

inline std::string refusal(const std::string& name, const std::string& bytes) {
  return error_of(load_from_memory({{name, bytes}}));
}

// All but types, labels and the cell that holds a row's name, as "Summit Tent, Price, 310 USD".
inline std::set<std::string> facts_of(const KnowledgePtr& knowledge) {
  std::set<std::string> facts;
  for (const Fact& fact : knowledge->match({})) {
    const Relation& relation = *knowledge->relation(fact.predicate);
    const bool is_name = relation.identifies && knowledge->display(fact.subject) == knowledge->display(fact.object);
    if (!relation.vocabulary && !is_name) facts.insert(describe(*knowledge, fact));
  }
  return facts;
}

// Without the texts of cells.
inline std::vector<TermId> things_named(const KnowledgePtr& knowledge, const std::string& name) {
  std::vector<TermId> things = knowledge->named(name_key(name));
  std::erase_if(things, [&](TermId thing) { return knowledge->is_literal(thing); });
  return things;
}

inline const Table& table_called(const KnowledgePtr& knowledge, std::string_view title) {
  const auto table = std::ranges::find(knowledge->tables(), title, &Table::title);
  if (table == knowledge->tables().end()) throw std::runtime_error(fmt::format("there is no table {}", title));
  return *table;
}

// Each table as "orders (2): id* name' customer>customers", with * for an id and ' for a name.
inline std::vector<std::string> outline_of(const KnowledgePtr& knowledge) {
  std::vector<std::string> lines;
  for (const Table& table : knowledge->tables()) {
    std::string line = fmt::format("{} ({}{}):", table.title, table.rows.size(), table.complete ? "" : "+");
    for (const Column& column : table.columns) {
      line += fmt::format(" {}{}{}", column.header, column.identifies ? "*" : "", column.names_row ? "'" : "");
      if (column.refers_to >= 0)
        line += (column.is_parent ? "^" : ">") + knowledge->tables()[static_cast<std::size_t>(column.refers_to)].title;
    }
    lines.push_back(line);
  }
  return lines;
}

// The one thing, text or relation with this name.
inline TermId term(const KnowledgePtr& knowledge, const std::string& name) {
  if (name == "a") return Knowledge::type_relation();
  if (const auto iri = knowledge->find_iri("http://example.org/" + name)) return *iri;
  for (const Relation& relation : knowledge->relations()) {
    if (relation.name == name) return relation.id;
  }
  std::vector<TermId> things = things_named(knowledge, name);
  if (things.empty()) things = knowledge->named(name_key(name));
  if (things.size() != 1) throw std::runtime_error(fmt::format("{} names {} things", name, things.size()));
  return things[0];
}

inline Triple triple(const KnowledgePtr& knowledge, const std::string& s, const std::string& p, const std::string& o) {
  return {term(knowledge, s), term(knowledge, p), o == "?" ? kAny : term(knowledge, o)};
}

// "products.csv, line 7"
inline std::string place_of(const KnowledgePtr& knowledge, const std::string& subject, const std::string& relation) {
  return describe(knowledge->origin(knowledge->find(triple(knowledge, subject, relation, "?")).value()).value());
}

}  // namespace warrant::knowledge
