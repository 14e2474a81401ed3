// The tokens of the claims reader, joined where a report means them as one thing: a path, a name, a span of code.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claims/english/word.h"
#include "claims/verdict.h"

namespace warrant::reports {

struct Term {
  enum class Kind : std::uint8_t { kWord, kMark, kCode, kQuoted };

  Kind kind = Kind::kWord;
  std::string text;  // As written, without quotes or backticks.
  std::string word;  // Lower case, with contractions spelled out. Empty for code and quotations.
  claims::TextSpan span;
  std::optional<std::int64_t> number;
  claims::WordPtr entry;  // What the claims reader knows of a plain word.
  bool is_possessive = false;
};

// Stops soon after `at_most`. A final full stop leaves no term.
std::vector<Term> terms_of(std::string_view sentence, std::size_t at_most);

// The name within "cart.total(items)", "--dry-run" or "pyyaml>=6". Empty if the text is no such thing.
std::string symbol_in(std::string_view text);

}  // namespace warrant::reports
