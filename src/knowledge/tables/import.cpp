#include "knowledge/tables/import.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/graph/vocabulary.h"
#include "knowledge/names.h"
#include "knowledge/supplied/overriding.h"
#include "knowledge/tables/amounts.h"
#include "knowledge/tables/columns.h"
#include "knowledge/tables/keys.h"
#include "knowledge/tables/labels.h"
#include "knowledge/tables/references.h"
#include "knowledge/tables/series.h"
#include "knowledge/tables/totals.h"
#include "knowledge/tables/unit_columns.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

// In a large table each look-up would wait for memory, so what it needs is fetched so many steps before.
constexpr std::uint32_t kFetchAhead = 8;

struct RowName {
  TermKind kind = TermKind::kNamed;
  std::string text;
};

// A bare 17 would make every such number in a claim a name, so it is "order 17". A long one names its row by itself
// too.
RowName name_from(const Sheet& sheet, std::uint32_t row, std::span<const std::uint32_t> key) {
  constexpr std::size_t kLongNumber = 4;
  std::string name = joined_cells(sheet, row, key);
  const std::string_view digits = std::string_view(name).substr(name.starts_with('#') ? 1 : 0);
  if (digits.empty() || !std::ranges::all_of(digits, is_digit)) return {.text = std::move(name)};
  return {name.size() >= kLongNumber ? TermKind::kNumbered : TermKind::kNamed,
          std::string(sheet.noun()).append(" ").append(name)};
}

std::string totals_title(const Sheet& sheet) { return sheet.title + " totals"; }

// `place` counts from 1, among the totals or among the other rows.
RowName main_name(const Sheet& sheet, std::uint32_t row, std::uint32_t place) {
  RowName name = name_from(sheet, row, sheet.keys.name);
  for (const std::uint32_t& id : sheet.keys.ids) {
    if (name.text.empty()) name = name_from(sheet, row, {&id, 1});
  }
  if (!name.text.empty()) return name;
  return {TermKind::kUnnamed, fmt::format("{} row {}", sheet.is_apart(row) ? totals_title(sheet) : sheet.title, place)};
}

// Narrows the description of a whole sheet to its totals, or to its other rows.
void count_cells(Table& table, const Sheet& sheet, bool of_totals) {
  auto described = table.columns.begin();
  for (const SheetColumn& column : sheet.columns) {
    if (column.written.empty()) continue;
    std::vector<bool> is_used(column.cells.values().size());
    described->filled = 0;
    for (std::uint32_t row = 0; row < column.cells.rows(); ++row) {
      if (sheet.is_apart(row) != of_totals || column.cells.value(row) == kAbsent) continue;
      ++described->filled;
      is_used[column.cells.value(row)] = true;
    }
    if (!column.has_lists()) described->distinct = static_cast<std::size_t>(std::ranges::count(is_used, true));
    ++described;
  }
}

std::vector<TermId> sorted_things(const Sheet& sheet, bool of_totals) {
  std::vector<TermId> things;
  things.reserve(of_totals ? 0 : sheet.size());
  for (std::uint32_t row = 0; row < sheet.size(); ++row) {
    if (sheet.is_apart(row) == of_totals) things.push_back(sheet.things[row]);
  }
  if (!std::ranges::is_sorted(things)) std::ranges::sort(things);
  things.erase(std::unique(things.begin(), things.end()), things.end());
  return things;
}

class TableImporter {
 public:
  explicit TableImporter(Sink& sink) : sink_(sink), terms_(sink.terms()) {}

  Result<bool> run() {
    mark_supplied(sink_.sheets(), sink_.sources());
    sheets_ = join_series(std::exchange(sink_.sheets(), {}));
    override_rows(sheets_, sink_.sources());
    for (Sheet& sheet : sheets_) {
      sink_.begin(sheet.files[0].file, sheet.part);
      if (const Status read = analyse(sheet); !read)
        return failure_in(sink_.file().name + (sheet.part.empty() ? "" : " (" + sheet.part + ")"), read.error());
    }
    retitle_nested_namesakes();
    reserve_terms();
    relate_sheets();
    for (std::uint32_t sheet = 0; sheet < sheets_.size(); ++sheet) describe(sheet);
    for (std::uint32_t sheet = 0; sheet < sheets_.size(); ++sheet) describe_totals(sheet);
    if (!sink_.rule_files().empty()) pair_links_with_columns();
    for (std::uint32_t sheet = 0; sheet < sheets_.size(); ++sheet) WARRANT_TRY(state_sheet(sheet));
    const auto is_updated = [](const Sheet& sheet) { return !sheet.updates.empty(); };
    return std::ranges::any_of(sheets_, is_updated) || !std::ranges::all_of(partners_, &std::set<std::uint32_t>::empty);
  }

 private:
  // How the cells of one column become facts.
  struct Plan {
    TermId relation = kAny;
    TermId link = kAny;
    std::optional<Reference> reference;
    std::vector<TermId> terms;  // For each value.
  };

  Status analyse(Sheet& sheet) {
    const SourceOptions& options = sink_.file().options;
    join_unit_columns(sheet);
    WARRANT_TRY(type_columns(sheet, options, sink_.is_recorded()));
    if (!sheet.has_keys) sheet.keys = WARRANT_TRY(find_keys(sheet, options));
    if (options.finds_totals) {
      for (const std::string& warning : set_totals_apart(sheet)) sink_.warn(warning);
    }
    for (const std::string& warning : settle_amounts(sheet)) sink_.warn(warning);
    add_plain_labels(sheet);
    return {};
  }

  void reserve_terms() {
    std::size_t rows = 0;
    std::size_t values = 0;
    for (const Sheet& sheet : sheets_) {
      rows += sheet.size();
      for (const SheetColumn& column : sheet.columns) values += column.distinct;
    }
    terms_.reserve(rows, values);
  }

  // The flights of reservations, beside a table of flights.
  void retitle_nested_namesakes() {
    std::map<std::string, int> uses;
    for (const Sheet& sheet : sheets_) ++uses[singular_noun(sheet.title)];
    for (Sheet& sheet : sheets_) {
      if (sheet.parent != kAbsent && uses[singular_noun(sheet.title)] > 1 && sheet.path.find('/') != std::string::npos)
        sheet.title = fmt::format("{} {}", sheets_[sheet.parent].noun(), sheet.title);
    }
  }

  void relate_sheets() {
    RowFinder finder(sheets_);
    for (std::uint32_t number = 0; number < sheets_.size(); ++number) drop_borrowed_key(finder, number);
    for (std::uint32_t number = 0; number < sheets_.size(); ++number) {
      const std::set<std::uint32_t> partners = make_things(finder, number);
      partners_.push_back(partners);
      for (const std::uint32_t partner : partners) partners_[partner].insert(number);
    }
    for (std::uint32_t number = 0; number < sheets_.size(); ++number) {
      const Sheet& sheet = sheets_[number];
      std::vector<Plan>& plans = plans_.emplace_back(sheet.columns.size());
      for (std::uint32_t column = 0; column < plans.size(); ++column) {
        std::optional<Reference> reference = finder.reference(number, column);
        const bool is_key =
            std::ranges::count(sheet.keys.name, column) + std::ranges::count(sheet.keys.ids, column) != 0;
        if (reference && !(is_key && partners_[number].contains(reference->sheet)))
          plans[column].reference = std::move(reference);
      }
    }
  }

  // Shipments that each have another order's number are not those orders.
  void drop_borrowed_key(RowFinder& finder, std::uint32_t number) {
    Sheet& sheet = sheets_[number];
    if (!sheet.keys.is_guess || (sheet.parent == kAbsent && !holds_events(sheet))) return;
    const std::uint32_t column = sheet.keys.ids.empty() ? sheet.keys.name[0] : sheet.keys.ids[0];
    if (finder.reference(number, column)) sheet.keys = {.nouns = {singular_noun(sheet.title)}};
  }

  // Gives the earlier sheets with which this one has rows in common.
  std::set<std::uint32_t> make_things(RowFinder& finder, std::uint32_t number) {
    Sheet& sheet = sheets_[number];
    sheet.things.assign(sheet.size(), kAny);
    std::set<std::uint32_t> partners;
    std::set<TermId> taken;
    for (std::uint32_t other = 0; other < number; ++other) {
      const std::vector<std::uint32_t> same = finder.same_rows(number, other);
      for (std::uint32_t row = 0; row < same.size(); ++row) {
        if (same[row] == kAbsent) continue;
        partners.insert(other);
        const TermId thing = sheets_[other].things[same[row]];
        if (sheet.things[row] == kAny && taken.insert(thing).second) sheet.things[row] = thing;
      }
    }
    std::uint32_t totals = 0;
    for (std::uint32_t row = 0; row < sheet.size(); ++row) {
      totals += sheet.is_apart(row) ? 1 : 0;
      if (const auto updated = sheet.updates.find(row); updated != sheet.updates.end())
        sheet.things[row] = sheet.things[updated->second];
      if (sheet.things[row] != kAny) continue;
      const RowName name = main_name(sheet, row, sheet.is_apart(row) ? totals : row + 1 - totals);
      sheet.things[row] = terms_.add_row(name.kind, name.text);
    }
    return partners;
  }

  // A link has an empty unit, which keeps it apart from a column of the same name.
  ColumnRelation& relation_named(const Header& header, bool is_link = false) {
    std::vector<ColumnRelation>& relations = sink_.index().catalog.columns;
    const TermId unit = is_link ? terms_.add(TermKind::kTag, "") : unit_term(header.unit);
    // Not by name_key(), which would make one relation of "Growth %" and "Growth".
    const auto [entry, is_new] = relations_.try_emplace({fold_case(header.name), unit}, relations.size());
    if (is_new)
      relations.push_back({.id = terms_.add(TermKind::kColumn, header.name, unit), .single_valued = !is_link});
    ColumnRelation& relation = relations[entry->second];
    if (!header.other_label.empty() && std::ranges::count(relation.other_labels, header.other_label) == 0) {
      relation.other_labels.push_back(header.other_label);
    }
    return relation;
  }

  TermId unit_term(std::string_view unit) { return unit.empty() ? kAny : terms_.add(TermKind::kTag, unit); }

  TermId value_term(const SheetColumn& column, std::uint32_t value) {
    const std::string_view text = column.cells.values()[value];
    const bool is_plain_integer = column.kind == Value::Kind::kNumber && column.header.exponent == 0 &&
                                  text[0] != '0' && std::ranges::all_of(text, is_digit);
    if (is_plain_integer) return terms_.add(TermKind::kQuantity, text, unit_term(column.header.unit));
    if (const auto truth = truth_in(column, value)) {
      return terms_.add(TermKind::kLiteral, *truth ? "true" : "false", "xsd:boolean"_term);
    }
    if (auto date = date_in(column, value)) {
      // Exports write a plain date as midnight.
      if (date->second == 0 && date->zone == Date::kNoZone) date->second = -1;
      return terms_.add(TermKind::kLiteral, date->to_string(),
                        date->second < 0 ? "xsd:date"_term : "xsd:dateTime"_term);
    }
    if (const auto quantity = quantity_in(column, value)) {
      return terms_.add(TermKind::kQuantity, quantity->number.to_string(), unit_term(quantity->unit));
    }
    return terms_.add(TermKind::kCellText, text);
  }

  std::vector<TermId> value_terms(const SheetColumn& column) {
    const std::vector<std::uint32_t> uses = column.cells.uses();
    // Only a guess at each term, which is mostly right where there are many.
    const bool has_numbers = column.kind == Value::Kind::kNumber;
    const TermKind kind = has_numbers ? TermKind::kQuantity : TermKind::kCellText;
    const TermId unit = has_numbers ? unit_term(column.header.unit) : kAny;
    std::vector<TermId> terms;
    terms.reserve(uses.size());
    for (std::uint32_t value = 0; value < uses.size(); ++value) {
      if (value + kFetchAhead < uses.size()) terms_.fetch(kind, column.cells.values()[value + kFetchAhead], unit);
      terms.push_back(uses[value] == 0 ? kAny : value_term(column, value));
    }
    return terms;
  }

  Column describe_column(const Sheet& sheet, std::uint32_t number, Plan& plan) {
    const SheetColumn& column = sheet.columns[number];
    Column described{.header = column.written,
                     .inferred = column.inferred,
                     .filled = column.filled,
                     .distinct = column.distinct,
                     .kind = column.kind,
                     .has_lists = column.has_lists(),
                     .names_row = std::ranges::count(sheet.keys.name, number) != 0,
                     .identifies = std::ranges::count(sheet.keys.ids, number) != 0};
    const bool is_key = described.identifies || (described.names_row && sheet.keys.name.size() == 1);
    const bool is_closed = !sheet.keys.lists_pairs || is_key;
    ColumnRelation& relation = relation_named(column.header);
    relation.identifies = relation.identifies || is_key;
    relation.closed = relation.closed && is_closed;
    // "Votes" and "Votes (%)" of one row do not disagree, nor two names for one id.
    const auto is_namesake = [&](const SheetColumn& other) {
      return equals_ignoring_case(other.header.name, column.header.name);
    };
    relation.single_valued = relation.single_valued && relation.closed && !column.has_lists() && !described.names_row &&
                             std::ranges::count_if(sheet.columns, is_namesake) == 1;
    described.relation = plan.relation = relation.id;
    if (described.names_row) described.inferred += ", names the row";
    if (described.identifies) described.inferred += ", identifies the row";
    if (!plan.reference) return described;

    const std::string thing = has_identifier_word(column.written) ? without_identifier_words(column.written) : "";
    ColumnRelation& link = relation_named({.name = thing.empty() ? column.header.name : thing}, true);
    link.closed = link.closed && is_closed;
    described.link = plan.link = link.id;
    described.refers_to = static_cast<int>(plan.reference->sheet);
    described.inferred += ", refers to " + sheets_[plan.reference->sheet].title;
    return described;
  }

  Column describe_parent(const Sheet& sheet) {
    const Sheet& parent = sheets_[sheet.parent];
    std::string header(parent.noun());
    const auto has_it = [&](const SheetColumn& column) { return name_key(column.header.name) == header; };
    if (std::ranges::any_of(sheet.columns, has_it)) header = "parent " + header;
    std::set<std::uint32_t> parents(sheet.parent_rows.begin(), sheet.parent_rows.end());
    parents.erase(kAbsent);
    return {.header = header,
            .relation = relation_named({.name = header}).id,
            .inferred = fmt::format("the row of {} that holds it", parent.title),
            .filled = sheet.size() - static_cast<std::size_t>(std::ranges::count(sheet.parent_rows, kAbsent)),
            .distinct = parents.size(),
            .is_parent = true,
            .lists_all = sheet.complete_within_parent,
            .refers_to = static_cast<int>(sheet.parent),
            .link = relation_named({.name = header}, true).id};
  }

  void describe(std::uint32_t number) {
    const Sheet& sheet = sheets_[number];
    sink_.begin(sheet.files[0].file, sheet.part);
    Table table{.source = sink_.file().name,
                .part = sheet.part,
                .title = sheet.title,
                .complete = sheet.complete && !sheet.repeats_whole,
                .is_supplied = sheet.is_supplied,
                .nouns = sheet.keys.nouns,
                .notes = sheet.notes};
    if (sheet.files.size() > 1) table.notes.push_back(fmt::format("joined from {} files", sheet.files.size()));
    if (!sheet.complete) table.notes.emplace_back("a page of results, so there may be more rows");
    for (std::uint32_t i = 0; i < sheet.columns.size(); ++i) {
      if (!sheet.columns[i].written.empty()) table.columns.push_back(describe_column(sheet, i, plans_[number][i]));
    }
    if (sheet.parent != kAbsent) table.columns.push_back(describe_parent(sheet));
    if (!sheet.is_total.empty()) count_cells(table, sheet, false);
    sink_.index().catalog.tables.push_back(std::move(table));
    sink_.index().catalog.table_rows.push_back(sorted_things(sheet, false));
  }

  // A country and its regions are no peers either, so that this table settles no sum or count.
  void describe_totals(std::uint32_t number) {
    const Sheet& sheet = sheets_[number];
    if (sheet.is_total.empty()) return;
    Catalog& catalog = sink_.index().catalog;
    Table totals = catalog.tables[number];
    totals.title = totals_title(sheet);
    totals.complete = totals.is_supplied = false;
    totals.totals_of = static_cast<int>(number);
    totals.notes = {fmt::format("the rows of {} that are worked out from others", sheet.title)};
    count_cells(totals, sheet, true);
    catalog.tables.push_back(std::move(totals));
    catalog.table_rows.push_back(sorted_things(sheet, true));
  }

  void pair_links_with_columns() {
    const std::vector<ColumnRelation>& relations = sink_.index().catalog.columns;
    for (const auto& [key, place] : relations_) {
      const auto link = relations_.find({key.first, terms_.add(TermKind::kTag, "")});
      if (key.second == kAny && link != relations_.end())
        links_in_rules_[relations[place].id] = relations[link->second].id;
    }
  }

  Status state_cell(const Plan& plan, TermId thing, std::uint32_t value, std::uint32_t line) {
    WARRANT_TRY(sink_.state({thing, plan.relation, plan.terms[value]}, line));
    if (plan.reference && plan.reference->rows[value] != kAbsent)
      return sink_.state({thing, plan.link, sheets_[plan.reference->sheet].things[plan.reference->rows[value]]}, line);
    // A rule reads such a column through its link, and must not miss the cells that name no row.
    const auto link = links_in_rules_.find(plan.relation);
    return link == links_in_rules_.end() ? Status() : sink_.state({thing, link->second, plan.terms[value]}, line);
  }

  Status state_name(TermId thing, const RowName& name, std::uint32_t line) {
    if (name.text.empty() || name.text == terms_.text(thing)) return {};
    const auto state = [&](std::string_view text) {
      return sink_.state({thing, "skos:altLabel"_term, terms_.add(TermKind::kCellText, text)}, line);
    };
    if (name.kind == TermKind::kNumbered) WARRANT_TRY(state(last_word(name.text)));
    return state(name.text);
  }

  Status state_row(std::uint32_t number, std::uint32_t row, TermId kind) {
    const Sheet& sheet = sheets_[number];
    const TermId thing = sheet.things[row];
    const std::uint32_t line = sheet.lines[row];
    WARRANT_TRY(sink_.state({thing, "rdf:type"_term, kind}, line));
    if (sheet.keys.ids.size() + (sheet.keys.name.empty() ? 0 : 1) > 1 || !partners_[number].empty() ||
        !sheet.updates.empty()) {
      WARRANT_TRY(state_name(thing, name_from(sheet, row, sheet.keys.name), line));
      for (const std::uint32_t& id : sheet.keys.ids)
        WARRANT_TRY(state_name(thing, name_from(sheet, row, {&id, 1}), line));
    }
    for (std::uint32_t i = 0; i < sheet.columns.size(); ++i) {
      const Cells& cells = sheet.columns[i].cells;
      if (const std::uint32_t later = cells.value(row + kFetchAhead); later != kAbsent)
        __builtin_prefetch(&plans_[number][i].terms[later]);
      if (cells.value(row) == kAbsent) continue;
      WARRANT_TRY(
          state_cell(plans_[number][i], thing, cells.value(row), cells.line(row) == 0 ? line : cells.line(row)));
    }
    if (sheet.parent == kAbsent || sheet.parent_rows[row] == kAbsent) return {};
    const Column& column = sink_.index().catalog.tables[number].columns.back();
    const TermId parent = sheets_[sheet.parent].things[sheet.parent_rows[row]];
    const TermId text = terms_.add(TermKind::kCellText, std::string(terms_.text(parent)));
    WARRANT_TRY(sink_.state({thing, column.relation, text}, line));
    return sink_.state({thing, column.link, parent}, line);
  }

  Status state_sheet(std::uint32_t number) {
    Sheet& sheet = sheets_[number];
    const TermId kind = terms_.add(TermKind::kNamed, sheet.noun());
    for (std::uint32_t i = 0; i < sheet.columns.size(); ++i) plans_[number][i].terms = value_terms(sheet.columns[i]);
    for (std::size_t run = 0; run < sheet.files.size(); ++run) {
      sink_.begin(sheet.files[run].file, sheet.part);
      const std::uint32_t first = sheet.files[run].first_row;
      const std::uint32_t end = run + 1 < sheet.files.size() ? sheet.files[run + 1].first_row : sheet.size();
      for (std::uint32_t row = first; row < end; ++row) WARRANT_TRY(state_row(number, row, kind));
      for (std::uint32_t i = 0; i < sheet.columns.size(); ++i) {
        for (const Cells::Item& item : sheet.columns[i].cells.items()) {
          if (item.row < first || item.row >= end) continue;
          WARRANT_TRY(state_cell(plans_[number][i], sheet.things[item.row], item.value,
                                 item.line == 0 ? sheet.lines[item.row] : item.line));
        }
      }
    }
    sheet.columns.clear();
    plans_[number].clear();
    return {};
  }

  Sink& sink_;
  Terms& terms_;
  std::vector<Sheet> sheets_;
  std::vector<std::vector<Plan>> plans_;
  std::vector<std::set<std::uint32_t>> partners_;
  std::map<std::pair<std::string, TermId>, std::size_t> relations_;
  std::map<TermId, TermId> links_in_rules_;
};

}  // namespace

Result<bool> import_tables(Sink& sink) { return TableImporter(sink).run(); }

}  // namespace warrant::knowledge
