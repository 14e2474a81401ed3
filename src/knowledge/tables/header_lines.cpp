#include "knowledge/tables/header_lines.h"

#include <algorithm>
#include <set>
#include <span>

#include "base/text.h"
#include "knowledge/tables/header.h"
#include "knowledge/tables/lines.h"
#include "knowledge/tables/words.h"
#include "knowledge/values/units.h"

namespace warrant::knowledge {
namespace {

constexpr std::size_t kMostDescriptions = 3;
constexpr std::size_t kRowsCompared = 20;

std::string_view unbracketed(std::string_view text) {
  const bool is_bracketed = text.size() > 2 && (text.starts_with('(') || text.starts_with('['));
  return is_bracketed ? text.substr(1, text.size() - 2) : text;
}

bool names_unit(const Cell& cell) { return is_unit_note(unbracketed(cell.text)); }

// "kg" under "Weight", with numbers below it.
bool holds_units(const Row& row, const Row& next) {
  const auto is_over_number = [&](const Cell& cell) { return names_unit(cell) && is_amount(next.text(cell.column)); };
  const auto fits = [&](const Cell& cell) {
    return says_unknown(cell.text) || is_over_number(cell) || (names_unit(cell) && next.text(cell.column).empty());
  };
  const auto units = static_cast<std::size_t>(std::ranges::count_if(row.cells, is_over_number));
  if (row.cells[0].column == 0) return units > 1 && count_over_figures(row, row) == 0;
  return std::ranges::all_of(row.cells, fits) &&
         (units != 0 || std::ranges::all_of(row.cells, [](const Cell& cell) { return cell.text == "-"; }));
}

// "#country+name", {"ImportId": "QID1"} and "15s" are for the program that reads the file.
bool holds_tags(const Row& row) {
  const auto are_all = [&](const auto& suits) { return std::ranges::all_of(row.cells, suits, &Cell::text); };
  const auto is_tag = [](std::string_view text) { return text.size() > 2 && text[0] == '#' && is_lower(text[1]); };
  const auto is_object = [](std::string_view text) { return text.starts_with("{\"") && text.ends_with('}'); };
  const auto is_width = [](std::string_view text) {
    return contains("snd", text.substr(text.size() - 1)) && parse_integer(text.substr(0, text.size() - 1));
  };
  return is_rule(row) || (row.cells.size() > 2 && (are_all(is_tag) || are_all(is_object) || are_all(is_width)));
}

// Whether the column has figures, or codes with digits, in most of these rows and words in none.
bool holds_only(std::span<const Row> rows, std::uint32_t column, bool (*suits)(std::string_view)) {
  std::size_t count = 0;
  for (const Row& row : rows) {
    const std::string_view text = row.text(column);
    if (suits(text)) {
      ++count;
    } else if (is_wording(text)) {
      return false;
    }
  }
  return count * 2 > rows.size();
}

// "B01003_001E" or "Q12"
bool is_terse_code(std::string_view text) {
  return std::ranges::any_of(text, is_digit) && std::ranges::any_of(text, is_alpha) && !contains(text, " ");
}

// A plan whose prices are "Custom" has words over figures too. So the line must also echo the header, lack what all
// rows have first, or stand under headers that span columns or are only codes.
bool holds_labels(const Row& row, std::span<const Row> body, const std::vector<std::string>& headers) {
  constexpr std::size_t kMany = 3;
  constexpr std::size_t kMostColumns = 40;
  const auto is_blank = [&](const Cell& cell) { return cell.column >= headers.size() || headers[cell.column].empty(); };
  const bool is_under_spans = std::ranges::any_of(std::span(row.cells).subspan(1), is_blank);
  if (row.cells.size() < 2 || body.size() < 2 || !could_be_header(row)) return false;
  if (count_over_figures(row, row) != 0 && !is_under_spans) return false;
  std::set<std::string_view> over_figures;
  bool echoes = false;
  for (const Cell& cell : std::span(row.cells).first(std::min(row.cells.size(), kMostColumns))) {
    if (holds_only(body, cell.column, is_figure)) over_figures.insert(cell.text);
    echoes = echoes || (!is_blank(cell) && header_key(cell.text) == header_key(headers[cell.column]));
  }
  const auto is_day = [](std::string_view text) { return is_figure(text) && !is_amount(text); };
  const auto has_digit = [](std::string_view text) { return std::ranges::any_of(text, is_digit); };
  const auto lacks_first = [](const Row& each) { return each.text(0).empty(); };
  const bool has_codes = std::ranges::any_of(headers, is_terse_code);
  const bool lacks_key = lacks_first(row)
                             ? std::ranges::none_of(body, lacks_first)
                             : !has_digit(row.text(0)) && holds_only(body, 0, has_codes ? +has_digit : +is_day);
  if (over_figures.empty()) return false;
  return echoes || (lacks_key && (over_figures.size() > 1 || lacks_first(row) || has_codes)) ||
         (over_figures.size() >= kMany && is_under_spans);
}

void add_unit(std::string& header, const Cell& cell) {
  if (read_header(header, true).unit.empty()) header += fmt::format(" ({})", unbracketed(cell.text));
}

void add_labels(const Row& row, std::vector<std::string>& headers) {
  const auto is_spaced = [](std::string_view text) { return contains(text, " "); };
  // Of names for a program and names for people, the latter are kept.
  const bool header_is_spaced = std::ranges::any_of(headers, is_spaced);
  const bool row_is_spaced = std::ranges::any_of(row.cells, is_spaced, &Cell::text);
  const bool has_units = static_cast<std::size_t>(std::ranges::count_if(row.cells, names_unit)) * 3 >= row.cells.size();
  const bool is_for_programs =
      !row_is_spaced && std::ranges::any_of(row.cells, [](const Cell& cell) { return contains(cell.text, "_"); });
  headers.resize(std::max<std::size_t>(headers.size(), row.cells.back().column + 1));
  const bool has_spans = std::ranges::any_of(std::span(row.cells).subspan(1),
                                             [&](const Cell& cell) { return headers[cell.column].empty(); });
  std::string above;
  for (std::uint32_t column = 0; column < headers.size(); ++column) {
    std::string& header = headers[column];
    if (!header.empty() || column == 1) above = header;
    const auto cell = std::ranges::lower_bound(row.cells, column, {}, &Cell::column);
    if (cell == row.cells.end() || cell->column != column || header_key(cell->text) == header_key(header)) continue;
    const std::string_view label = without_footnote_mark(cell->text);
    if (!above.empty() && names_unit(*cell)) {
      header = above;
      add_unit(header, *cell);
    } else if (has_units && !header.empty()) {
      if (column != 0) header += fmt::format(" ({})", unbracketed(label));
    } else if (header.empty() || !is_for_programs) {
      const bool replaces = !has_spans && (is_terse_code(header) || (!header_is_spaced && row_is_spaced));
      header = replaces || (has_spans && column == 0) ? std::string(label) : header_under(above, label);
    }
  }
}

}  // namespace

void take_column_descriptions(Grid& grid, Heading& heading) {
  std::vector<std::string>& headers = heading.headers;
  for (std::size_t taken = 0; taken < kMostDescriptions && grid.rows.size() > 1; ++taken) {
    const Row& row = grid.rows[0];
    std::span<const Row> body = std::span(grid.rows).subspan(1);
    while (body.size() > 2 && body.data() < &row + kMostDescriptions &&
           (holds_tags(body[0]) || count_over_figures(body[0], body[0]) == 0))
      body = body.subspan(1);
    if (!grid.header_first && holds_tags(row)) {
      grid.notes.push_back(fmt::format("line {} describes the columns", row.line));
    } else if (holds_units(row, grid.rows[1])) {
      for (const Cell& cell : row.cells) {
        if (cell.column < headers.size() && names_unit(cell)) add_unit(headers[cell.column], cell);
      }
      grid.notes.push_back(fmt::format("line {} gives the units", row.line));
    } else if (!grid.header_first && !repeats(row, heading.lines[0]) &&
               holds_labels(row, body.first(std::min(body.size(), kRowsCompared)), headers)) {
      add_labels(row, headers);
      heading.warnings.push_back(
          fmt::format("line {}: \"{}\" is read as part of the header, not as a row", row.line, row.cells[0].text));
    } else {
      return;
    }
    heading.lines.push_back(row);
    grid.rows.erase(grid.rows.begin());
  }
}

}  // namespace warrant::knowledge
