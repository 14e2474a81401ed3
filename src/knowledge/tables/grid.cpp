#include "knowledge/tables/grid.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/names.h"
#include "knowledge/tables/words.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {

std::string tidy_text(std::string_view text) {
  char before = ' ';
  const auto is_plain = [&](char c) { return (std::exchange(before, c) != ' ' && c == ' ') || (c > ' ' && c <= '~'); };
  if (std::ranges::all_of(text, is_plain) && before != ' ') return std::string(text);
  std::string tidy;
  bool space_due = false;
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t point = next_code_point(text, offset);
    if (point == U'\u200B' || point == U'\uFEFF' || point == U'\u00AD') continue;
    if (point <= U' ' || point == U'\u00A0' || point == U'\u202F' || point == U'\u2009' || point == U'\u3000') {
      space_due = !tidy.empty();
      continue;
    }
    if (std::exchange(space_due, false)) tidy += ' ';
    const bool is_full_width = point >= U'！' && point <= U'～';  // As East Asian keyboards type ASCII.
    append_utf8(tidy, is_full_width ? point - U'！' + U'!' : point);
  }
  return tidy;
}

void Row::add(std::uint32_t column, std::string_view text, bool is_typed) {
  std::string tidy = tidy_text(text);
  if (!tidy.empty()) cells.push_back({std::move(tidy), column, line, is_typed});
}

std::string_view Row::text(std::uint32_t column) const {
  const auto cell = std::ranges::find(cells, column, &Cell::column);
  return cell == cells.end() ? std::string_view() : cell->text;
}

// "# of items" is a header.
bool Row::is_comment() const {
  const std::string& text = cells[0].text;
  if (cells[0].column != 0 || (text[0] != '#' && text[0] != '/')) return false;
  if (text.starts_with("# ")) return !opens_with("after a number sign", to_lower(text.substr(2)));
  return text.starts_with("##") || text.starts_with("// ") ||
         (text[0] == '#' && cells.size() == 1 && fields == 1 && !is_digit(text.back()));
}

bool says_unknown(std::string_view text) {
  if (text.empty()) return false;
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"n/a",    "n.a.",    "#n/a", "-",   "--",    "–",       "—",       "?",      "null",
       "\\n",    "unknown", "tbd",  "tba", "#ref!", "#value!", "#div/0!", "#name?", "#num!",
       "#null!", "..",      "...",  "…",   ":",     "[x]",     "[z]",     "[c]",    "n / a"});
  return text.size() < 8 && !is_digit(text[0]) && std::ranges::count(kWords, to_lower(text)) != 0;
}

bool says_no_value(std::string_view text) {
  // "(D)" and "(NA)" stand for a figure that is withheld or missing.
  const bool is_symbol = text.size() > 2 && text.size() < 5 && text.starts_with('(') && text.ends_with(')') &&
                         std::ranges::all_of(text.substr(1, text.size() - 2), is_upper);
  return is_symbol || equals_ignoring_case(text, "na") || equals_ignoring_case(text, "nan") || text == "None" ||
         text == ".";
}

bool withholds_figure(std::string_view text) {
  constexpr std::size_t kLongest = 24;
  if (text.size() > kLongest) return false;
  const std::string key = name_key(text);
  return key.empty() ? !parse_boolean(text) : is_listed("no figure", key);
}

}  // namespace warrant::knowledge
