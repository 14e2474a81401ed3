// Replacing one passage of a file, and reading a file by lines.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/limit.h"
#include "base/result.h"

namespace warrant::tools {

// Replaces the one place where `old_text` occurs, overlapping places counted, and keeps every other byte. A plain line
// break also matches "\r\n", and the line breaks of `new_text` then follow those of the place.
Result<std::string> replace_once(std::string_view content, std::string_view old_text, std::string_view new_text);

struct Replaced {
  std::string content;
  std::size_t places = 0;
};
// The same for every place, from left to right. Fails if the result would be longer than `size` allows.
Result<Replaced> replace_everywhere(std::string_view content, std::string_view old_text, std::string_view new_text,
                                    const Limit& size);

struct LinePage {
  std::string_view text;  // With its line breaks.
  std::size_t total_lines = 0;
};

// At most `count` lines, the first of which has the number `first`, from 1.
LinePage page_of_lines(std::string_view content, std::size_t first, std::size_t count);

}  // namespace warrant::tools
