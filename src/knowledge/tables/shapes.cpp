#include "knowledge/tables/shapes.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/limits.h"
#include "knowledge/tables/statistics.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

bool is_filled(const SheetColumn& column, std::uint32_t row) { return column.cells.value(row) != kAbsent; }

bool holds_only_words(const SheetColumn& column) {
  const TextPool& values = column.cells.values();
  for (std::uint32_t value = 0; value < values.size(); ++value) {
    if (parse_quantity(values[value]) || parse_quantity(values[value], DecimalMark::kComma)) return false;
  }
  return true;
}

bool has_other_cells(const Sheet& sheet, std::uint32_t row) {
  return std::any_of(sheet.columns.begin() + 1, sheet.columns.end(), [&](auto& each) { return is_filled(each, row); });
}

// "Europe" on a line of its own, above its countries.
void take_section_lines(Sheet& sheet) {
  // Where totals were taken out, headings nest, and some stood over nothing but a total.
  const bool is_account = sheet.has_totals;
  if (sheet.columns.size() < (is_account ? 2U : 3U) || sheet.size() < 4 || has_other_cells(sheet, 0)) return;
  std::vector<std::uint32_t> kept;
  std::vector<std::string> bare;
  SheetColumn group{.written = "Group"};
  std::uint32_t label = 0;
  for (std::uint32_t row = 0; row < sheet.size(); ++row) {
    if (has_other_cells(sheet, row)) {
      group.cells.add(row, sheet.columns[0].cells.text(label), false, sheet.lines[label]);
      kept.push_back(row);
      continue;
    }
    label = row;
    if (row + 1 < sheet.size() && has_other_cells(sheet, row + 1)) continue;
    if (!is_account) return;
    bare.push_back(fmt::format("line {} is a heading with no rows of its own", sheet.lines[row]));
  }
  if (label == 0 || kept.size() < (sheet.size() - kept.size()) * 3 / 2) return;
  if (std::ranges::count(sheet.columns, group.written, &SheetColumn::written) != 0) group.written = "Section heading";
  sheet.notes.push_back(fmt::format("a line with one cell, such as line {}, gives the {} of the rows below it",
                                    sheet.lines[0], group.written));
  std::ranges::move(bare, std::back_inserter(sheet.notes));
  sheet.columns.push_back(std::move(group));
  keep_rows(sheet, kept);
}

// A label stands once, beside the first row of its group. One gap is rather a missing name.
bool holds_group_labels(const Sheet& sheet, std::size_t number) {
  const SheetColumn& column = sheet.columns[number];
  std::size_t labels = 0;
  std::size_t with_followers = 0;
  for (std::uint32_t row = 0; row < sheet.size(); ++row) {
    labels += is_filled(column, row) ? 1 : 0;
    with_followers += row > 0 && is_filled(column, row - 1) && !is_filled(column, row) ? 1 : 0;
  }
  if (!is_filled(column, 0) || with_followers < 2 || with_followers * 2 < labels) return false;
  if (number == 0 && labels != column.cells.values().size()) return false;
  // What the labels group must itself be there: the next column is full, or groups further.
  for (std::uint32_t row = 0; row < sheet.size(); ++row) {
    if (is_filled(column, row) && !is_filled(sheet.columns[number + 1], row)) return false;
  }
  return true;
}

void carry_down_labels(Sheet& sheet) {
  std::vector<bool> starts_group(sheet.size());
  for (std::size_t number = 0; number + 2 < sheet.columns.size(); ++number) {
    SheetColumn& column = sheet.columns[number];
    if (!holds_group_labels(sheet, number) || (number > 0 && !holds_only_words(column))) return;
    for (std::uint32_t row = 1; row < sheet.size(); ++row) {
      starts_group[row] = starts_group[row] || is_filled(column, row);
      if (!starts_group[row]) column.cells.copy(row - 1, row, sheet.lines[row - 1]);
    }
    sheet.notes.push_back(fmt::format("an empty cell under {} has the value above it", column.written));
  }
}

// Rows with one handle are variants of a product, and only the first has its title, vendor and so on.
void carry_down_to_variants(Sheet& sheet) {
  auto handle =
      std::ranges::find_if(sheet.columns, [](auto& each) { return is_listed("handle", header_key(each.written)); });
  if (handle == sheet.columns.end()) handle = sheet.columns.begin();
  const Cells& handles = handle->cells;
  std::vector<std::uint32_t> variants;
  for (std::uint32_t row = 1; row < sheet.size(); ++row) {
    if (handles.value(row) != kAbsent && handles.value(row) == handles.value(row - 1)) variants.push_back(row);
  }
  const auto is_shared = [&](const SheetColumn& column) {
    return std::ranges::none_of(variants, [&](std::uint32_t row) { return is_filled(column, row); });
  };
  const auto is_shared_title = [&](const SheetColumn& column) {
    const std::string key = header_key(column.written);
    return without_ending("name", key) != key && is_shared(column) &&
           std::ranges::all_of(variants, [&](std::uint32_t row) {
             return is_filled(column, row - 1) || std::ranges::binary_search(variants, row - 1);
           });
  };
  if (variants.empty() || std::ranges::none_of(sheet.columns, is_shared_title)) return;
  std::vector<std::string> carried;
  std::vector<SheetColumn*> shared;
  for (SheetColumn& column : sheet.columns) {
    // An empty number, such as a former price, may just be empty.
    const std::string key = header_key(column.written);
    const bool is_own = has_listed_word("of a variant", key) && without_ending("name", key) == key;
    if (column.cells.rows() != 0 && is_shared(column) && !is_own && holds_only_words(column)) shared.push_back(&column);
  }
  std::vector<const SheetColumn*> telling;
  for (const SheetColumn& column : sheet.columns) {
    if (&column != &*handle && !has_listed_word("picture", header_key(column.written))) telling.push_back(&column);
  }
  std::vector<bool> is_picture(sheet.size());
  for (const std::uint32_t row : variants)
    is_picture[row] = std::ranges::none_of(telling, [&](auto* column) { return is_filled(*column, row); });
  for (SheetColumn* column : shared) {
    for (const std::uint32_t row : variants) column->cells.copy(row - 1, row, sheet.lines[row - 1]);
    carried.push_back(column->written);
  }
  sheet.notes.push_back(fmt::format("rows with one {} share {}", handle->written, join_in_words(carried)));
  std::vector<std::uint32_t> kept;
  for (std::uint32_t row = 0; row < sheet.size(); ++row) {
    if (!is_picture[row]) kept.push_back(row);
  }
  if (kept.size() == sheet.size()) return;
  sheet.notes.push_back(
      fmt::format("left out: {} with only a further picture", count_of(sheet.size() - kept.size(), "line")));
  keep_rows(sheet, kept);
}

// "option1" for "Option1 Name", if the header ends in a word of the list.
std::string attribute_before(std::string_view list, const SheetColumn& column) {
  std::string key = header_key(column.written);
  const std::string_view front = without_ending(list, key);
  std::string plain(front);
  std::erase_if(plain, is_digit);
  return front.size() < key.size() && is_listed("attribute", trim(plain)) ? std::string(front) : std::string();
}

// New columns, by the attribute's name.
class AttributeColumns {
 public:
  explicit AttributeColumns(const Sheet& sheet) {
    for (const SheetColumn& column : sheet.columns) taken_.insert(fold_case(column.written));
  }

  Cells& cells(std::string_view name) {
    const auto [entry, is_new] = places_.try_emplace(fold_case(name), columns_.size());
    if (is_new)
      columns_.push_back({.written = std::string(name) + (taken_.contains(entry->first) ? " attribute" : "")});
    return columns_[entry->second].cells;
  }

  void append_to(Sheet& sheet) { std::ranges::move(columns_, std::back_inserter(sheet.columns)); }

 private:
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> places_;
  std::vector<SheetColumn> columns_;
};

bool fits_as_columns(const Cells& names, std::uint32_t rows) {
  return names.values().size() < kColumnCount.value && std::uint64_t{names.values().size()} * rows < kCellCount.value;
}

// "Option1 Name" and "Option1 Value" over Size and Large give a column Size.
void spread_attribute_pairs(Sheet& sheet) {
  AttributeColumns added(sheet);
  std::vector<SheetColumn>& columns = sheet.columns;
  for (std::size_t i = 0; i + 1 < columns.size(); ++i) {
    const std::string attribute = attribute_before("name", columns[i]);
    if (attribute.empty() || attribute != attribute_before("attribute value", columns[i + 1])) continue;
    const Cells& names = columns[i].cells;
    const Cells& values = columns[i + 1].cells;
    bool all_have_names = fits_as_columns(names, sheet.size());
    for (std::uint32_t row = 0; row < values.rows(); ++row)
      all_have_names = all_have_names && (values.text(row).empty() || !names.text(row).empty());
    if (!all_have_names) continue;
    for (std::uint32_t row = 0; row < values.rows(); ++row) {
      if (values.text(row).empty() || is_listed("no attribute", to_lower(values.text(row)))) continue;
      const bool is_list = contains(columns[i + 1].written, "(s)");
      for (const std::string_view item : is_list ? split(values.text(row), ',') : std::vector{values.text(row)}) {
        if (!trim(item).empty()) added.cells(names.text(row)).add(row, trim(item), values.is_typed(values.value(row)));
      }
    }
    if (values.rows() != 0)
      sheet.notes.push_back(fmt::format("{} gives the header of {}", columns[i].written, columns[i + 1].written));
    columns[i] = {};
    columns[i + 1] = {};
  }
  added.append_to(sheet);
}

// "Product, Attribute, Value", with a line for each attribute, gives a row for each product.
void spread_attribute_rows(Sheet& sheet) {
  std::vector<SheetColumn>& columns = sheet.columns;
  const bool has_unit = columns.size() == 4 && is_listed("unit column", header_key(columns[3].written));
  if (columns.size() != 3 && !has_unit) return;
  const Cells& things = columns[0].cells;
  const Cells& names = columns[1].cells;
  const Cells& values = columns[2].cells;
  if (!is_listed("attribute", without_ending("name", header_key(columns[1].written))) ||
      !is_listed("attribute value", last_word(header_key(columns[2].written))) ||
      !fits_as_columns(names, things.values().size())) {
    return;
  }
  for (std::uint32_t row = 0; row < sheet.size(); ++row) {
    if (things.text(row).empty() || names.text(row).empty()) return;
  }
  Sheet spread;
  spread.columns.push_back({.written = columns[0].written});
  AttributeColumns added(spread);
  std::map<std::uint32_t, std::uint32_t> rows;
  for (std::uint32_t row = 0; row < sheet.size(); ++row) {
    const auto [entry, is_new] = rows.try_emplace(things.value(row), spread.size());
    if (is_new) {
      spread.columns[0].cells.add(entry->second, things.text(row), things.is_typed(things.value(row)));
      spread.lines.push_back(sheet.lines[row]);
    }
    if (values.text(row).empty()) continue;
    const std::string_view unit = has_unit ? columns[3].cells.text(row) : "";
    added.cells(names.text(row))
        .add(entry->second,
             unit.empty() ? std::string(values.text(row)) : fmt::format("{} ({})", values.text(row), unit),
             values.is_typed(values.value(row)), sheet.lines[row]);
  }
  sheet.notes.push_back(fmt::format("{} gives the header of {}", columns[1].written, columns[2].written));
  added.append_to(spread);
  sheet.columns = std::move(spread.columns);
  sheet.lines = std::move(spread.lines);
  sheet.named_totals.clear();
}

}  // namespace

void keep_rows(Sheet& sheet, const std::vector<std::uint32_t>& kept) {
  for (SheetColumn& column : sheet.columns) column.cells = column.cells.of_rows(kept);
  std::vector<std::uint32_t> lines;
  lines.reserve(kept.size());
  for (const std::uint32_t row : kept) lines.push_back(sheet.lines[row]);
  sheet.lines = std::move(lines);
}

std::vector<std::string> reshape(Sheet& sheet, const SourceOptions& options) {
  std::vector<std::string> warnings;
  if (sheet.is_records || sheet.columns.empty()) return warnings;
  if (!sheet.is_stored) {
    split_dimensions(sheet);
    head_names_beside_codes(sheet);
    remove_indenting_dots(sheet);
    if (options.finds_totals) warnings = remove_unlabelled_total(sheet);
    take_section_lines(sheet);
    carry_down_labels(sheet);
    carry_down_to_variants(sheet);
    if (options.finds_totals) std::ranges::move(remove_change_lines(sheet), std::back_inserter(warnings));
  }
  spread_attribute_rows(sheet);
  spread_attribute_pairs(sheet);
  return warnings;
}

}  // namespace warrant::knowledge
