// The builtins of std/string. Strings are always valid UTF-8, and lengths and offsets count code points.
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "base/text.h"
#include "base/unicode.h"
#include "lang/ail/library/library.h"
#include "lang/ail/runtime/runtime.h"
#include "lang/ail/syntax/unicode.h"

namespace warrant::lang::ail {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

// memmem takes linear time, which std::string_view::find does not.
std::size_t find_bytes(Machine& m, std::string_view text, std::string_view part) {
  const void* found = part.size() == 1 ? std::memchr(text.data(), part[0], text.size())
                                       : memmem(text.data(), text.size(), part.data(), part.size());
  const std::size_t at =
      found == nullptr ? kNotFound : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
  charge_bytes(m, std::min(at, text.size()) + part.size());
  return at;
}

std::size_t offset_of(Machine& m, Value string, std::int64_t index) {
  return index <= 0 ? 0 : Runtime::of(m).caches().byte_offset(m, string, static_cast<std::size_t>(index));
}

Value string_slice(Machine& m, Args a) {
  const std::size_t begin = offset_of(m, a[0], a[1].as_int());
  const std::size_t end = offset_of(m, a[0], a[2].as_int());
  return make_string(m, a[0].text().substr(begin, end - std::min(begin, end)));
}

Value first_character(Machine& m, std::string_view text) {
  return Runtime::of(m).caches().character(m, text.substr(0, is_ascii(text[0]) ? 1 : first_code_point(text).size));
}

Value character_at(Machine& m, Args a) {
  const std::size_t length = a[0].as<machine::String>()->length();
  if (a[1].bits() >= length) {
    fault(m, fmt::format("index {} is out of bounds for a string of length {}", a[1].as_int(), length), "RT003");
  }
  const std::string_view rest = a[0].text().substr(offset_of(m, a[0], a[1].as_int()));
  return first_character(m, rest);
}

Value string_find(Machine& m, Args a) {
  const std::size_t at = find_bytes(m, a[0].text(), a[1].text());
  return at == kNotFound ? Value::integer(-1) : count_value(count_code_points(a[0].text().substr(0, at)));
}

Value string_chars(Machine& m, Args a) {
  ListBuilder list(m);
  for (std::string_view rest = a[0].text(); !rest.empty();) {
    const Value character = first_character(m, rest);
    list.add(character);
    rest.remove_prefix(character.text().size());
  }
  return list.list();
}

Value string_split(Machine& m, Args a) {
  const std::string_view separator = a[1].text();
  if (separator.empty()) return string_chars(m, a);
  ListBuilder list(m);
  for (std::string_view rest = a[0].text();;) {
    const std::size_t at = find_bytes(m, rest, separator);
    list.add(m.heap().string(rest.substr(0, at)));
    if (at == kNotFound) return list.list();
    rest.remove_prefix(at + separator.size());
  }
}

Value string_join(Machine& m, Args a) {
  const std::string_view separator = a[0].text();
  std::size_t size = 0;
  for_each_item(m, a[1], [&](Value part) { size += part.text().size() + separator.size(); });
  size -= std::min(size, separator.size());
  m.heap().require_room(size);
  charge_bytes(m, size);
  machine::String* joined = m.heap().blank_string(size);
  char* out = joined->data();
  for (const machine::Cons* cell = a[1].as_list(); cell != nullptr; cell = cell->tail) {
    out = std::ranges::copy(cell->head().text(), out).out;
    if (cell->tail != nullptr) out = std::ranges::copy(separator, out).out;
  }
  return Value::object(Kind::kString, joined);
}

Value string_repeat(Machine& m, Args a) {
  const std::string_view text = a[0].text();
  const std::size_t times =
      text.empty() ? 0 : static_cast<std::size_t>(std::clamp<std::int64_t>(a[1].as_int(), 0, UINT32_MAX));
  m.heap().require_room(times * text.size());
  charge_bytes(m, times * text.size());
  machine::String* repeated = m.heap().blank_string(times * text.size());
  for (std::size_t i = 0; i < times; ++i) std::ranges::copy(text, repeated->data() + (i * text.size()));
  return Value::object(Kind::kString, repeated);
}

// Calls `visit` with each run of characters that are not white space.
template <typename Visit>
void for_each_word(Machine& m, std::string_view text, const Visit& visit) {
  charge_bytes(m, text.size());
  std::size_t begin = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = at;
    if (!is_white_space(next_code_point(text, at))) continue;
    if (begin < end) visit(text.substr(begin, end - begin));
    begin = at;
  }
  if (begin < text.size()) visit(text.substr(begin));
}

Value string_words(Machine& m, Args a) {
  ListBuilder list(m);
  for_each_word(m, a[0].text(), [&](std::string_view word) { list.add(m.heap().string(word)); });
  return list.list();
}

Value string_trim(Machine& m, Args a) {
  std::string_view kept;
  for_each_word(m, a[0].text(), [&](std::string_view word) {
    kept = kept.empty() ? word : std::string_view(kept.begin(), word.end());
  });
  return m.heap().string(kept);
}

template <utf8proc_int32_t (*kMapping)(utf8proc_int32_t), char (*kAsciiMapping)(char)>
Value map_characters(Machine& m, Args a) {
  const std::string_view text = a[0].text();
  if (std::ranges::all_of(text, is_ascii)) {
    const Value copy = make_string(m, text);
    std::ranges::transform(text, copy.as<machine::String>()->data(), kAsciiMapping);
    return copy;
  }
  m.heap().require_room(text.size());
  std::string mapped;
  for (std::size_t at = 0; at < text.size();) {
    append_utf8(mapped, static_cast<char32_t>(kMapping(static_cast<utf8proc_int32_t>(next_code_point(text, at)))));
  }
  return make_string(m, mapped);
}

// utf8proc would turn ß into the rare capital ẞ.
utf8proc_int32_t upper_case_of(utf8proc_int32_t c) { return c == 0xDF ? c : utf8proc_toupper(c); }

template <typename Number>
std::optional<Number> read_number(Machine& m, std::string_view text) {
  charge_bytes(m, text.size());
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

Value replace_many(Machine& m, Args a) {
  std::string out;
  for (std::string_view rest = a[0].text(); !rest.empty();) {
    const machine::Cons* pair = a[1].as_list();
    for (; pair != nullptr; pair = pair->tail) {
      const std::string_view from = pair->head().slot(0).text();
      m.poll(static_cast<std::int64_t>(1 + (from.size() / 64)));
      if (!from.empty() && rest.starts_with(from)) break;
    }
    append_checked(m, out, pair == nullptr ? rest.substr(0, 1) : pair->head().slot(1).text());
    rest.remove_prefix(pair == nullptr ? 1 : pair->head().slot(0).text().size());
  }
  return make_string(m, out);
}

Value character_code(Machine& m, Args a) {
  if (a[0].as<machine::String>()->length() != 1) fault(m, "charCode takes a string of exactly one character");
  return Value::integer(first_code_point(a[0].text()).value);
}

Value character_from_code(Machine& m, Args a) {
  std::string text;
  append_utf8(text, is_scalar_value(a[0].as_int()) ? static_cast<char32_t>(a[0].as_int()) : kReplacementCharacter);
  return m.heap().string(text);
}

Value fixed_decimals(Machine& m, Args a) {
  constexpr std::int64_t kMostDecimals = 100;
  if (a[1].as_int() < 0 || a[1].as_int() > kMostDecimals) fault(m, "formatFloat takes from 0 to 100 decimals");
  return m.heap().string(fmt::format("{:.{}f}", a[0].as_float(), a[1].as_int()));
}

constexpr std::string_view kStringModule = "std/string";

constexpr std::array kStringBuiltins = {
    builtin(kStringModule, "length", "(s: string) -> int", "The number of characters (code points).",
            [](Machine&, Args a) { return count_value(a[0].as<machine::String>()->length()); }),
    builtin(kStringModule, "substring", "(s: string, start: int, end: int) -> string",
            "The characters from start up to, but without, end. Both are clamped to the string.", string_slice),
    builtin(kStringModule, "charAt", "(s: string, index: int) -> string",
            "The character at an index. Out of bounds is an error.", character_at),
    builtin(kStringModule, "find", "(s: string, part: string) -> int", "Where part first occurs, or -1.", string_find),
    builtin(kStringModule, "contains", "(s: string, part: string) -> bool", "Whether part occurs in s.",
            [](Machine& m, Args a) { return Value::boolean(find_bytes(m, a[0].text(), a[1].text()) != kNotFound); }),
    builtin(kStringModule, "startsWith", "(s: string, prefix: string) -> bool", "Whether s starts with the prefix.",
            [](Machine& m, Args a) {
              charge_bytes(m, a[1].text().size());
              return Value::boolean(a[0].text().starts_with(a[1].text()));
            }),
    builtin(kStringModule, "endsWith", "(s: string, suffix: string) -> bool", "Whether s ends with the suffix.",
            [](Machine& m, Args a) {
              charge_bytes(m, a[1].text().size());
              return Value::boolean(a[0].text().ends_with(a[1].text()));
            }),
    builtin(kStringModule, "chars", "(s: string) -> [string]", "Each character, as a string of its own.", string_chars),
    builtin(kStringModule, "split", "(s: string, separator: string) -> [string]",
            "The pieces between separators, empty ones included. An empty separator gives the characters.",
            string_split),
    builtin(kStringModule, "words", "(s: string) -> [string]", "The pieces between runs of white space.", string_words),
    builtin(kStringModule, "join", "(separator: string, parts: [string]) -> string",
            "The parts, with the separator between them.", string_join),
    builtin(kStringModule, "repeat", "(s: string, times: int) -> string", "s, several times over.", string_repeat),
    builtin(kStringModule, "trim", "(s: string) -> string", "s without white space at either end.", string_trim),
    builtin(kStringModule, "toUpper", "(s: string) -> string", "s in upper case.",
            map_characters<upper_case_of, to_upper>),
    builtin(kStringModule, "toLower", "(s: string) -> string", "s in lower case.",
            map_characters<utf8proc_tolower, to_lower>),
    builtin(kStringModule, "replaceMany", "(s: string, pairs: [(string, string)]) -> string",
            "Makes several replacements in one pass. Where two could apply, the earlier pair wins.", replace_many),
    builtin(kStringModule, "charCode", "(character: string) -> int", "The code point of a single character.",
            character_code),
    builtin(kStringModule, "fromCharCode", "(code: int) -> string",
            "The character with this code point, or else U+FFFD.", character_from_code),
    builtin(kStringModule, "formatFloat", "(x: float, decimals: int) -> string",
            "x, rounded to a fixed number of decimals.", fixed_decimals),
    builtin(kStringModule, "stringToInt", "(s: string) -> Option[int]",
            "Reads a decimal integer, which must be all of s.",
            [](Machine& m, Args a) {
              const auto number = read_number<std::int64_t>(m, a[0].text());
              return number ? some(m, Value::integer(*number)) : none(m);
            }),
    builtin(kStringModule, "stringToFloat", "(s: string) -> Option[float]", "Reads a number, which must be all of s.",
            [](Machine& m, Args a) {
              const auto number = read_number<double>(m, a[0].text());
              return number ? some(m, Value::real(*number)) : none(m);
            }),
};

}  // namespace

std::span<const machine::Builtin> string_builtins() { return kStringBuiltins; }

}  // namespace warrant::lang::ail
