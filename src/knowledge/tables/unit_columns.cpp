#include "knowledge/tables/unit_columns.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/tables/grid.h"
#include "knowledge/tables/lines.h"
#include "knowledge/tables/memo.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

struct UnitColumn {
  std::uint32_t number = 0;
  bool is_currency = false;
  std::string subject;  // "price" for "Price currency"; empty if the header does not say.
};

std::optional<UnitColumn> as_unit_column(std::uint32_t number, std::string_view header) {
  const std::string key = header_key(header);
  for (const bool is_currency : {true, false}) {
    const std::string_view subject = without_ending(is_currency ? "currency column" : "unit column", key);
    if (subject.size() < key.size()) return UnitColumn{number, is_currency, std::string(subject)};
  }
  return std::nullopt;
}

// A "Unit" may also be a department, or flat A.
bool mostly_names_units(const Cells& cells, bool is_currency) {
  const std::vector<std::uint32_t> uses = cells.uses();
  std::size_t filled = 0;
  std::size_t units = 0;
  for (std::uint32_t value = 0; value < uses.size(); ++value) {
    const std::string_view text = cells.values()[value];
    const bool is_code = is_currency && text.size() == 3 && std::ranges::all_of(text, is_alpha);
    filled += uses[value];
    if (is_code || (find_unit(text) != nullptr && (text.size() > 1 || !is_upper(text[0])))) units += uses[value];
  }
  return units != 0 && units * 2 >= filled;
}

bool is_unit_of(const UnitColumn& units, std::uint32_t column, const std::string& header) {
  const Header read = read_header(header, true);
  if (column == units.number || !read.unit.empty() || has_identifier_word(header)) return false;
  const std::string key = header_key(read.name.substr(0, read.name.find('(')));
  if (!units.subject.empty()) {
    return key == units.subject || key == units.subject + " amount" || key == units.subject + " value" ||
           (units.is_currency && key.starts_with(units.subject + " ") && names_money(key));
  }
  if (units.is_currency) return read.is_minor || names_money(key);
  if (is_listed("bare value", key) || (column > units.number && is_year(key.substr(0, 4)))) return true;
  // After a price, a unit is what the price is for.
  return column + 1 == units.number && !contains(key, "year") && !has_listed_word("in no unit", key) &&
         (!names_money(key) || key == "amount" || key == "value");
}

bool join_units(Cells& numbers, const Cells& units, bool is_currency) {
  bool joined = false;
  std::vector<bool> has_scale;  // It is applied once the numbers are read.
  for (std::uint32_t value = 0; !is_currency && value < units.values().size(); ++value)
    has_scale.push_back(read_scaled_unit(units.values()[value]).exponent != 0);
  for (std::uint32_t row = 0; row < numbers.rows(); ++row) {
    const std::string_view unit = units.text(row);
    if (numbers.text(row).empty() || unit.empty() || says_unknown(unit) || contains(numbers.text(row), " (")) continue;
    if (!is_currency && has_scale[units.value(row)]) continue;
    // In brackets, a unit that we do not know is still kept apart from all others.
    const std::string both =
        fmt::format("{} ({})", numbers.text(row), is_currency && unit.size() == 3 ? to_upper(unit) : unit);
    if (!parse_quantity(both) && !parse_quantity(both, DecimalMark::kComma)) continue;
    numbers.set(row, both, numbers.is_typed(numbers.value(row)));
    joined = true;
  }
  return joined;
}

bool is_money_header(std::string_view header) {
  const std::string key = header_key(header);
  const std::string last = singular_noun(last_word(key));
  if (is_listed("money", last)) return true;
  if (is_listed("money at the end", last)) return !has_listed_word("no money", key);
  return has_listed_word("money", key) && (!is_listed("no money", last) || contains(key, " per "));
}

}  // namespace

bool names_money(std::string_view header) { return remembered<is_money_header>(header); }

void join_unit_columns(Sheet& sheet) {
  std::vector<SheetColumn>& columns = sheet.columns;
  std::vector<UnitColumn> found;
  for (std::uint32_t number = 0; number < columns.size(); ++number) {
    const std::optional<UnitColumn> units = as_unit_column(number, columns[number].written);
    if (units && mostly_names_units(columns[number].cells, units->is_currency)) found.push_back(*units);
  }
  // A cell takes the first unit that it is given, so the nearest goes first.
  std::ranges::sort(found, {}, [&](const UnitColumn& units) {
    return std::tuple(columns[units.number].is_inherited, units.subject.empty(), units.number);
  });
  for (const UnitColumn& units : found) {
    for (std::uint32_t column = 0; column < columns.size(); ++column) {
      if (is_unit_of(units, column, columns[column].written) &&
          join_units(columns[column].cells, columns[units.number].cells, units.is_currency)) {
        sheet.notes.push_back(
            fmt::format("{} gives the unit of {}", columns[units.number].written, columns[column].written));
      }
    }
  }
  std::erase_if(columns, [](const SheetColumn& column) { return column.is_inherited; });
}

}  // namespace warrant::knowledge
