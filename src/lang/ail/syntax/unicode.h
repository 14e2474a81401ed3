// The Unicode rules that the lexer and std/string share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace warrant::lang::ail {

struct CodePoint {
  char32_t value = 0;
  std::size_t size = 0;
};

// `text` must not be empty. A malformed byte reads as U+FFFD.
CodePoint first_code_point(std::string_view text);
bool is_white_space(char32_t c);
constexpr bool is_scalar_value(std::int64_t c) { return c >= 0 && c <= 0x10FFFF && (c < 0xD800 || c > 0xDFFF); }
std::string to_nfc(std::string_view text);

}  // namespace warrant::lang::ail
