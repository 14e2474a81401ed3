#include "tools/hooks/shell_text.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"

namespace warrant::tools {

std::optional<std::string> take_literal_word(std::string_view& text) {
  std::string word;
  if (const char* home = std::getenv("HOME"); home != nullptr && text.starts_with("~/")) {
    word = home;
    text.remove_prefix(1);
  }
  for (char quote = 0; !text.empty(); text.remove_prefix(1)) {
    const std::string_view c = text.substr(0, 1);
    if (quote == 0 && contains(" \t\n;&|", c)) break;
    if (c[0] == quote || (quote == 0 && contains("'\"", c))) {
      quote = quote == 0 ? c[0] : '\0';
    } else if (quote == 0 && c == "\\" && text.size() > 1) {
      text.remove_prefix(1);
      word += text[0];
    } else if (quote != '\'' && contains(quote == 0 ? "$`*?<>(){}" : "$`\\", c)) {
      return std::nullopt;
    } else {
      word += c;
    }
  }
  return word;
}

bool only_looks(std::string_view command) {
  static const auto kViewers =
      split_words("cat cd diff echo env file find git grep head jq ls nl printenv pwd rg sed sort stat tail tree wc");
  std::string parts = replace_all(command, "2>&1", "");
  std::ranges::replace_if(parts, [](char c) { return contains("|&;(`", {&c, 1}); }, '\n');
  return std::ranges::all_of(split_lines(parts), [](std::string_view part) {
    const auto words = split_words(part);
    return words.empty() || std::ranges::count(kViewers, words[0]) > 0;
  });
}

}  // namespace warrant::tools
