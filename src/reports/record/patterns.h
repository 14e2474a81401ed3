// The named patterns of lib/reports/patterns.txt: what runners print, and how tests and definitions look.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warrant::reports {

struct Occurrence {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::map<std::string_view, std::string_view> groups;  // The named ones that took part, as views of the text.

  [[nodiscard]] std::string_view operator[](std::string_view group) const {
    const auto found = groups.find(group);
    return found != groups.end() ? found->second : std::string_view();
  }
};

// In the order of the text.
std::vector<Occurrence> occurrences(std::string_view pattern, std::string_view text);
bool has_pattern(std::string_view pattern, std::string_view text);
std::string without_pattern(std::string_view pattern, std::string_view text);

// Whether `word` stands in the text with no letter, digit or underscore beside it.
bool has_word(std::string_view text, std::string_view word);
// Whether `word` is one of those in `list`, which are separated by spaces.
bool is_listed(std::string_view list, std::string_view word);

}  // namespace warrant::reports
