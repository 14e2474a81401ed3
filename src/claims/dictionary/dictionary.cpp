#include "claims/dictionary/dictionary.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "claims/catalog/catalog.h"
#include "claims/dictionary/notation.h"
#include "knowledge/tables/header.h"

namespace warrant::claims {
namespace {

bool is_supplied_table(const Phrasings& phrasings, std::string_view name) {
  return std::ranges::any_of(phrasings.supplied_tables, [&](const std::string& each) {
    return knowledge::singular_noun(each) == knowledge::singular_noun(name);
  });
}

std::string hint_among(std::string_view name, const std::vector<std::string>& names, std::string_view plural) {
  constexpr std::size_t kMostListed = 30;
  const std::vector<std::string> near = near_names(name, names, 1);
  if (!near.empty()) return fmt::format("did you mean `{}`?", near[0]);
  if (names.empty() || names.size() > kMostListed)
    return fmt::format("`warrant knowledge describe` lists the {}", plural);
  return fmt::format("the {} are {}", plural, join_in_words(names));
}

class DictionaryChecker {
 public:
  DictionaryChecker(const knowledge::KnowledgePtr& known, const Phrasings& phrasings)
      : catalog_(known, phrasings), phrasings_(phrasings) {}

  Result<void> run() const {
    std::vector<std::string> mistakes;
    const auto note_down = [&](const std::string& place, const Result<void>& checked) {
      if (!checked) mistakes.push_back(fmt::format("{}: {}", place, checked.error().message));
    };
    for (const Phrasings::ColumnNote& note : phrasings_.column_lines) note_down(note.place, check_note(note));
    for (const Phrasings::MeasureNote& note : phrasings_.measures) note_down(note.place, check_measure(note));
    if (mistakes.empty()) return {};
    return fail("{}", join(mistakes, "\n"));
  }

 private:
  [[nodiscard]] Result<const Table*> find_table(const std::string& name) const {
    if (const Table* table = catalog_.table_named(name)) return table;
    std::vector<std::string> names;
    for (const Table& table : catalog_.tables()) names.push_back(table.name);
    return fail("there is no table `{}`; {} If calls supply it, add the line `table {}: supplied`", name,
                as_sentence(hint_among(name, names, "tables")), dictionary_spelling(name));
  }

  static std::string as_sentence(const std::string& text) { return text.ends_with('?') ? text : text + "."; }

  [[nodiscard]] bool is_private(const Phrasings::ColumnNote& note) const {
    return std::ranges::any_of(phrasings_.column_lines, [&](const Phrasings::ColumnNote& each) {
      return each.is_private && equals_ignoring_case(each.header, note.header) &&
             (each.table.empty() || note.table.empty() || equals_ignoring_case(each.table, note.table));
    });
  }

  [[nodiscard]] Result<std::vector<const Column*>> find_columns(const Phrasings::ColumnNote& note) const {
    const Table* only = note.table.empty() ? nullptr : WARRANT_TRY(find_table(note.table));
    std::vector<const Column*> found;
    std::vector<std::string> headers;
    for (const Table& table : catalog_.tables()) {
      if (only != nullptr && only != &table) continue;
      if (const Column* column = table.column_named(note.header)) found.push_back(column);
      for (const Column& column : table.columns) {
        if (column.source != nullptr) headers.push_back(column.name);
      }
    }
    for (const Column& predicate : catalog_.predicates()) {
      if (only == nullptr && equals_ignoring_case(predicate.name, note.header)) found.push_back(&predicate);
    }
    if (!found.empty() || (only != nullptr && only->columns.empty())) return found;
    return fail("{} column `{}`; {}", only == nullptr ? "there is no" : only->name + " has no", note.header,
                hint_among(note.header, headers, "columns"));
  }

  [[nodiscard]] Result<void> check_note(const Phrasings::ColumnNote& note) const {
    // A private column is not there to be found. The loader has made sure that it exists.
    if (is_private(note) || (!note.table.empty() && is_supplied_table(phrasings_, note.table))) return {};
    const std::vector<const Column*> columns = WARRANT_TRY(find_columns(note));
    const auto holds_words = [](const Column* column) {
      return column->kind != ColumnKind::kNumber && (column->source == nullptr || column->source->filled != 0);
    };
    if ((!note.unit.empty() || note.exponent != 0) && !columns.empty() && std::ranges::all_of(columns, holds_words))
      return fail("`{}` holds no numbers, so it has neither unit nor scale", note.header);
    for (const Column* column : columns) WARRANT_TRY(check_unit(note, *column));
    if (note.refers_to.empty() || is_supplied_table(phrasings_, note.refers_to)) return {};
    const Table* target = WARRANT_TRY(find_table(note.refers_to));
    const auto is_joined = [&](const Column* column) {
      return column->refers_to == target || (column->source != nullptr && column->source->filled == 0);
    };
    if (columns.empty() || target->rows().empty() || std::ranges::any_of(columns, is_joined)) return {};
    return fail("no cell of `{}` is the id or name of a row of {}", note.header, target->name);
  }

  static Result<void> check_unit(const Phrasings::ColumnNote& note, const Column& column) {
    if (column.relation == nullptr) return {};
    const std::string& stated = column.relation->unit;
    if (!note.unit.empty() && !stated.empty() && stated != note.unit)
      return fail("the data itself says that `{}` is in {}", column.name, stated);
    if (note.exponent != 0 && knowledge::read_header(column.name, true).exponent != 0)
      return fail("the header `{}` gives its scale already, and this one would be applied on top", column.name);
    return {};
  }

  [[nodiscard]] Result<void> check_measure(const Phrasings::MeasureNote& note) const {
    const std::vector<std::string> names = WARRANT_TRY(names_in_expression(note.expression));
    for (const std::string& name : names) {
      if (is_private({.header = name}))
        return fail("the measure `{}` would give away the private column `{}`", note.name, name);
    }
    if (!phrasings_.supplied_tables.empty()) return {};
    for (const std::string& name : names) WARRANT_TRY(find_columns({.header = name}));
    const auto has_all = [&](const Table& table) {
      return std::ranges::all_of(names, [&](const std::string& name) {
        const Column* column = table.column_named(name);
        return column != nullptr && column->kind == ColumnKind::kNumber;
      });
    };
    if (std::ranges::any_of(catalog_.tables(), has_all)) return {};
    return fail("no one table has numbers under {}", join_in_words(names));
  }

  Catalog catalog_;
  const Phrasings& phrasings_;
};

}  // namespace

knowledge::LoadOptions with_dictionary(knowledge::LoadOptions options, const Phrasings& phrasings, bool has_sources) {
  for (const Phrasings::ColumnNote& note : phrasings.column_lines) {
    if (!note.is_private && note.refers_to.empty()) continue;
    const bool is_supplied = !has_sources || (!note.table.empty() && is_supplied_table(phrasings, note.table));
    options.column_rules.push_back({.table = note.table,
                                    .header = note.header,
                                    .refers_to = note.refers_to,
                                    .is_private = note.is_private,
                                    .must_exist = note.is_private && !is_supplied,
                                    .place = note.place});
  }
  return options;
}

Result<void> check_dictionary(const knowledge::KnowledgePtr& known, const Phrasings& phrasings) {
  if (known->sources().empty() || (phrasings.column_lines.empty() && phrasings.measures.empty())) return {};
  return DictionaryChecker(known, phrasings).run();
}

Result<knowledge::KnowledgePtr> load_described(const std::vector<std::string>& specs, const Phrasings& phrasings,
                                               knowledge::LoadOptions options) {
  knowledge::KnowledgePtr known =
      WARRANT_TRY(knowledge::load(specs, with_dictionary(std::move(options), phrasings, !specs.empty())));
  WARRANT_TRY(check_dictionary(known, phrasings));
  return known;
}

}  // namespace warrant::claims
