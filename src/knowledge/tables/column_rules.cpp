#include "knowledge/tables/column_rules.h"

#include <algorithm>

#include "base/text.h"
#include "knowledge/tables/series.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

// By any name under which the table may be shown later, so that a private column is rather missed than served.
bool is_about(const ColumnRule& rule, const Sheet& sheet, const Sources& sources) {
  if (rule.table.empty() || names_sheet(rule.table, sheet) || names_sheet(without_serial_number(rule.table), sheet))
    return true;
  const std::string name = singular_noun(rule.table);
  if (sheet.parent != kAbsent && name.ends_with(" " + singular_noun(sheet.title))) return true;
  if (sheet.parent != kAbsent && sheet.is_records) return false;
  return name == singular_noun(stem_of(sources.files[sheet.files[0].file].name));
}

// `cost` also names "Cost (USD)".
bool names_column(std::string_view name, const SheetColumn& column) {
  const std::string key = header_key(name);
  if (key.empty()) return name == column.written;
  return key == header_key(column.written) || key == header_key(read_header(column.written, true).name);
}

}  // namespace

bool names_sheet(std::string_view name, const Sheet& sheet) {
  const std::string noun = singular_noun(name);
  return equals_ignoring_case(name, sheet.part) || noun == singular_noun(sheet.title);
}

Status apply_column_rules(std::span<const ColumnRule> rules, std::vector<Sheet>& sheets, const Sources& sources) {
  // Two rules may speak of one column, so none is taken out before all have been heard.
  std::vector<SheetColumn*> withheld;
  for (const ColumnRule& rule : rules) {
    bool is_met = !rule.must_exist;
    std::vector<std::string> headers;
    for (Sheet& sheet : sheets) {
      if (!is_about(rule, sheet, sources)) continue;
      is_met = is_met || (sheet.columns.empty() && !rule.table.empty());
      for (SheetColumn& column : sheet.columns) {
        headers.push_back(column.written);
        if (!names_column(rule.header, column)) continue;
        is_met = true;
        if (rule.is_private) withheld.push_back(&column);
        if (!rule.refers_to.empty()) column.foreign_key = rule.refers_to;
      }
    }
    if (is_met) continue;
    const std::vector<std::string> near = near_names(rule.header, headers, 1);
    return fail("{}: no table{} has the column `{}`, which is to be private{}", rule.place,
                rule.table.empty() ? "" : fmt::format(" called `{}`", rule.table), rule.header,
                near.empty() ? "" : fmt::format("; did you mean `{}`?", near[0]));
  }
  for (SheetColumn* column : withheld) *column = {};
  return {};
}

}  // namespace warrant::knowledge
