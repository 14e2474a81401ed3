// For the command lines that we print for people and agents to paste.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/text.h"

namespace warrant::cli {

// Quoted where a shell would otherwise split or expand it.
inline std::string shell_word(std::string_view word) {
  const bool is_plain = std::ranges::all_of(word, [](char c) { return is_alnum(c) || contains("/._-", {&c, 1}); });
  return is_plain && !word.empty() ? std::string(word) : "'" + replace_all(word, "'", R"('\'')") + "'";
}

}  // namespace warrant::cli
