// Data to text.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/limit.h"
#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

inline constexpr Limit kTextSize{"text-size", 64 * kMiB, "bytes", "if the sequence is infinite, use take"};

inline constexpr std::array<std::pair<std::string_view, char32_t>, 6> kCharacterNames{
    {{"newline", '\n'}, {"space", ' '}, {"tab", '\t'}, {"return", '\r'}, {"backspace", '\b'}, {"formfeed", '\f'}}};

enum class Style : std::uint8_t {
  kReadable,  // as pr
  kPlain,     // as print: strings and characters bare
};

// Honours *print-length*, *print-level* and print-method.
std::string print(Runtime& rt, Value value, Style style = Style::kReadable, const Limit& limit = kTextSize);
// As str.
void append_text(Runtime& rt, Value value, std::string& text);
// A few words for an error message. Realises nothing and calls nothing.
std::string describe(Runtime& rt, Value value);
std::string quote_string(std::string_view text);

}  // namespace warrant::lang::lisp
