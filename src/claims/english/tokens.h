// A sentence as words, numbers and marks. Emphasis and quotation marks leave no token.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "claims/english/word.h"
#include "claims/verdict.h"

namespace warrant::claims {

struct Token {
  enum class Kind : std::uint8_t { kWord, kNumber, kPossessive, kMark };

  Kind kind = Kind::kMark;
  TextSpan span;
  std::string_view text;
  std::string key;     // As names are looked up. Empty for a mark.
  WordPtr word;        // kWord: with contractions spelled out.
  char mark = 0;       // kMark: the nearest ASCII mark, or 0 for any other symbol.
  bool glued = false;  // No space precedes it.

  [[nodiscard]] bool is(std::string_view lower) const { return kind == Kind::kWord && word->key == lower; }
  [[nodiscard]] bool role_is(Role role) const { return kind == Kind::kWord && word->role == role; }
  [[nodiscard]] bool is_mark(char c) const { return kind == Kind::kMark && mark == c; }
  [[nodiscard]] bool is_capitalised() const;
  [[nodiscard]] bool is_acronym() const;
  [[nodiscard]] bool is_grammar() const { return kind == Kind::kWord && !word->is_content(); }
};

// The tokens of `text` within `span`, stopping once there are more than `at_most`.
std::vector<Token> tokenise(std::string_view text, TextSpan span, std::size_t at_most);

// The text from the start of one token to the end of another.
std::string_view text_between(const Token& first, const Token& last);

}  // namespace warrant::claims
