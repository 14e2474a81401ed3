#include "knowledge/tables/line_items.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/tables/keys.h"
#include "knowledge/tables/lines.h"
#include "knowledge/tables/shapes.h"
#include "knowledge/tables/unit_columns.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

// The first line of each order. Empty unless some has further lines, and all lines of an order stand together.
std::vector<std::uint32_t> first_lines(const Sheet& sheet) {
  const Cells& ids = sheet.columns[0].cells;
  std::vector<std::uint32_t> firsts;
  if (ids.values().size() == sheet.size()) return firsts;
  for (std::uint32_t row = 0; row < sheet.size(); ++row) {
    if (ids.value(row) == kAbsent) return {};
    if (row == 0 || ids.value(row) != ids.value(row - 1)) firsts.push_back(row);
  }
  if (firsts.size() != ids.values().size()) firsts.clear();
  return firsts;
}

struct ColumnUse {
  bool fills_firsts = true;
  bool fills_others = false;
  bool varies = false;  // Within an order.
};

ColumnUse use_of(const Cells& cells, const std::vector<std::uint32_t>& firsts,
                 const std::vector<std::uint32_t>& orders) {
  ColumnUse use;
  for (std::uint32_t row = 0; row < orders.size(); ++row) {
    const std::uint32_t first = firsts[orders[row]];
    if (row == first) use.fills_firsts = use.fills_firsts && cells.value(row) != kAbsent;
    if (row == first || cells.value(row) == kAbsent) continue;
    use.fills_others = true;
    use.varies = use.varies || cells.value(row) != cells.value(first);
  }
  return use;
}

}  // namespace

std::optional<Sheet> take_line_items(Sheet& sheet) {
  if (sheet.is_records || sheet.is_stored || sheet.columns.empty() || !holds_events(sheet)) return std::nullopt;
  const std::vector<std::uint32_t> firsts = first_lines(sheet);
  // Two payments of one day, or of one customer, are not one.
  const SheetColumn& ids = sheet.columns[0];
  const std::string thing = thing_named_by(ids.written);
  if (firsts.empty() || !(thing.empty() || stands_for(thing, singular_noun(sheet.title)) || is_listed("event", thing)))
    return std::nullopt;
  Sheet items{.files = sheet.files,
              .part = sheet.part,
              .title = "line items",
              .delimiter = sheet.delimiter,
              .lines = sheet.lines};
  for (std::uint32_t row = 0, order = 0; row < sheet.size(); ++row) {
    if (order + 1 < firsts.size() && firsts[order + 1] == row) ++order;
    items.parent_rows.push_back(order);
  }
  std::vector<ColumnUse> uses;
  bool has_own_amount = false;
  for (const SheetColumn& column : sheet.columns) {
    const ColumnUse& use = uses.emplace_back(use_of(column.cells, firsts, items.parent_rows));
    has_own_amount = has_own_amount || (use.fills_firsts && !use.fills_others && names_money(column.written) &&
                                        is_amount(column.cells.text(0)));
  }
  if (!has_own_amount || std::ranges::none_of(uses, &ColumnUse::varies)) return std::nullopt;
  for (std::size_t i = 1; i < uses.size(); ++i) {
    SheetColumn& column = sheet.columns[i];
    const std::string key = header_key(column.written);
    if (uses[i].varies || opens_with("of a line item", key)) {
      items.columns.push_back(std::exchange(column, {}));
    } else if (is_listed("currency column", key)) {
      SheetColumn& currency = items.columns.emplace_back(SheetColumn{.written = column.written, .is_inherited = true});
      for (std::uint32_t row = 0; row < items.size(); ++row)
        currency.cells.set(row, column.cells.text(firsts[items.parent_rows[row]]));
    }
  }
  sheet.notes.push_back(fmt::format("lines with one {} are one row, and what differs between them is in {}",
                                    sheet.columns[0].written, items.title));
  keep_rows(sheet, firsts);
  return items;
}

}  // namespace warrant::knowledge
