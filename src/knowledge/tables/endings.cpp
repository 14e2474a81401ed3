#include "knowledge/tables/endings.h"

#include <algorithm>
#include <functional>
#include <set>

#include "base/text.h"
#include "knowledge/tables/lines.h"

namespace warrant::knowledge {
namespace {

// Beyond so many lines without a figure, it is the table that has none.
constexpr std::size_t kMostNotes = 1000;
constexpr std::size_t kMostTitles = 5;

bool is_header_again(const Heading& heading, const Row& row) {
  return std::ranges::any_of(heading.lines, [&](const Row& line) { return repeats(row, line); });
}

std::size_t count_named(const Heading& heading) {
  return static_cast<std::size_t>(std::ranges::count_if(heading.headers, std::not_fn(&std::string::empty)));
}

bool differ_from_each_other(const Row& row) {
  std::set<std::string_view> texts;
  return std::ranges::all_of(row.cells, [&](const Cell& cell) { return texts.insert(cell.text).second; });
}

// "Footnotes:" over "1,Revised", or "Source:,The census".
bool heads_notes(const Row& row) { return row.cells.size() <= 2 && opens_notes(row.cells[0].text); }

}  // namespace

bool has_width_of(const Row& row, const Row& header) {
  return row.fields == 0 || (row.fields > header.cells.back().column && row.cells.back().column < header.fields);
}

bool continues_table(const Heading& heading, const std::deque<Row>& waiting, const Row& row) {
  const Row& header = heading.lines[0];
  if (waiting.empty() || header.cells.size() == 1 || waiting.size() > kMostNotes) return true;
  if (row.cells.size() == 1) return false;
  const bool is_set_off = follows_gap(waiting.back(), row);
  const bool fits = has_width_of(row, header);
  if (waiting.size() == 1 && !is_set_off && fits && (row.cells.size() > 2 || waiting[0].cells.size() <= 2)) return true;
  return fits && share_figures(row, waiting[0]) && !could_be_header(row);
}

Result<std::optional<std::size_t>> start_of_next_table(const Heading& heading, const std::deque<Row>& waiting,
                                                       const Row& row) {
  if (waiting.size() < 2 || row.cells.size() < 2) return std::nullopt;
  const Row& header = heading.lines[0];
  const Row& head = waiting.back();
  if (!could_be_header(head) || is_header_again(heading, head) || head.cells[0].text.ends_with(':') ||
      heads_notes(head))
    return std::nullopt;
  const std::size_t last = waiting.size() - 1;
  std::size_t first = last;
  const auto is_title = [&](std::size_t i) { return waiting[i].cells.size() < head.cells.size() / 2 + 1; };
  while (first > 1 && last - first < kMostTitles && !follows_gap(waiting[first - 1], waiting[first]) &&
         is_title(first - 1))
    --first;
  if (first < last && heads_notes(waiting[first]) && head.cells.size() == 2) return std::nullopt;
  const bool is_set_off = follows_gap(waiting[first - 1], waiting[first]);
  // A title may have an empty line below it too.
  if (first == last && first > 1 && waiting[first - 1].cells.size() == 1 && !heads_notes(waiting[first - 1]) &&
      follows_gap(waiting[first - 2], waiting[first - 1]))
    --first;
  const std::size_t over_figures = count_over_figures(head, row);
  if (!has_width_of(head, header) && has_width_of(row, head) && (is_set_off || over_figures > 1))
    return over_figures != 0 || head.cells.size() > 2 ? std::optional(first) : std::nullopt;

  const std::size_t under_figures = count_over_figures(head, waiting[0]);
  if (!is_set_off || over_figures == 0 || under_figures == 0) return std::nullopt;
  const bool shares_a_header = std::ranges::any_of(
      head.cells, [&](const Cell& cell) { return std::ranges::count(heading.headers, cell.text) != 0; });
  const bool changes_shape = head.cells.back().column != header.cells.back().column || !share_figures(row, waiting[0]);
  const bool covers_all = over_figures == count_over_figures(row, row) && differ_from_each_other(head);
  if (shares_a_header || (covers_all && (changes_shape || over_figures > 2 || (first < last && over_figures > 1))))
    return first;
  const bool has_digits =
      std::ranges::any_of(head.cells, [](const Cell& cell) { return std::ranges::any_of(cell.text, is_digit); });
  if (first < last || has_digits || follows_gap(head, row) || !share_figures(row, waiting[0])) return std::nullopt;
  return fail(
      "line {}: \"{}\" seems to head another table; give that a file or sheet of its own, or remove the empty line "
      "above it",
      head.line, head.cells[0].text);
}

std::size_t start_of_notes(const Heading& heading, const std::deque<Row>& waiting) {
  const Row& header = heading.lines[0];
  const std::size_t named = count_named(heading);
  const auto is_opening = [&](const Row& row) { return row.cells.size() < named && heads_notes(row); };
  const auto is_no_row = [&](const Row& row) {
    return row.cells.size() == 1 || is_opening(row) || row.cells[0].text.ends_with(':') ||
           (row.fields != 0 && row.fields < header.cells.size());
  };
  std::size_t start = waiting.size();
  bool are_slight = true;
  for (std::size_t i = waiting.size(); i > 1; --i) {
    const Row& row = waiting[i - 1];
    are_slight = are_slight && (is_no_row(row) || row.cells.size() * 3 <= named);
    const std::uint32_t column = row.cells[0].column;
    const bool is_in_margin = row.cells.size() == 1 && column < heading.headers.size() &&
                              heading.headers[column].empty() && waiting[0].text(column).empty();
    const bool is_set_off = follows_gap(waiting[i - 2], row) || is_in_margin;
    if (is_opening(row) ? are_slight || (is_set_off && row.cells.size() == 1)
                        : are_slight && is_set_off && is_no_row(row)) {
      start = i - 1;
      are_slight = true;
    }
  }
  return start;
}

}  // namespace warrant::knowledge
