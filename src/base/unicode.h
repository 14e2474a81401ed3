// UTF-8, and the other encodings in which people save text.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace warrant {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

// Decodes the character at `offset` and moves past it. A malformed byte gives kReplacementCharacter.
char32_t next_code_point(std::string_view text, std::size_t& offset);
void append_utf8(std::string& text, char32_t code_point);
std::size_t count_code_points(std::string_view text);

// The offset of the first malformed byte.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);
inline bool is_valid_utf8(std::string_view text) { return !find_invalid_utf8(text); }
// Replaces each malformed byte, for bytes that have to be shown or put into JSON.
std::string repair_utf8(std::string_view bytes);
// The longest prefix within `bytes` that ends between two characters.
std::string_view utf8_prefix(std::string_view text, std::size_t bytes);

std::string_view strip_byte_order_mark(std::string_view text);
// A form for comparing names: NFKC with case folding. Malformed bytes are replaced first.
std::string fold_case(std::string_view text);

enum class LegacyText { kRefuse, kReadAsWindows1252 };

// The text of a saved file as UTF-8 with no byte-order mark. Takes UTF-8, and UTF-16 with or without a mark. Fails,
// naming the line, on binary content and malformed characters.
Result<std::string> decode_text(std::string bytes, LegacyText legacy = LegacyText::kRefuse);

}  // namespace warrant
