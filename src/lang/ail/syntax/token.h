// The tokens of AILANG, and the lexer that produces them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lang/ail/syntax/problem.h"

namespace warrant::lang::ail {

enum class TokenKind : std::uint8_t {
  kEnd,
  kInvalid,  // The lexer has already reported it.
  kName,
  kKeyword,
  kSymbol,
  kInt,
  kFloat,
  kString,
  kStringHead,    // "text${
  kStringMiddle,  // }text${
  kStringTail,    // }text"
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  Span span;
  std::string text;  // For the string kinds, the decoded contents.
  bool starts_line = false;
  bool after_space = false;
  std::uint32_t column = 0;

  // Layout, noted by the parser for the formatter. A line that starts with this token is indented
  // like the line that holds token number `anchor`, and one step further if `hangs`.
  std::uint32_t anchor = 0;
  bool hangs = false;
  bool tight_before = false;
  bool tight_after = false;

  [[nodiscard]] bool is(std::string_view spelling) const {
    return (kind == TokenKind::kSymbol || kind == TokenKind::kKeyword || kind == TokenKind::kName) && text == spelling;
  }
};

// Splits valid UTF-8 into tokens, the last of which is kEnd. Comments lie in the gaps between them.
[[nodiscard]] std::vector<Token> tokenize(std::string_view source, Problems& problems);

// Whether `name` is spelled like a constructor or a type.
[[nodiscard]] bool is_capitalized(std::string_view name);

}  // namespace warrant::lang::ail
