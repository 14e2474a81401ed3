// Cuts a sentence of a work report into words, marks and quoted spans, dropping Markdown's decoration.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claims/verdict.h"

namespace warrant::reports {

struct Token {
  enum class Kind : std::uint8_t { kWord, kMark, kCode, kQuoted };

  Kind kind = Kind::kWord;
  std::string text;  // As written, without quotes or backticks.
  std::string word;  // Lower case, with contractions spelled out. Empty for code and quotations.
  claims::TextSpan span;
};

std::vector<Token> tokenize(std::string_view sentence);

// Digits, or a number word up to twenty.
std::optional<std::int64_t> number_in(const Token& token);

}  // namespace warrant::reports
