#include "knowledge/tables/measures.h"

#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "knowledge/tables/columns.h"
#include "knowledge/tables/unit_columns.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {

bool is_measure(const SheetColumn& column) {
  const std::string key = header_key(column.header.name);
  return column.kind == Value::Kind::kNumber && column.filled != 0 && !has_identifier_word(column.written) &&
         !is_listed("calendar", last_word(key)) && !is_listed("ordinal", key) && column.header.unit != "%";
}

bool is_money(const SheetColumn& column) {
  const Unit* const unit = find_unit(column.header.unit);
  if (unit != nullptr) return is_measure(column) && unit->is_money();
  return is_measure(column) && (column.header.is_minor || names_money(column.header.name));
}

void rewrite_numbers(SheetColumn& column, const std::string& how,
                     const std::function<void(std::uint32_t, Quantity&)>& change) {
  Cells cells;
  std::set<std::string> units;
  const auto add = [&](std::uint32_t row, std::uint32_t value, std::uint32_t line) {
    if (value == kAbsent) return;
    std::optional<Quantity> amount = quantity_in(column, value);
    if (!amount) return cells.add(row, column.cells.values()[value], false, line);
    change(row, *amount);
    units.insert(amount->unit);
    const std::string number = amount->number.to_string();
    cells.add(row, amount->unit.empty() ? number : fmt::format("{} ({})", number, amount->unit), true, line);
  };
  for (std::uint32_t row = 0; row < column.cells.rows(); ++row)
    add(row, column.cells.value(row), column.cells.line(row));
  for (const Cells::Item& item : column.cells.items()) add(item.row, item.value, item.line);
  column.cells = std::move(cells);
  column.distinct = column.cells.values().size();
  column.header.exponent = 0;
  column.header.unit = units.size() == 1 ? *units.begin() : "";
  column.inferred = fmt::format("number{}{}, {}", column.header.unit.empty() ? "" : " in ", column.header.unit, how);
}

}  // namespace warrant::knowledge
