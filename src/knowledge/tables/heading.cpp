#include "knowledge/tables/heading.h"

#include <algorithm>
#include <map>
#include <span>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/limits.h"
#include "knowledge/tables/header.h"
#include "knowledge/tables/header_lines.h"
#include "knowledge/tables/header_search.h"
#include "knowledge/tables/lines.h"
#include "knowledge/tables/spellings.h"
#include "knowledge/tables/words.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {
namespace {

// A year may head a column. Any other number or date is data.
bool looks_like_data(const Cell& cell) {
  if (cell.text.size() == 4 && (cell.text.starts_with("19") || cell.text.starts_with("20"))) return false;
  return parse_number(cell.text) || parse_number(cell.text, DecimalMark::kComma);
}

Result<std::size_t> place_of_header(const Grid& grid, const SourceOptions& options) {
  if (grid.header_first) return 0;
  if (options.header != 0) {
    const auto row = std::ranges::find(grid.rows, options.header, &Row::line);
    if (row == grid.rows.end()) return fail("line {}: there is no header on this line", options.header);
    return static_cast<std::size_t>(row - grid.rows.begin());
  }
  return find_header(std::span(grid.rows).first(std::min(grid.rows.size(), kHeadingRows)));
}

Result<std::vector<std::string>> read_headers(std::span<const Row> rows, bool is_certain) {
  const Row& header = rows[0];
  std::vector<std::string> headers(std::max(header.fields, header.cells.back().column + 1));
  WARRANT_TRY(kColumnCount.check(headers.size()));
  if (const Cell* data = is_certain ? nullptr : data_in_header(header, rows.size() > 1 ? &rows[1] : nullptr)) {
    return fail_with(
        kNoHeader,
        "line {}: \"{}\" looks like data, and a table needs a header; add one, or name its line with ?header=N",
        header.line, data->text);
  }
  for (const Cell& cell : header.cells) headers[cell.column] = without_footnote_mark(cell.text);
  if (header.is_comment() && headers[0].starts_with("# ")) headers[0].erase(0, 2);
  return headers;
}

// "Yes, %, No, %": a header that comes again is told apart by the one before it, or else by its number.
void tell_repeats_apart(std::vector<std::string>& headers) {
  std::map<std::string, std::vector<std::size_t>> places;
  for (std::size_t i = 0; i < headers.size(); ++i) places[fold_case(headers[i])].push_back(i);
  const std::vector<std::string> written = headers;
  for (const auto& [header, columns] : places) {
    if (header.empty() || columns.size() == 1) continue;
    const bool are_neighbours = columns.back() - columns.front() + 1 == columns.size();
    if (are_neighbours && singular_noun(header) != header_key(header)) continue;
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

// A further line of the header, such as "2023" and "2024" under a "Sales" that spans or repeats over both.
bool take_subheaders(Grid& grid, Heading& heading) {
  if (grid.rows.size() < 2) return false;
  std::vector<std::string>& headers = heading.headers;
  const Row& row = grid.rows[0];
  const Row& figures = grid.rows[grid.rows[1].cells.size() == 1 && grid.rows.size() > 2 ? 2 : 1];  // Past a heading.
  const auto is_under_span = [&](const Cell& cell) {
    return cell.column > 1 && (cell.column >= headers.size() || headers[cell.column].empty() ||
                               headers[cell.column] == headers[cell.column - 1]);
  };
  const auto is_over_number = [&](const Cell& cell) {
    return is_under_span(cell) && parse_quantity(figures.text(cell.column));
  };
  const auto is_spanned = [&](const Cell& cell) {
    return is_over_number(cell) || (is_under_span(cell) && !row.text(cell.column - 1).empty());
  };
  const auto is_value = [](const Cell& cell) {
    return looks_like_data(cell) || says_unknown(cell.text) ||
           (!is_digit(cell.text.back()) && parse_quantity(cell.text));
  };
  const bool leaves_corner = row.cells[0].column != 0 || row.cells[0].text == headers[0];
  if (std::ranges::any_of(row.cells, is_value) || std::ranges::none_of(row.cells, is_spanned)) return false;
  if (!leaves_corner && !(headers[0].empty() && std::ranges::any_of(row.cells, is_over_number))) return false;
  headers.resize(std::max<std::size_t>(headers.size(), row.cells.back().column + 1));
  std::string above;
  for (std::uint32_t column = 0; column < headers.size(); ++column) {
    if (!headers[column].empty() || column == 1) above = headers[column];
    if (!row.text(column).empty()) headers[column] = header_under(above, without_footnote_mark(row.text(column)));
  }
  grid.notes.push_back(fmt::format("line {} is part of the header", row.line));
  heading.lines.push_back(row);
  grid.rows.erase(grid.rows.begin());
  return true;
}

// Between the header of a time series and its first date, lines such as "Unit" and "Frequency" describe the columns.
void take_series_notes(Grid& grid, std::vector<std::string>& headers) {
  constexpr std::ptrdiff_t kDates = 5;
  const auto is_dated = [](const Row& row) {
    const std::string_view text = row.text(0);
    return is_year(text.substr(0, 4)) || (is_figure(text) && !is_amount(text));
  };
  const auto first = std::ranges::find_if(
      grid.rows, [](const Row& row) { return row.text(0).empty() || std::ranges::any_of(row.text(0), is_digit); });
  const auto describes = [](const Row& row) {
    return is_listed("about a series", header_key(row.text(0))) ||
           std::ranges::none_of(row.cells, is_amount, &Cell::text);
  };
  const std::ptrdiff_t dates = std::max(kDates, first - grid.rows.begin());
  if (grid.rows.end() - first < dates || !std::all_of(first, first + dates, is_dated) ||
      (!headers[0].empty() && (first - grid.rows.begin() < 2 || std::none_of(grid.rows.begin(), first, describes))))
    return;
  for (const Row& row : std::span(grid.rows.begin(), first)) {
    grid.notes.push_back(fmt::format("line {} describes the columns: {}", row.line, row.text(0)));
    if (!is_listed("unit column", last_word(header_key(row.text(0))))) continue;
    for (const Cell& cell : std::span(row.cells).subspan(1)) {
      if (cell.column < headers.size() && !contains(headers[cell.column], cell.text))
        headers[cell.column] += fmt::format(" ({})", cell.text);
    }
  }
  // The header's first cell says what its own line holds, as the others do.
  if (first - grid.rows.begin() > 1 && !has_listed_word("period", header_key(headers[0])) && !headers[0].empty())
    headers[0] = "Period";
  grid.rows.erase(grid.rows.begin(), first);
}

// A line right above the header whose few cells each span some columns. Alone, one cell is rather a title.
bool spans_columns(const Row& row, const Row& below, bool is_nearest) {
  const auto is_label = [&](const Cell& cell) {
    return !cell.text.ends_with(':') && !looks_like_data(cell) && !below.text(cell.column).empty();
  };
  if (row.line + 1 != below.line || row.is_comment() || row.cells.size() >= below.cells.size()) return false;
  if (row.cells[0].column == 0)
    return (below.cells[0].column != 0 || below.cells[0].text == row.cells[0].text) && row.cells.size() > 1 &&
           std::all_of(row.cells.begin() + 1, row.cells.end(), is_label);
  const bool is_brief = split_words(row.cells[0].text).size() <= 2;
  return std::ranges::all_of(row.cells, is_label) && (row.cells.size() > 1 || (is_brief && !is_nearest));
}

void put_above(const Row& row, std::vector<std::string>& headers) {
  std::string_view above;
  for (std::uint32_t column = 0; column < headers.size(); ++column) {
    const std::string_view own = without_footnote_mark(row.text(column));
    if (!own.empty() || headers[column].empty()) above = own;
    headers[column] = header_under(above, headers[column]);
    if (column == 0) above = {};
  }
}

}  // namespace

std::string header_under(std::string_view above, std::string_view below) {
  if (above.empty() || below.empty() || above == below) return std::string(above.empty() ? below : above);
  return is_listed("count subheader", to_lower(below)) ? std::string(above) : fmt::format("{} {}", above, below);
}

std::string_view without_footnote_mark(std::string_view text) {
  const auto is_mark = [](std::string_view inside) {
    const std::vector<std::string_view> words = split_words(inside);
    if (words.size() > 1) return is_listed("footnote word", to_lower(words[0]));
    if (inside.size() == 1 && is_lower(inside[0])) return contains("abcepr", inside);
    return !inside.empty() && inside.size() <= 2 && std::ranges::all_of(inside, is_digit) && inside[0] != '0';
  };
  std::string_view rest = text;
  for (std::size_t size = 0; size != rest.size();) {
    size = rest.size();
    for (const std::string_view mark : {"*", "†", "‡", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"}) {
      if (rest.ends_with(mark) && find_unit(rest.substr(rest.find_last_of(" (/_0123456789") + 1)) == nullptr)
        rest.remove_suffix(mark.size());
    }
    const std::size_t open = rest.ends_with(']') ? rest.rfind('[') : rest.ends_with(')') ? rest.rfind('(') : 0;
    if (open != 0 && open != std::string_view::npos && is_mark(rest.substr(open + 1, rest.size() - open - 2)))
      rest = rest.substr(0, open);
    rest = trim(rest);
  }
  return rest.empty() ? text : rest;
}

Result<Heading> take_heading(Grid& grid, const SourceOptions& options) {
  const std::size_t first = WARRANT_TRY(place_of_header(grid, options));
  const bool is_certain = grid.header_first || options.header != 0;
  Heading heading{
      .lines = {grid.rows[first]},
      .headers = WARRANT_TRY(read_headers(std::span(grid.rows).subspan(first), is_certain || grid.has_header))};
  std::size_t top = first;
  for (; top > 0 && !is_certain && spans_columns(grid.rows[top - 1], grid.rows[top], top == first); --top) {
    put_above(grid.rows[top - 1], heading.headers);
    heading.lines.push_back(grid.rows[top - 1]);
    grid.notes.push_back(fmt::format("line {} is part of the header", grid.rows[top - 1].line));
  }
  for (const Row& title : std::span(grid.rows).first(top)) {
    std::string& caption = heading.captions.emplace_back();
    for (const Cell& cell : title.cells) caption.append(caption.empty() ? "" : " ").append(cell.text);
    grid.notes.push_back(fmt::format("line {} is a title: {}", title.line, caption));
  }
  grid.rows.erase(grid.rows.begin(), grid.rows.begin() + static_cast<std::ptrdiff_t>(first) + 1);
  for (bool goes_on = !grid.header_first; goes_on;) goes_on = take_subheaders(grid, heading);
  if (!grid.header_first) take_series_notes(grid, heading.headers);
  take_column_descriptions(grid, heading);
  spell_out_months(heading.headers);
  tell_repeats_apart(heading.headers);
  return heading;
}

}  // namespace warrant::knowledge
