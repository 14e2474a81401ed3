#include "knowledge/tables/unit_columns.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/header.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {
namespace {

struct UnitColumn {
  std::uint32_t number = 0;
  bool is_currency = false;
  std::string subject;  // "price" for "Price currency"; empty if the header does not say.
};

std::optional<UnitColumn> as_unit_column(std::uint32_t number, std::string_view header) {
  static constexpr auto kEndings = std::to_array<std::string_view>(
      {" currency", " currency code", " ccy", " unit", " units", " uom", " unit of measure"});
  const std::string key = " " + name_key(identifier_words(header));
  for (const std::string_view ending : kEndings) {
    if (!key.ends_with(ending)) continue;
    return UnitColumn{number, ending.starts_with(" c"), std::string(trim(key.substr(0, key.size() - ending.size())))};
  }
  return std::nullopt;
}

// A "Unit" may also be a department, or flat A.
bool mostly_names_units(const Grid& grid, std::uint32_t column) {
  std::size_t filled = 0;
  std::size_t units = 0;
  for (const Row& row : grid.rows) {
    const std::string_view text = row.text(column);
    if (text.empty()) continue;
    ++filled;
    units += find_unit(text) != nullptr && (text.size() > 1 || !is_upper(text[0])) ? 1 : 0;
  }
  return units != 0 && units * 2 >= filled;
}

bool names_money(std::string_view key) {
  static constexpr auto kMoney = std::to_array<std::string_view>(
      {"amount",  "balance", "budget", "charge", "cost",    "fare",   "fee",      "income", "msrp",  "paid", "pay",
       "payment", "price",   "profit", "rent",   "revenue", "salary", "subtotal", "total",  "value", "wage"});
  return std::ranges::count(kMoney, singular_noun(key.substr(key.rfind(' ') + 1))) != 0;
}

bool is_unit_of(const UnitColumn& units, std::uint32_t column, const std::string& header) {
  if (column == units.number || !read_header(header, true).unit.empty() || has_identifier_word(header)) return false;
  const std::string key = name_key(identifier_words(header.substr(0, header.find('('))));
  if (!units.subject.empty()) {
    return key == units.subject || key == units.subject + " amount" || key == units.subject + " value";
  }
  if (units.is_currency) return names_money(key);
  // After a price, a unit is what the price is for.
  return column + 1 == units.number && !contains(key, "year") &&
         (!names_money(key) || key == "amount" || key == "value");
}

bool join_units(Grid& grid, std::uint32_t column, std::uint32_t unit_column) {
  bool joined = false;
  for (Row& row : grid.rows) {
    const auto cell = std::ranges::find(row.cells, column, &Cell::column);
    const std::string_view unit = row.text(unit_column);
    if (cell == row.cells.end() || unit.empty() || says_unknown(unit)) continue;
    // In brackets, a unit that we do not know is still kept apart from all others.
    std::string both = fmt::format("{} ({})", cell->text, unit);
    if (!parse_quantity(both) && !parse_quantity(both, DecimalMark::kComma)) continue;
    cell->text = std::move(both);
    joined = true;
  }
  return joined;
}

}  // namespace

void join_unit_columns(Grid& grid, std::span<const std::string> headers) {
  for (std::uint32_t number = 0; number < headers.size(); ++number) {
    const std::optional<UnitColumn> units = as_unit_column(number, headers[number]);
    if (!units || !mostly_names_units(grid, number)) continue;
    for (std::uint32_t column = 0; column < headers.size(); ++column) {
      if (!is_unit_of(*units, column, headers[column]) || !join_units(grid, column, number)) continue;
      grid.notes.push_back(fmt::format("{} gives the unit of {}", headers[number], headers[column]));
    }
  }
}

}  // namespace warrant::knowledge
