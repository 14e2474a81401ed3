#include "knowledge/tables/labels.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/keys.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

// A long table has a row for each thing and period, and one figure, of which only its own name tells.
void name_value_after_table(Sheet& sheet) {
  SheetColumn* figures = nullptr;
  bool has_period = false;
  for (SheetColumn& column : sheet.columns) {
    const std::string key = header_key(column.header.name);
    if (is_listed("period", last_word(key))) {
      has_period = true;
    } else if (column.kind == Value::Kind::kNumber && !has_identifier_word(column.written)) {
      if (figures != nullptr || !is_listed("bare value", key)) return;
      figures = &column;
    } else if (is_listed("says what is measured", thing_named_by(column.written))) {
      return;
    }
  }
  const std::string title = header_key(sheet.title);
  const bool names_rows = holds_events(sheet) || singular_noun(title) != title;
  if (figures == nullptr || !has_period || names_rows || std::ranges::any_of(title, is_digit) ||
      has_listed_word("file word", title) || !figures->header.other_label.empty())
    return;
  figures->header.other_label = std::exchange(figures->header.name, title);
  std::erase(sheet.keys.nouns, title);
}

struct Aside {
  std::string rest;
  std::string_view inside;
};

Aside aside_in(std::string_view name) {
  const std::size_t open = name.find('(');
  const std::size_t close = name.find(')', open);
  if (open == 0 || close == std::string_view::npos) return {std::string(name), {}};
  const std::string_view before = name.substr(0, name.find_last_not_of(" :,", open - 1) + 1);
  return {std::string(before).append(name.substr(close + 1)), name.substr(open + 1, close - open - 1)};
}

// "(forecast)" and "(YTD)" change what a figure is. Its source does not, unless another column has a second one.
void label_without_asides(Sheet& sheet) {
  std::map<std::string, std::size_t> names;
  for (const SheetColumn& column : sheet.columns) ++names[aside_in(column.header.name).rest];
  for (SheetColumn& column : sheet.columns) {
    const auto [rest, inside] = aside_in(column.header.name);
    if (inside.empty() || column.kind != Value::Kind::kNumber || !column.header.other_label.empty()) continue;
    const std::string key = name_key(inside);
    const bool says_little = is_listed("aside", key) || is_listed("aside opening", key.substr(0, key.find(' ')));
    if (says_little && names[rest] == 1) column.header.other_label = rest;
  }
}

// Where each column is for one day of another year, as "31.12.2023" is, it is also that year's.
void label_by_year(Sheet& sheet) {
  std::map<int, SheetColumn*> years;
  std::set<std::string_view> openings;
  for (SheetColumn& column : sheet.columns) {
    const std::string_view day = last_word(column.written);
    std::optional<Date> date = parse_date(day, DateOrder::kDayFirst);
    if (!date) date = parse_date(day, DateOrder::kMonthFirst);
    if (!date || column.kind != Value::Kind::kNumber || !contains(day, std::to_string(date->year))) continue;
    if (!years.emplace(date->year, &column).second) return;
    openings.insert(std::string_view(column.written).substr(0, column.written.size() - day.size()));
  }
  if (years.size() < 2 || openings.size() != 1) return;
  for (const auto& [year, column] : years) column->header.other_label = std::to_string(year);
}

}  // namespace

void add_plain_labels(Sheet& sheet) {
  name_value_after_table(sheet);
  label_without_asides(sheet);
  label_by_year(sheet);
}

}  // namespace warrant::knowledge
