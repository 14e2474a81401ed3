#include "knowledge/tables/header_search.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "knowledge/tables/lines.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {
namespace {

// "Details" and "Values" above a fuller line of words, which has the numbers below it.
bool groups_headers(const Row& row, const Row& below, const Row& figures) {
  const auto is_heading = [](const Cell& cell) {
    return std::ranges::none_of(cell.text, is_digit) && is_wording(cell.text);
  };
  return row.cells[0].column == 0 && below.cells[0].column == 0 && row.cells[0].text != below.cells[0].text &&
         row.cells.size() < below.cells.size() && std::ranges::all_of(below.cells, is_heading) &&
         std::ranges::any_of(
             figures.cells,
             [&](const Cell& cell) { return parse_quantity(cell.text) && !below.text(cell.column).empty(); });
}

// How many cells the fuller rows have. Titles and notes may outnumber them.
std::size_t usual_width(std::span<const Row> top) {
  constexpr std::size_t kFewRows = 50;
  std::vector<std::size_t> all;
  std::vector<std::size_t> with_figures;
  for (const Row& row : top) {
    if (row.is_comment()) continue;
    if (all.size() < kFewRows) all.push_back(row.cells.size());
    if (with_figures.size() < kFewRows && row.cells.size() > 1 &&
        std::ranges::any_of(row.cells, is_figure, &Cell::text))
      with_figures.push_back(row.cells.size());
  }
  const auto upper_quartile = [](std::vector<std::size_t>& widths) {
    std::ranges::sort(widths);
    return widths.empty() ? 0 : widths[widths.size() * 3 / 4];
  };
  const std::size_t usual = upper_quartile(all);
  return usual == 1 && with_figures.size() < 2 ? 1 : std::max(usual, upper_quartile(with_figures));
}

// However narrow, a header with some rows of figures and then a gap is a table. A few pairs only describe a report.
bool heads_table_of_its_own(std::span<const Row> rows) {
  constexpr std::size_t kMostPairs = 7;
  const Row& header = rows[0];
  const auto last = std::ranges::adjacent_find(rows, follows_gap);
  if (last == rows.end() || !could_be_header(header) || header.is_comment() || header.cells[0].text.ends_with(':'))
    return false;
  const std::span<const Row> body(rows.begin() + 1, last + 1);
  return body.size() > (header.cells.size() > 2 ? 1 : kMostPairs) && std::ranges::all_of(body, [&](const Row& row) {
           return row.cells.back().column <= header.cells.back().column && count_over_figures(header, row) != 0;
         });
}

// "Account,1234" and the like, above a header that is wider, or that is set off from lines which can be no header.
bool opens_preamble(std::span<const Row> rows) {
  constexpr std::size_t kLongest = 30;
  const auto is_value = [](const Cell& cell) { return is_figure(cell.text) && !is_year(cell.text); };
  const bool is_no_header =
      data_in_header(rows[0], nullptr) != nullptr || std::ranges::count_if(rows[0].cells, is_value) == 1;
  std::uint32_t reach = 0;
  for (std::size_t i = 1; i + 1 < rows.size() && i < kLongest; ++i) {
    reach = std::max(reach, rows[i - 1].cells.back().column);
    const Row& row = rows[i];
    if (!could_be_header(row) || count_over_figures(row, rows[i + 1]) == 0) continue;
    if (row.cells[0].column != 0 && !follows_gap(rows[i - 1], row)) continue;
    const bool is_wider = row.cells.back().column > reach && rows[i + 1].cells.back().column > reach;
    if ((is_wider && row.cells[0].text != rows[0].cells[0].text) || (is_no_header && follows_gap(rows[i - 1], row)))
      return true;
  }
  return false;
}

// "# year,mean", right above the figures.
bool is_commented_header(const Row& row, const Row& below) {
  return row.is_comment() && !below.is_comment() && row.fields == below.fields && row.cells.size() == row.fields &&
         could_be_header(row) && !could_be_header(below) && count_over_figures(row, below) != 0;
}

// Ages, months or hours: numbers that rise by one step.
bool counts_upwards(const Row& row) {
  constexpr std::size_t kFewest = 5;
  std::vector<std::int64_t> numbers;
  for (const Cell& cell : row.cells) {
    const std::optional<std::int64_t> number = parse_integer(cell.text);
    if (number) numbers.push_back(*number);
    if (number ? cell.column == 0 || *number < 0 : is_amount(cell.text)) return false;
  }
  const bool are_months = std::ranges::all_of(numbers, [](std::int64_t number) {
    return number > 190'000 && number < 210'000 && number % 100 >= 1 && number % 100 <= 12;
  });
  for (std::size_t i = 1; i < numbers.size(); ++i) {
    const std::int64_t step = numbers[i] - numbers[i - 1];
    if (step <= 0 || (!are_months && step != numbers[1] - numbers[0])) return false;
  }
  return numbers.size() >= (are_months ? 2 : kFewest);
}

}  // namespace

std::size_t find_header(std::span<const Row> top) {
  const std::size_t usual = usual_width(top);
  for (std::size_t i = 0; i < top.size(); ++i) {
    const Row& row = top[i];
    if (heads_table_of_its_own(top.subspan(i)) || (i + 1 < top.size() && is_commented_header(row, top[i + 1])))
      return i;
    const bool is_caption = row.cells[0].text.ends_with(':') && row.cells.size() < usual;
    if (row.cells.size() * 2 <= usual || row.is_comment() || is_caption || is_rule(row)) continue;
    if (i + 2 >= top.size()) return i;
    const bool stands_apart = follows_gap(row, top[i + 1]) && row.cells.size() < top[i + 1].cells.size();
    if (!stands_apart && !groups_headers(row, top[i + 1], top[i + 2]) && !opens_preamble(top.subspan(i))) return i;
  }
  return 0;
}

const Cell* data_in_header(const Row& header, const Row* below) {
  const auto is_day = [](std::string_view text) { return is_figure(text) && !is_amount(text); };
  if (below != nullptr && is_day(header.text(0)) && is_day(below->text(0))) return header.cells.data();
  const auto number = std::ranges::find_if(header.cells, [](const Cell& cell) {
    return !is_year(cell.text) && (parse_number(cell.text) || parse_number(cell.text, DecimalMark::kComma));
  });
  return number == header.cells.end() || counts_upwards(header) ? nullptr : &*number;
}

}  // namespace warrant::knowledge
