#include "knowledge/tables/lines.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/words.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {

bool is_amount(std::string_view text) { return parse_quantity(text) || parse_quantity(text, DecimalMark::kComma); }

bool is_figure(std::string_view text) {
  return std::ranges::any_of(text, is_digit) &&
         (is_amount(text) || parse_date(text, DateOrder::kDayFirst) || parse_date(text, DateOrder::kMonthFirst));
}

bool is_year(std::string_view text) {
  return text.size() == 4 && (text.starts_with("19") || text.starts_with("20")) && std::ranges::all_of(text, is_digit);
}

bool is_wording(std::string_view text) {
  return !text.empty() && !is_figure(text) && !says_unknown(text) && !says_no_value(text);
}

bool follows_gap(const Row& before, const Row& row) { return row.line > before.line + before.breaks + 1; }

bool repeats(const Row& row, const Row& other) {
  return std::ranges::equal(row.cells, other.cells, {}, &Cell::text, &Cell::text);
}

bool could_be_header(const Row& row) {
  const auto is_period = [](const Cell& cell) {
    return is_year(cell.text) || parse_date(cell.text, DateOrder::kDayFirst) ||
           parse_date(cell.text, DateOrder::kMonthFirst);
  };
  const auto rest = std::ranges::find_if_not(row.cells, is_wording, &Cell::text);
  if (rest == row.cells.end()) return row.cells.size() > 1;
  const auto periods = std::find_if_not(rest, row.cells.end(), is_period);
  return rest->column != 0 && periods - rest > 1 &&
         std::all_of(periods, row.cells.end(), [](const Cell& cell) { return is_wording(cell.text); });
}

std::size_t count_over_figures(const Row& row, const Row& below) {
  auto under = below.cells.begin();
  return static_cast<std::size_t>(std::ranges::count_if(row.cells, [&](const Cell& cell) {
    while (under != below.cells.end() && under->column < cell.column) ++under;
    return under != below.cells.end() && under->column == cell.column && is_figure(under->text);
  }));
}

bool share_figures(const Row& row, const Row& other) {
  return std::ranges::any_of(row.cells, [&](const Cell& cell) {
    return cell.column != 0 && is_figure(cell.text) && is_figure(other.text(cell.column));
  });
}

bool is_rule(const Row& row) {
  constexpr std::size_t kShortest = 4;
  const auto is_drawn = [](const Cell& cell) { return cell.text.find_first_not_of("-=_+ ") == std::string::npos; };
  return std::ranges::all_of(row.cells, is_drawn) &&
         std::ranges::any_of(row.cells, [](const Cell& cell) { return cell.text.size() >= kShortest; });
}

bool opens_notes(std::string_view text) {
  constexpr std::size_t kSentence = 8;
  const std::string key = name_key(text.substr(0, text.find(':')));
  const std::vector<std::string_view> words = split_words(key);
  const bool counts_rows = words.size() > 1 && is_digit(words[0][0]) && is_listed("counted line", words[1]);
  return key.empty() || counts_rows || is_listed("notes heading", key) || opens_with("colophon", key) ||
         (contains(text, ":") && is_listed("note opening", key)) || text.starts_with("©") || text.starts_with('*') ||
         text.starts_with("http") || (split_words(text).size() >= kSentence && text.ends_with('.'));
}

}  // namespace warrant::knowledge
