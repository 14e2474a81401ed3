#include "knowledge/tables/import.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/graph/vocabulary.h"
#include "knowledge/names.h"
#include "knowledge/tables/columns.h"
#include "knowledge/tables/keys.h"
#include "knowledge/tables/layout.h"
#include "knowledge/tables/unit_columns.h"

namespace warrant::knowledge {
namespace {

// Longer text is a description, not the name of something.
constexpr std::size_t kLongestCellName = 120;

// "Manager ID" in a table of employees is another employee's id, whereas "Department ID" is not.
bool names_a_row_of_its_own_kind(std::string_view thing, std::string_view noun) {
  static constexpr auto kRoles =
      std::to_array<std::string_view>({"boss", "father", "line manager", "manager", "mentor", "mother", "parent",
                                       "predecessor", "report to", "reports to", "spouse", "successor", "supervisor"});
  return std::ranges::any_of(
      kRoles, [&](std::string_view role) { return thing == role || thing == fmt::format("{} {}", role, noun); });
}

struct Sheet {
  Grid grid;
  std::string title;
  std::vector<TypedColumn> columns;
  Keys keys;
  std::vector<TermId> things;  // One for each row.

  [[nodiscard]] std::string_view noun() const { return keys.nouns.empty() ? std::string_view("row") : keys.nouns[0]; }

  // A bare 17 would make every such number in a claim a name, so it is "order 17".
  [[nodiscard]] std::string name_from(const Row& row, std::span<const std::uint32_t> key) const {
    const std::string name = joined_cells(row, key);
    const bool is_bare = !name.empty() && std::ranges::all_of(name, is_digit);
    return is_bare ? fmt::format("{} {}", noun(), name) : name;
  }

  // The main one first.
  [[nodiscard]] std::vector<std::string> names(const Row& row) const {
    std::vector<std::string> found = {name_from(row, keys.name)};
    for (const std::uint32_t column : keys.ids) found.push_back(name_from(row, {&column, 1}));
    std::erase(found, "");
    return found;
  }

  [[nodiscard]] bool identifies(std::uint32_t column) const {
    return keys.name == std::vector{column} || std::ranges::count(keys.ids, column) != 0;
  }
};

// Every row by each of its names, across all tables.
class RowDirectory {
 public:
  explicit RowDirectory(Terms& terms) : terms_(terms) {}

  void enter(Sheet& sheet) {
    const std::set<const Sheet*> partners = tables_with_the_same_rows(sheet);
    std::unordered_map<std::string, int> uses;
    if (!sheet.keys.distinguishing.empty()) {
      for (const Row& row : sheet.grid.rows) ++uses[fold_case(sheet.name_from(row, sheet.keys.name))];
    }
    for (const Row& row : sheet.grid.rows) {
      const std::vector<std::string> names = sheet.names(row);
      std::string own = names.empty() ? fmt::format("{} on line {}", sheet.noun(), row.line) : names[0];
      const bool has_namesake = !uses.empty() && uses[fold_case(own)] > 1;
      if (has_namesake) own += fmt::format(" ({})", joined_cells(row, sheet.keys.distinguishing));
      TermId thing = kAny;
      for (std::size_t i = names.size(); i > (has_namesake ? 1 : 0) && thing == kAny; --i) {
        thing = only_row(names[i - 1], [&](const Sheet* from) { return from == &sheet || partners.contains(from); });
      }
      if (thing == kAny) thing = terms_.add(TermKind::kNamed, own, TermId{next_number_++});
      sheet.things.push_back(thing);
      for (const std::string& name : names) {
        std::vector<Entry>& entries = rows_[fold_case(name)];
        if (entries.empty() || entries.back().thing != thing) entries.push_back({thing, &sheet});
      }
    }
  }

  // The one row with this name, or kAny.
  [[nodiscard]] TermId row_named(std::string_view name) const {
    return only_row(name, [](const Sheet*) { return true; });
  }

  // That row, or else a thing that is known by this name alone.
  TermId thing_named(std::string_view name) {
    const TermId row = row_named(name);
    return row != kAny ? row : class_named(name);
  }

  TermId class_named(std::string_view name) {
    const auto [entry, is_new] = others_.try_emplace(fold_case(name));
    if (is_new) entry->second = terms_.add(TermKind::kNamed, name);
    return entry->second;
  }

 private:
  struct Entry {
    TermId thing;
    const Sheet* sheet;
  };

  [[nodiscard]] TermId only_row(std::string_view name, const auto& in_scope) const {
    const auto found = rows_.find(fold_case(name));
    if (found == rows_.end()) return kAny;
    TermId thing = kAny;
    for (const Entry& entry : found->second) {
      if (!in_scope(entry.sheet)) continue;
      if (thing != kAny && thing != entry.thing) return kAny;
      thing = entry.thing;
    }
    return thing;
  }

  // The employee Jordan is not the country Jordan: two tables are about the same things only if
  // they call them by the same noun or share most of their names.
  [[nodiscard]] std::set<const Sheet*> tables_with_the_same_rows(const Sheet& sheet) const {
    if (rows_.empty()) return {};
    std::map<const Sheet*, std::size_t> shared;
    for (const Row& row : sheet.grid.rows) {
      std::set<const Sheet*> others;
      for (const std::string& name : sheet.names(row)) {
        const auto found = rows_.find(fold_case(name));
        if (found == rows_.end()) continue;
        others.insert(found->second.front().sheet);
        others.insert(found->second.back().sheet);
      }
      for (const Sheet* other : others) ++shared[other];
    }
    std::set<const Sheet*> partners;
    for (const auto& [other, count] : shared) {
      const std::size_t smaller = std::min(sheet.grid.rows.size(), other->grid.rows.size());
      if (count * 2 > smaller || sheet.noun() == other->noun()) partners.insert(other);
    }
    return partners;
  }

  Terms& terms_;
  std::uint32_t next_number_ = 0;
  std::unordered_map<std::string, std::vector<Entry>> rows_;
  std::unordered_map<std::string, TermId> others_;
};

class TableImporter {
 public:
  explicit TableImporter(Sink& sink) : sink_(sink), terms_(sink.terms()), directory_(terms_) {}

  Status run() {
    std::vector<Sheet> sheets;
    for (Grid& grid : sink_.tables()) {
      sink_.begin(grid.file, grid.part);
      const std::string place = sink_.file().name + (grid.part.empty() ? "" : " (" + grid.part + ")");
      Result<Sheet> sheet = analyse(std::move(grid));
      if (!sheet) return failure_in(place, sheet.error());
      if (!sheet->grid.rows.empty()) sheets.push_back(std::move(*sheet));
    }
    sink_.tables().clear();
    for (Sheet& sheet : sheets) {
      directory_.enter(sheet);
      nouns_by_title_[singular_noun(sheet.title)] = sheet.noun();
    }
    for (Sheet& sheet : sheets) {
      WARRANT_TRY(state_sheet(sheet));
      sheet.grid.rows = {};
    }
    return {};
  }

 private:
  Result<Sheet> analyse(Grid grid) {
    const SourceFile& file = sink_.file();
    const Layout layout = WARRANT_TRY(take_layout(grid, file.options));
    for (const std::string& warning : layout.warnings) sink_.warn(warning);
    Sheet sheet;
    const std::string stem = Path(file.name).filename();
    const bool part_says_nothing = grid.part.empty() || to_lower(grid.part).starts_with("sheet") || grid.part == "data";
    sheet.title = part_says_nothing ? stem.substr(0, stem.find('.', 1)) : grid.part;
    join_unit_columns(grid, layout.headers);
    sheet.columns = WARRANT_TRY(type_columns(grid, layout.headers, file.options));
    sheet.keys = WARRANT_TRY(find_keys(grid, sheet.columns, sheet.title, file.options));
    sheet.grid = std::move(grid);
    return sheet;
  }

  ColumnRelation& relation_named(const Header& header) {
    std::vector<ColumnRelation>& relations = sink_.index().catalog.columns;
    // Not by name_key(), which would make one relation of "Growth %" and "Growth".
    const auto [entry, is_new] = relations_.try_emplace({fold_case(header.name), header.unit}, relations.size());
    if (is_new) relations.push_back({.id = terms_.add(TermKind::kColumn, header.name, unit_term(header.unit))});
    ColumnRelation& relation = relations[entry->second];
    if (!header.other_label.empty() && std::ranges::count(relation.other_labels, header.other_label) == 0) {
      relation.other_labels.push_back(header.other_label);
    }
    return relation;
  }

  TermId unit_term(std::string_view unit) { return unit.empty() ? kAny : terms_.add(TermKind::kTag, unit); }

  TermId cell_term(const Sheet& sheet, const Cell& cell) {
    const TypedColumn& column = sheet.columns[cell.column];
    if (const auto truth = column.truth(cell)) {
      return terms_.add(TermKind::kLiteral, *truth ? "true" : "false", "xsd:boolean"_term);
    }
    if (auto date = column.date(cell)) {
      if (date->second == 0) date->second = -1;  // Exports write a plain date as midnight.
      return terms_.add(TermKind::kLiteral, date->to_string(),
                        date->second < 0 ? "xsd:date"_term : "xsd:dateTime"_term);
    }
    if (const auto quantity = column.quantity(cell)) {
      return terms_.add(TermKind::kQuantity, quantity->number.to_string(), unit_term(quantity->unit));
    }
    if (sheet.identifies(cell.column) || cell.text.size() > kLongestCellName || name_key(cell.text).empty()) {
      return terms_.add(TermKind::kCellText, cell.text);
    }
    return directory_.thing_named(cell.text);
  }

  // How the cells of one column become facts.
  struct Plan {
    TermId relation = kAny;   // For the cell as it stands. None for the column of plain names.
    TermId reference = kAny;  // For the row that an id refers to: "customer" beside "customer id".
    std::string target;       // The noun of such rows.
  };

  [[nodiscard]] TermId referred_row(const Cell& cell, std::string_view target) const {
    const bool is_bare = std::ranges::all_of(cell.text, is_digit);
    return directory_.row_named(is_bare ? fmt::format("{} {}", target, cell.text) : cell.text);
  }

  // Only if no table has such rows and every cell fits, since the ids may come from a table that was not given.
  [[nodiscard]] bool refers_within(const Sheet& sheet, std::uint32_t column, const std::string& thing) const {
    const auto has_such_rows = [&](const auto& table) { return table.first == thing || table.second == thing; };
    if (!names_a_row_of_its_own_kind(thing, sheet.noun()) || std::ranges::any_of(nouns_by_title_, has_such_rows)) {
      return false;
    }
    for (std::size_t i = 0; i < sheet.things.size(); ++i) {
      const auto cell = std::ranges::find(sheet.grid.rows[i].cells, column, &Cell::column);
      if (cell == sheet.grid.rows[i].cells.end()) continue;
      const TermId referred = referred_row(*cell, sheet.noun());
      if (referred == kAny || referred == sheet.things[i]) return false;
    }
    // A tree has a root, which a list of stores with the ids of their managers has not.
    return sheet.columns[column].filled < sheet.things.size();
  }

  Plan plan_column(const Sheet& sheet, std::uint32_t number, Column& described) {
    const TypedColumn& column = sheet.columns[number];
    const bool identifies = sheet.identifies(number);
    ColumnRelation& relation = relation_named(column.header);
    relation.identifies = relation.identifies || identifies;
    relation.closed = relation.closed && !(sheet.keys.lists_pairs && !identifies);
    relation.single_valued = relation.single_valued && relation.closed && !column.has_lists;
    described = {.header = column.written,
                 .relation = relation.id,
                 .inferred = column.inferred,
                 .filled = column.filled,
                 .distinct = column.distinct,
                 .kind = column.kind,
                 .has_lists = column.has_lists,
                 .names_row = std::ranges::count(sheet.keys.name, number) != 0,
                 .identifies = identifies};
    Plan plan{.relation = relation.id};
    if (identifies) {
      described.inferred += ", names the row";
      if (column.kind == Value::Kind::kText && !has_identifier_word(column.written)) plan.relation = kAny;
      return plan;
    }
    const std::string thing = without_identifier_words(column.written);
    const auto declared = sheet.grid.foreign_keys.find(number);
    plan.target = declared == sheet.grid.foreign_keys.end() ? thing : singular_noun(declared->second);
    if (const auto noun = nouns_by_title_.find(plan.target); noun != nouns_by_title_.end()) plan.target = noun->second;
    if (declared == sheet.grid.foreign_keys.end() && refers_within(sheet, number, thing)) plan.target = sheet.noun();
    const bool may_refer = column.kind == Value::Kind::kText || has_identifier_word(column.written) ||
                           declared != sheet.grid.foreign_keys.end();
    const auto references = !may_refer ? 0 : std::ranges::count_if(sheet.grid.rows, [&](const Row& row) {
      const auto cell = std::ranges::find(row.cells, number, &Cell::column);
      return cell != row.cells.end() && referred_row(*cell, plan.target) != kAny;
    });
    if (references == 0) return plan;
    described.inferred += fmt::format(", refers to other rows in {}", count_of(references, "cell"));
    if (has_identifier_word(column.written) && !thing.empty()) {
      plan.reference = relation_named({.name = thing}).id;
    } else if (column.kind != Value::Kind::kText) {
      plan.reference = std::exchange(plan.relation, kAny);
    }
    return plan;
  }

  Status state_names(const Sheet& sheet, const Row& row, TermId thing) {
    std::vector<std::string> names = sheet.names(row);
    // A long number, such as a year or an invoice's, names its row by itself.
    for (const Cell& cell : row.cells) {
      if (sheet.identifies(cell.column) && cell.text.size() >= 4) names.push_back(cell.text);
    }
    std::set<std::string> stated = {std::string(terms_.text(thing))};
    for (const std::string& name : names) {
      if (!stated.insert(name).second) continue;
      WARRANT_TRY(sink_.state({thing, "skos:altLabel"_term, terms_.add(TermKind::kCellText, name)}, row.line));
    }
    return {};
  }

  Status state_sheet(const Sheet& sheet) {
    sink_.begin(sheet.grid.file, sheet.grid.part);
    Table table{.source = sink_.file().name,
                .part = sheet.grid.part,
                .title = sheet.title,
                .nouns = sheet.keys.nouns,
                .notes = sheet.grid.notes};
    std::vector<Plan> plans(sheet.columns.size());
    for (std::uint32_t i = 0; i < plans.size(); ++i) {
      if (!sheet.columns[i].written.empty()) plans[i] = plan_column(sheet, i, table.columns.emplace_back());
    }
    const TermId kind = directory_.class_named(sheet.noun());
    for (std::size_t i = 0; i < sheet.things.size(); ++i) {
      const Row& row = sheet.grid.rows[i];
      const TermId thing = sheet.things[i];
      WARRANT_TRY(sink_.state({thing, "rdf:type"_term, kind}, row.line));
      WARRANT_TRY(state_names(sheet, row, thing));
      for (const Cell& cell : row.cells) {
        const Plan& plan = plans[cell.column];
        if (plan.relation != kAny) WARRANT_TRY(sink_.state({thing, plan.relation, cell_term(sheet, cell)}, cell.line));
        const TermId referred = plan.reference == kAny ? kAny : referred_row(cell, plan.target);
        if (referred != kAny) WARRANT_TRY(sink_.state({thing, plan.reference, referred}, cell.line));
      }
    }
    const std::set<TermId> rows(sheet.things.begin(), sheet.things.end());
    sink_.index().catalog.tables.push_back(std::move(table));
    sink_.index().catalog.table_rows.emplace_back(rows.begin(), rows.end());
    return {};
  }

  Sink& sink_;
  Terms& terms_;
  RowDirectory directory_;
  std::map<std::pair<std::string, std::string>, std::size_t> relations_;
  std::map<std::string, std::string> nouns_by_title_;
};

}  // namespace

Status import_tables(Sink& sink) { return TableImporter(sink).run(); }

}  // namespace warrant::knowledge
