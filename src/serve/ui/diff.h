// The difference between two texts, line by line.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/result.h"

namespace warrant::serve {

struct TextDiff {
  std::string hunks;  // As `diff -u` prints them, without the two lines of file names.
  std::size_t added = 0;
  std::size_t removed = 0;
};

// Asks git, unless one stretch of lines was simply replaced.
Result<TextDiff> diff_lines(std::string_view before, std::string_view after);

}  // namespace warrant::serve
