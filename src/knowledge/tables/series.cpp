#include "knowledge/tables/series.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

SheetColumn* column_like(Sheet& sheet, const SheetColumn& column) {
  const auto found = std::ranges::find_if(sheet.columns, [&](const SheetColumn& each) {
    return each.is_inherited == column.is_inherited && equals_ignoring_case(each.written, column.written);
  });
  return found == sheet.columns.end() ? nullptr : &*found;
}

bool have_like_members(Sheet& one, const Sheet& other) {
  const auto shared =
      std::ranges::count_if(other.columns, [&](auto& each) { return column_like(one, each) != nullptr; });
  return shared * 2 >= std::min(std::ssize(one.columns), std::ssize(other.columns));
}

void append_rows(Sheet& sheet, const Sheet& more) {
  const std::uint32_t first = sheet.size();
  sheet.files.push_back({first, more.files[0].file});
  sheet.lines.insert(sheet.lines.end(), more.lines.begin(), more.lines.end());
  sheet.parent_rows.resize(first, kAbsent);
  sheet.parent_rows.insert(sheet.parent_rows.end(), more.parent_rows.begin(), more.parent_rows.end());
  sheet.complete = sheet.complete && more.complete;
  sheet.total = std::max(sheet.total, more.total);
  for (const SheetColumn& column : more.columns) {
    SheetColumn* into = column_like(sheet, column);
    if (into == nullptr) {
      into = &sheet.columns.emplace_back(SheetColumn{
          .written = column.written, .foreign_key = column.foreign_key, .is_inherited = column.is_inherited});
    }
    const Cells& cells = column.cells;
    const auto add = [&](std::uint32_t row, std::uint32_t value, std::uint32_t line) {
      if (value != kAbsent) into->cells.add(first + row, cells.values()[value], cells.is_typed(value), line);
    };
    for (std::uint32_t row = 0; row < cells.rows(); ++row) add(row, cells.value(row), cells.line(row));
    for (const Cells::Item& item : cells.items()) add(item.row, item.value, item.line);
  }
}

}  // namespace

std::string stem_of(std::string_view file_name) {
  const std::string name = Path(file_name).filename();
  return name.substr(0, name.find('.', 1));
}

std::string without_serial_number(std::string_view stem) {
  const std::size_t end = stem.find_last_not_of("0123456789-_ ()");
  if (end == std::string_view::npos) return std::string(stem);
  const std::size_t digit = stem.find_first_of("0123456789", end);
  if (digit == std::string_view::npos) return std::string(stem);
  const std::string_view number = stem.substr(digit, stem.find_first_not_of("0123456789", digit) - digit);
  const bool is_period = (number.size() == 4 || number.size() == 6 || number.size() == 8) &&
                         (number.starts_with("19") || number.starts_with("20"));
  const std::string key = header_key(stem.substr(0, end + 1));
  if (is_period || is_listed("calendar", last_word(key)) || last_word(key).size() == 1) return std::string(stem);
  return std::string(stem.substr(0, end + 1));
}

std::vector<Sheet> join_series(std::vector<Sheet> sheets) {
  struct Place {
    std::uint32_t sheet;
    std::uint32_t first_row;
  };
  std::vector<Sheet> joined;
  std::vector<Place> places;
  std::multimap<std::string, std::uint32_t> by_path;
  for (Sheet& sheet : sheets) {
    if (sheet.parent != kAbsent) {
      const Place parent = places[sheet.parent];
      sheet.parent = parent.sheet;
      for (std::uint32_t& row : sheet.parent_rows) row += row == kAbsent ? 0 : parent.first_row;
    }
    const auto [first, last] = by_path.equal_range(sheet.path);
    const auto found = std::find_if(first, last, [&](const auto& entry) {
      Sheet& other = joined[entry.second];
      const bool has_like_parent = other.parent == sheet.parent || other.parent == kAbsent || sheet.parent == kAbsent;
      return has_like_parent && other.files.back().file != sheet.files[0].file &&
             (sheet.is_supplied || have_like_members(other, sheet));
    });
    if (found != last) {
      Sheet& into = joined[found->second];
      places.push_back({found->second, into.size()});
      into.parent = std::min(into.parent, sheet.parent);
      append_rows(into, sheet);
      continue;
    }
    places.push_back({static_cast<std::uint32_t>(joined.size()), 0});
    if (sheet.is_records) by_path.emplace(sheet.path, places.back().sheet);
    joined.push_back(std::move(sheet));
  }
  for (Sheet& sheet : joined) {
    if (sheet.parent != kAbsent) sheet.parent_rows.resize(sheet.size(), kAbsent);
    // Pages may add up to the whole.
    if (sheet.total > sheet.size()) sheet.complete = false;
    if (sheet.files.size() > 1 && sheet.total != 0 && sheet.total == sheet.size()) sheet.complete = true;
    sheet.complete_within_parent = sheet.complete_within_parent && (sheet.complete || sheet.has_keys);
    if (sheet.parent != kAbsent && !joined[sheet.parent].complete) sheet.complete = false;
  }
  return joined;
}

}  // namespace warrant::knowledge
