#include "knowledge/tables/layout.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/limits.h"
#include "knowledge/names.h"
#include "knowledge/tables/header.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {
namespace {

// A year may head a column. Any other number or date is data.
bool looks_like_data(const Cell& cell) {
  if (cell.text.size() == 4 && (cell.text.starts_with("19") || cell.text.starts_with("20"))) return false;
  return parse_number(cell.text) || parse_number(cell.text, DecimalMark::kComma);
}

bool is_comment(const Row& row) { return row.cells[0].column == 0 && row.cells[0].text.starts_with("# "); }

// A title fills few cells, or in a delimited file has fewer fields than the rows below it.
Result<std::size_t> find_header(const Grid& grid, const SourceOptions& options) {
  if (grid.header_first) return 0;
  if (options.header != 0) {
    const auto row = std::ranges::find(grid.rows, options.header, &Row::line);
    if (row == grid.rows.end()) return fail("line {}: there is no header on this line", options.header);
    return static_cast<std::size_t>(row - grid.rows.begin());
  }
  constexpr std::size_t kSearched = 50;
  const auto top = std::span(grid.rows).first(std::min(grid.rows.size(), kSearched));
  std::vector<std::size_t> widths;
  for (const Row& row : top) widths.push_back(row.cells.size());
  std::ranges::sort(widths);
  const std::size_t usual = widths[widths.size() * 3 / 4];
  for (std::size_t i = 0; i < top.size(); ++i) {
    const bool is_caption = top[i].cells[0].text.ends_with(':') && top[i].cells.size() < usual;
    const bool stands_apart =
        i + 2 < top.size() && top[i + 1].line > top[i].line + 1 && top[i].cells.size() < top[i + 1].cells.size();
    if (top[i].cells.size() * 2 > usual && !is_comment(top[i]) && !is_caption && !stands_apart) return i;
  }
  return 0;
}

Result<std::vector<std::string>> read_headers(const Row& header, bool is_certain) {
  std::vector<std::string> headers(std::max(header.fields, header.cells.back().column + 1));
  WARRANT_TRY(kColumnCount.check(headers.size()));
  for (const Cell& cell : header.cells) {
    if (!is_certain && looks_like_data(cell)) {
      return fail(
          "line {}: \"{}\" looks like data, and a table needs a header; add one, or name its "
          "line with ?header=N",
          header.line, cell.text);
    }
    headers[cell.column] = cell.text;
  }
  return headers;
}

// "Yes, %, No, %": a header that comes again is told apart by the one before it, or else by its number.
void tell_repeats_apart(std::vector<std::string>& headers) {
  std::map<std::string, std::vector<std::size_t>> places;
  for (std::size_t i = 0; i < headers.size(); ++i) places[fold_case(headers[i])].push_back(i);
  const std::vector<std::string> written = headers;
  for (const auto& [header, columns] : places) {
    if (header.empty() || columns.size() == 1) continue;
    const bool follows_others = std::ranges::all_of(columns, [&](std::size_t column) {
      return column > 0 && !written[column - 1].empty() && places.at(fold_case(written[column - 1])).size() == 1;
    });
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::size_t column = columns[i];
      headers[column] = follows_others ? fmt::format("{} {}", written[column - 1], written[column])
                                       : fmt::format("{} ({})", written[column], i + 1);
    }
  }
}

std::string_view unbracketed(std::string_view text) {
  const bool is_bracketed = text.size() > 2 && (text.starts_with('(') || text.starts_with('['));
  return is_bracketed ? text.substr(1, text.size() - 2) : text;
}

bool is_total(const Row& row) {
  static constexpr std::array<std::string_view, 6> kWords = {"total", "totals",   "grand total",
                                                             "sum",   "subtotal", "average"};
  return std::ranges::count(kWords, name_key(row.cells[0].text)) != 0 &&
         std::all_of(row.cells.begin() + 1, row.cells.end(), [](const Cell& cell) {
           return parse_quantity(cell.text) || parse_quantity(cell.text, DecimalMark::kComma);
         });
}

// A second line of the header, such as "kg" under "Weight", with numbers below it.
bool holds_units(const Row& row, const Row& next) {
  return std::ranges::all_of(row.cells, [&](const Cell& cell) {
    const std::string_view below = next.text(cell.column);
    return cell.column != 0 && find_unit(unbracketed(cell.text)) != nullptr &&
           (parse_number(below) || parse_number(below, DecimalMark::kComma));
  });
}

void take_units(Grid& grid, std::vector<std::string>& headers) {
  if (grid.rows.size() < 2 || !holds_units(grid.rows[0], grid.rows[1])) return;
  for (const Cell& cell : grid.rows[0].cells) {
    if (cell.column >= headers.size() || !read_header(headers[cell.column], true).unit.empty()) continue;
    headers[cell.column] += fmt::format(" ({})", unbracketed(cell.text));
  }
  grid.notes.push_back(fmt::format("line {} gives the units", grid.rows[0].line));
  grid.rows.erase(grid.rows.begin());
}

// A second line of the header, such as "2023" and "2024" under a "Sales" that spans both.
void take_subheaders(Grid& grid, std::vector<std::string>& headers) {
  if (grid.rows.size() < 2) return;
  const Row& row = grid.rows[0];
  const auto is_spanned = [&](const Cell& cell) {
    return cell.column > 1 && (cell.column >= headers.size() || headers[cell.column].empty()) &&
           !row.text(cell.column - 1).empty();
  };
  if (row.cells[0].column == 0 || grid.rows[1].cells[0].column != 0 ||
      std::ranges::any_of(row.cells, looks_like_data) || std::ranges::none_of(row.cells, is_spanned)) {
    return;
  }
  headers.resize(std::max<std::size_t>(headers.size(), row.cells.back().column + 1));
  std::string above;
  for (const Cell& cell : row.cells) {
    if (!headers[cell.column].empty()) above = headers[cell.column];
    headers[cell.column] = above.empty() ? cell.text : above + " " + cell.text;
  }
  grid.notes.push_back(fmt::format("line {} is part of the header", row.line));
  grid.rows.erase(grid.rows.begin());
}

// After a gap, words where the rows around have numbers. The rows below would stand under the wrong headers.
bool heads_another_table(const Row& before, const Row& row, const Row& after) {
  const auto is_number = [](std::string_view text) {
    return parse_quantity(text) || parse_quantity(text, DecimalMark::kComma);
  };
  const auto is_heading = [](const Cell& cell) {
    return std::ranges::none_of(cell.text, is_digit) && !says_unknown(cell.text) && !says_no_value(cell.text);
  };
  return row.line > before.line + 1 && after.line == row.line + 1 && row.cells.size() > 1 &&
         std::ranges::all_of(row.cells, is_heading) && std::ranges::any_of(row.cells, [&](const Cell& cell) {
           return is_number(before.text(cell.column)) && is_number(after.text(cell.column));
         });
}

// Such a title does not say to which columns it applies.
bool gives_a_scale(const Row& title) {
  return std::ranges::any_of(title.cells, [](const Cell& cell) {
    const std::string key = " " + name_key(cell.text);
    return contains(key, " in thousands") || contains(key, " in millions") || contains(key, " in billions");
  });
}

bool repeats(const Row& row, const Row& header) {
  return std::ranges::equal(row.cells, header.cells, {}, &Cell::text, &Cell::text);
}

// The first of the one-cell lines that end the table, if a gap sets them off from it.
std::size_t find_footer(const std::vector<Row>& rows, const Row& header) {
  std::size_t footer = rows.size();
  for (std::size_t i = rows.size(); header.cells.size() > 1 && i > 1 && rows[i - 1].cells.size() == 1; --i) {
    if (rows[i - 1].line > rows[i - 2].line + 1) footer = i - 1;
  }
  return footer;
}

// With a field too many or too few, the rest of the row may stand under the wrong headers.
Status check_width(const Row& row, const Row& header) {
  const std::uint32_t named = header.cells.back().column + 1;
  if (row.fields == 0 || (row.fields >= named && row.cells.back().column < header.fields)) return {};
  return fail("line {}: the row has {} and the header on line {} has {}; {}", row.line, count_of(row.fields, "field"),
              header.line, header.fields,
              row.fields > header.fields ? "put quotes around a value that holds the delimiter"
                                         : "keep the delimiters of empty cells");
}

}  // namespace

Result<Layout> take_layout(Grid grid, const SourceOptions& options) {
  const std::size_t first = WARRANT_TRY(find_header(grid, options));
  const Row header = grid.rows[first];
  Layout layout;
  for (std::size_t i = 0; i < first; ++i) {
    grid.notes.push_back(fmt::format("line {} is a title: {}", grid.rows[i].line, grid.rows[i].cells[0].text));
    if (!gives_a_scale(grid.rows[i])) continue;
    layout.warnings.push_back(fmt::format(
        "line {}: a scale in a title is not applied; put it in the headers, as in \"Revenue (EUR millions)\"",
        grid.rows[i].line));
  }
  grid.rows.erase(grid.rows.begin(), grid.rows.begin() + static_cast<std::ptrdiff_t>(first) + 1);

  std::vector<std::string> headers = WARRANT_TRY(read_headers(header, grid.header_first || options.header != 0));
  if (!grid.header_first) take_subheaders(grid, headers);
  tell_repeats_apart(headers);
  take_units(grid, headers);
  const std::size_t footer = grid.header_first ? grid.rows.size() : find_footer(grid.rows, header);
  std::vector<Row> data;
  for (std::size_t i = 0; i < grid.rows.size(); ++i) {
    Row& row = grid.rows[i];
    std::string_view role;
    if (i >= footer || (is_comment(row) && row.fields < header.fields)) role = "a note";
    if (repeats(row, header)) role = "the header again";
    if (i + 1 == footer && i > 1 && is_total(row)) role = "a total";
    if (!role.empty()) {
      layout.warnings.push_back(
          fmt::format("line {}: \"{}\" is read as {}, not as a row", row.line, row.cells[0].text, role));
      continue;
    }
    if (!grid.header_first && !data.empty() && i + 1 < footer &&
        heads_another_table(data.back(), row, grid.rows[i + 1])) {
      return fail(
          "line {}: \"{}\" seems to head another table; give that a file or sheet of its own, or remove the "
          "empty line above it",
          row.line, row.cells[0].text);
    }
    WARRANT_TRY(check_width(row, header));
    for (const Cell& cell : row.cells) {
      if (cell.column >= headers.size()) headers.resize(cell.column + 1);
      std::string& name = headers[cell.column];
      if (name.empty()) name = fmt::format("column {}", cell.column + 1);
    }
    data.push_back(std::move(row));
  }
  Sheet& sheet = layout.sheet;
  sheet = {.part = grid.part, .delimiter = grid.delimiter, .notes = grid.notes};
  WARRANT_TRY(kCellCount.check(headers.size() * data.size()));
  for (std::string& name : headers) sheet.columns.push_back({.written = std::move(name)});
  for (const auto& [column, table] : grid.foreign_keys) sheet.columns[column].foreign_key = table;
  for (const Row& row : data) {
    for (const Cell& cell : row.cells) sheet.columns[cell.column].cells.add(sheet.size(), cell.text, cell.is_typed);
    sheet.lines.push_back(row.line);
  }
  return layout;
}

}  // namespace warrant::knowledge
