#include "base/unicode.h"

#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "base/text.h"

namespace warrant {
namespace {

constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }

// The length of the character at `offset`, or a negative number if it is malformed.
std::ptrdiff_t decode_at(std::string_view text, std::size_t offset, utf8proc_int32_t& code_point) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + offset),
                          static_cast<utf8proc_ssize_t>(text.size() - offset), &code_point);
}

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

Result<std::string> converted(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return fail("this system cannot read {}", encoding);
  std::string text(bytes.size() * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  if (unread != 0)
    return fail("line {}: the text is not valid {}; save it as UTF-8", line_at(text, text.size()), encoding);
  return text;
}

// Without a mark, UTF-16 shows itself by a zero in most high bytes of its opening and in no low one.
bool looks_like_utf16(std::string_view bytes, std::size_t high_byte) {
  const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 256);
  std::size_t zeros = 0;
  for (std::size_t i = 0; i < units; ++i) {
    if (bytes[2 * i + 1 - high_byte] == 0) return false;
    if (bytes[2 * i + high_byte] == 0) ++zeros;
  }
  return zeros * 2 > units;
}

}  // namespace

char32_t next_code_point(std::string_view text, std::size_t& offset) {
  if (is_ascii(text[offset])) return static_cast<char32_t>(text[offset++]);
  utf8proc_int32_t code_point = 0;
  const std::ptrdiff_t length = decode_at(text, offset, code_point);
  offset += length > 0 ? static_cast<std::size_t>(length) : 1;
  return length > 0 ? static_cast<char32_t>(code_point) : kReplacementCharacter;
}

void append_utf8(std::string& text, char32_t code_point) {
  auto scalar = static_cast<utf8proc_int32_t>(code_point);
  if (!utf8proc_codepoint_valid(scalar)) scalar = kReplacementCharacter;
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(scalar, bytes.data()));
}

std::size_t count_code_points(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  for (std::size_t offset = 0; offset < text.size();) {
    std::uint64_t eight = 0;
    if (offset + sizeof eight <= text.size()) {
      std::memcpy(&eight, text.data() + offset, sizeof eight);
      if ((eight & 0x8080808080808080U) == 0) {
        offset += sizeof eight;
        continue;
      }
    }
    utf8proc_int32_t code_point = 0;
    const std::ptrdiff_t length = decode_at(text, offset, code_point);
    if (length <= 0) return offset;
    offset += static_cast<std::size_t>(length);
  }
  return std::nullopt;
}

std::string repair_utf8(std::string_view bytes) {
  std::string text;
  while (const auto invalid = find_invalid_utf8(bytes)) {
    text.append(bytes.substr(0, *invalid));
    append_utf8(text, kReplacementCharacter);
    bytes.remove_prefix(*invalid + 1);
  }
  return text.append(bytes);
}

std::string_view utf8_prefix(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && is_continuation(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::string_view strip_byte_order_mark(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text;
}

std::string fold_case(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return to_lower(text);
  const std::string valid = repair_utf8(text);
  utf8proc_uint8_t* folded = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                                      UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  const auto length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(valid.data()),
                                   static_cast<utf8proc_ssize_t>(valid.size()), &folded, options);
  WARRANT_CHECK(length >= 0);
  std::string result(folded, folded + length);
  std::free(folded);
  return result;
}

Result<std::string> decode_text(std::string bytes, LegacyText legacy) {
  const bool big_endian = bytes.starts_with("\xFE\xFF") || looks_like_utf16(bytes, 0);
  if (big_endian || bytes.starts_with("\xFF\xFE") || looks_like_utf16(bytes, 1)) {
    bytes = WARRANT_TRY(converted(std::move(bytes), big_endian ? "UTF-16BE" : "UTF-16LE"));
  }
  const std::size_t mark = bytes.size() - strip_byte_order_mark(bytes).size();
  bytes.erase(0, mark);
  if (const std::size_t zero = bytes.find('\0'); zero != std::string::npos) {
    return fail("line {}: a NUL byte, so this is binary data and not text", line_at(bytes, zero));
  }
  const auto invalid = find_invalid_utf8(bytes);
  if (!invalid) return bytes;
  if (legacy == LegacyText::kReadAsWindows1252 && mark == 0) return converted(std::move(bytes), "Windows-1252");
  return fail("line {}: the text is not valid UTF-8; save it as UTF-8", line_at(bytes, *invalid));
}

}  // namespace warrant
