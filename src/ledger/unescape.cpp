#include "ledger/unescape.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <utility>

#include "base/unicode.h"

namespace warrant::ledger {
namespace {

constexpr auto kNamedEscapes = std::to_array<std::pair<std::string_view, char>>({{"&amp;", '&'},
                                                                                 {"&lt;", '<'},
                                                                                 {"&gt;", '>'},
                                                                                 {"&quot;", '"'},
                                                                                 {"&apos;", '\''},
                                                                                 {"&nbsp;", ' '},
                                                                                 {"\"\"", '"'},
                                                                                 {"\\\"", '"'},
                                                                                 {"\\\\", '\\'},
                                                                                 {"\\/", '/'},
                                                                                 {"\\'", '\''},
                                                                                 {"\\n", '\n'},
                                                                                 {"\\r", '\r'},
                                                                                 {"\\t", '\t'},
                                                                                 {"\\_", '_'},
                                                                                 {"\\@", '@'},
                                                                                 {"\\.", '.'}});

struct NumberedEscape {
  std::string_view opening;
  int base;
  std::size_t digits;  // 0 if a semicolon ends it.
  bool is_byte;
};
constexpr auto kNumberedEscapes = std::to_array<NumberedEscape>({{"\\u", 16, 4, false},
                                                                 {"\\U", 16, 8, false},
                                                                 {"\\x", 16, 2, true},
                                                                 {"\\", 8, 3, true},
                                                                 {"%", 16, 2, true},
                                                                 {"&#x", 16, 0, false},
                                                                 {"&#", 10, 0, false}});

// Moves past the escape if it is there.
std::optional<std::uint32_t> take_number(std::string_view& text, const NumberedEscape& escape) {
  if (!text.starts_with(escape.opening)) return std::nullopt;
  const std::string_view digits = text.substr(escape.opening.size(), escape.digits == 0 ? 9 : escape.digits);
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, escape.base);
  const auto count = static_cast<std::size_t>(end - digits.data());
  const bool is_whole = escape.digits == 0 ? digits.substr(count).starts_with(';') : count == escape.digits;
  if (error != std::errc() || !is_whole) return std::nullopt;
  text.remove_prefix(escape.opening.size() + count + (escape.digits == 0 ? 1 : 0));
  return number;
}

bool take_escape(std::string_view& text, std::string& plain) {
  for (const auto& [spelling, character] : kNamedEscapes) {
    if (!text.starts_with(spelling)) continue;
    text.remove_prefix(spelling.size());
    plain += character;
    return true;
  }
  for (const NumberedEscape& escape : kNumberedEscapes) {
    auto number = take_number(text, escape);
    if (!number) continue;
    if (*number >= 0xD800 && *number < 0xDC00)
      number = 0x10000 + ((*number - 0xD800) << 10U) + (take_number(text, escape).value_or(0) & 0x3FFU);
    if (escape.is_byte) {
      plain += static_cast<char>(*number);
    } else {
      append_utf8(plain, *number);
    }
    return true;
  }
  return false;
}

}  // namespace

std::string unescaped(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const char c = text.front();
    if ((c == '\\' || c == '&' || c == '%' || c == '"') && take_escape(text, plain)) continue;
    plain += c;
    text.remove_prefix(1);
  }
  return plain;
}

}  // namespace warrant::ledger
