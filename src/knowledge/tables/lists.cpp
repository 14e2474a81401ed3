#include "knowledge/tables/lists.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

// The marks that part a list under this header. It must be a plural, and no place for prose, where
// "Free; unless abroad" would lose its condition. A comma is also found in "Austin, Texas".
std::string_view list_marks(std::string_view header) {
  const std::string noun = singular_noun(header);
  const std::string_view head = std::string_view(noun).substr(noun.rfind(' ') + 1);
  if (noun == name_key(identifier_words(header)) || is_listed("list of prose", head)) return {};
  return is_listed("list with commas", head) ? ";|," : ";|";
}

// Nothing unless each item is a few words long.
std::vector<std::string> list_items(std::string_view text, std::string_view marks) {
  constexpr std::size_t kLongestItem = 3;
  const std::size_t mark = text.find_first_of(marks);
  if (mark == std::string_view::npos || contains(text, "(") || parse_quantity(text)) return {};
  std::vector<std::string> items;
  for (const std::string_view item : split(text, text[mark])) {
    if (split_words(item).size() > kLongestItem) return {};
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  return items;
}

// What is under "Apparel > Tents > Dome" is in each of the three. The narrowest comes first.
std::vector<std::string> path_items(std::string_view text, std::string_view marks) {
  std::vector<std::string> items;
  const std::size_t mark = contains(text, ">") ? text.find_first_of(marks) : std::string_view::npos;
  for (const std::string_view path : mark == std::string_view::npos ? std::vector{text} : split(text, text[mark])) {
    const std::vector<std::string_view> steps = split(path, '>');
    if (std::ranges::any_of(steps, [](std::string_view step) { return trim(step).empty(); })) return {};
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      if (std::ranges::count(items, trim(*step)) == 0) items.emplace_back(trim(*step));
    }
  }
  return contains(text, ">") ? items : std::vector<std::string>();
}

}  // namespace

void split_lists(SheetColumn& column) {
  const bool holds_paths = is_listed("path", last_word(header_key(column.written)));
  const std::string_view marks = list_marks(column.written);
  for (std::uint32_t row = 0; (holds_paths || !marks.empty()) && row < column.cells.rows(); ++row) {
    std::vector<std::string> items;
    if (holds_paths) items = path_items(column.cells.text(row), marks);
    if (items.empty()) items = list_items(column.cells.text(row), marks);
    if (items.empty()) continue;
    column.cells.set(row, items[0]);
    for (const std::string& item : std::span(items).subspan(1))
      column.cells.add(row, item, false, column.cells.line(row));
  }
}

}  // namespace warrant::knowledge
