#include "knowledge/tables/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/lines.h"
#include "knowledge/tables/shapes.h"
#include "knowledge/tables/totals.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

// `edit` gives a part of its argument.
void trim_cells(Cells& cells, const auto& edit) {
  for (std::uint32_t row = 0; row < cells.rows(); ++row) {
    const std::string_view text = cells.text(row);
    if (!text.empty() && edit(text) != text) cells.set(row, std::string(edit(text)));
  }
}

// "2024", "Q1 2024", "FY24", "June".
bool names_period(std::string_view text) {
  const std::string key = name_key(text);
  return std::ranges::any_of(split_words(key), [](std::string_view word) {
    const bool is_year = word.size() == 4 && parse_integer(word) && (word.starts_with("19") || word.starts_with("20"));
    const std::string_view letters = word.substr(0, word.find_first_of("0123456789"));
    return is_year || month_number(word) != 0 || (letters != word && is_listed("period letters", letters));
  });
}

bool names_change(std::string_view text) {
  return labels_percentages(text) || has_listed_word("comparison", name_key(text));
}

// For each value, whether it names a change. Empty unless the others, two at least, are periods.
std::vector<bool> changes_among_periods(const Cells& cells) {
  std::vector<bool> is_change;
  for (std::uint32_t value = 0; value < cells.values().size(); ++value) {
    const std::string_view text = cells.values()[value];
    is_change.push_back(std::ranges::any_of(text, is_alpha) && names_change(text));
    if (!is_change.back() && !names_period(text)) return {};
  }
  const auto changes = std::ranges::count(is_change, true);
  return changes != 0 && std::ssize(is_change) - changes > 1 && !is_change[0] ? is_change : std::vector<bool>();
}

bool sums_column(const Cells& cells, std::uint32_t row, DecimalMark mark) {
  constexpr double kRounding = 1e-3;
  const auto number = [&](std::string_view text) {
    return parse_quantity(text, mark).value_or(Quantity{}).number.to_double();
  };
  const double total = number(cells.text(row));
  if (total == 0) return false;
  const std::vector<std::uint32_t> uses = cells.uses();
  double sum = -total;
  for (std::uint32_t value = 0; value < uses.size(); ++value) sum += uses[value] * number(cells.values()[value]);
  return std::abs(sum - total) <= std::abs(total) * kRounding;
}

bool is_unlabelled_total(const Sheet& sheet, std::uint32_t row) {
  constexpr std::size_t kMostSummed = 8;
  const Cells& labels = sheet.columns[0].cells;
  const auto is_blank = [](std::string_view text) { return text.empty() || says_unknown(text); };
  if (!is_blank(labels.text(row))) return false;
  for (std::uint32_t other = 0; other < sheet.size(); ++other) {
    if (other != row && labels.value(other) == kAbsent) return false;
  }
  std::size_t figures = 0;
  std::size_t sums = 0;
  for (const SheetColumn& column : sheet.columns) {
    const std::string_view text = column.cells.text(row);
    if (!is_amount(text) || text.find_first_of("123456789") == std::string_view::npos || figures == kMostSummed)
      continue;
    ++figures;
    sums += sums_column(column.cells, row, DecimalMark::kPoint) || sums_column(column.cells, row, DecimalMark::kComma)
                ? 1
                : 0;
  }
  return sums != 0 && sums * 4 >= figures;
}

}  // namespace

void split_dimensions(Sheet& sheet) {
  const SheetColumn& first = sheet.columns[0];
  const std::size_t slash = first.written.find('\\');
  if (slash == std::string::npos || !is_listed("period", last_word(name_key(first.written.substr(slash))))) return;
  std::vector<SheetColumn> parts;
  for (const std::string_view header : split(std::string_view(first.written).substr(0, slash), ','))
    parts.push_back({.written = std::string(trim(header))});
  for (std::uint32_t row = 0; row < sheet.size(); ++row) {
    const std::vector<std::string_view> texts = split(first.cells.text(row), ',');
    if (texts.size() != parts.size()) return;
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i].cells.set(row, trim(texts[i]));
  }
  sheet.notes.push_back(fmt::format("{} is read as {}, and letters after a figure as footnotes", first.written,
                                    count_of(parts.size(), "column")));
  for (SheetColumn& column : std::span(sheet.columns).subspan(1)) {
    trim_cells(column.cells, [](std::string_view text) {
      const std::size_t gap = text.find(' ');
      const bool has_flags = gap != std::string_view::npos && std::ranges::all_of(text.substr(gap + 1), is_lower);
      return has_flags ? text.substr(0, gap) : text;
    });
    parts.push_back(std::move(column));
  }
  sheet.columns = std::move(parts);
  sheet.named_totals.clear();
}

void head_names_beside_codes(Sheet& sheet) {
  if (sheet.columns.size() < 3 || sheet.columns[1].written != "column 2") return;
  SheetColumn& codes = sheet.columns[0];
  SheetColumn& names = sheet.columns[1];
  if (codes.written == "column 1" || has_identifier_word(codes.written) ||
      has_listed_word("period", header_key(codes.written)) || codes.cells.values().size() < names.cells.values().size())
    return;
  for (std::uint32_t row = 0; row < sheet.size(); ++row) {
    if (!parse_integer(codes.cells.text(row)) || std::ranges::none_of(names.cells.text(row), is_alpha)) return;
  }
  names.written = codes.written;
  codes.written += " code";
}

void remove_indenting_dots(Sheet& sheet) {
  // Not ".NET" or ".com".
  const auto undotted = [](std::string_view text) {
    const std::size_t start = std::min(text.find_first_not_of('.'), text.size());
    return start + 1 < text.size() && is_upper(text[start]) && is_lower(text[start + 1]) ? text.substr(start) : text;
  };
  Cells& labels = sheet.columns[0].cells;
  std::uint32_t dotted = 0;
  for (std::uint32_t value = 0; value < labels.values().size(); ++value)
    dotted += undotted(labels.values()[value]).size() < labels.values()[value].size() ? 1 : 0;
  if (dotted > 1 && dotted * 2 >= labels.values().size()) trim_cells(labels, undotted);
}

std::vector<std::string> remove_change_lines(Sheet& sheet) {
  constexpr std::size_t kLeading = 3;
  for (const SheetColumn& column : std::span(sheet.columns).first(std::min(kLeading, sheet.columns.size()))) {
    const std::vector<bool> is_change = changes_among_periods(column.cells);
    if (is_change.empty()) continue;
    std::vector<std::uint32_t> kept;
    std::vector<std::uint32_t> changes;
    for (std::uint32_t row = 0; row < sheet.size(); ++row)
      (column.cells.value(row) != kAbsent && is_change[column.cells.value(row)] ? changes : kept).push_back(row);
    if (changes.empty()) continue;
    std::string warning =
        fmt::format("line {}: \"{}\" is read as a comparison of periods, not as a row{}", sheet.lines[changes[0]],
                    column.cells.text(changes[0]),
                    changes.size() == 1 ? "" : fmt::format(", like {} below it", count_of(changes.size() - 1, "line")));
    keep_rows(sheet, kept);
    return {std::move(warning)};
  }
  return {};
}

std::vector<std::string> remove_unlabelled_total(Sheet& sheet) {
  for (const std::uint32_t row : {sheet.size() - 1, 0U}) {
    if (sheet.size() < 3 || !is_unlabelled_total(sheet, row)) continue;
    std::string warning =
        fmt::format("line {}: it has no label, and is read as a total, not as a row", sheet.lines[row]);
    std::vector<std::uint32_t> kept(sheet.size() - 1);
    std::iota(kept.begin(), kept.end(), row == 0 ? 1U : 0U);
    keep_rows(sheet, kept);
    return {std::move(warning)};
  }
  return {};
}

}  // namespace warrant::knowledge
