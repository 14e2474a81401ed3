// The builtins that read and write formats: std/bytes, std/crypto, std/json and std/regex, and a few others.
#include <sodium/crypto_auth_hmacsha256.h>
#include <sodium/utils.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/encoding.h"
#include "base/json.h"
#include "base/text.h"
#include "base/unicode.h"
#include "lang/ail/library/library.h"
#include "lang/ail/runtime/collections.h"
#include "lang/ail/runtime/interchange.h"
#include "lang/ail/runtime/runtime.h"
#include "machine/regex.h"

namespace warrant::lang::ail {
namespace {

// Of parsed JSON, at worst, for each byte of its text.
constexpr std::size_t kJsonGrowth = 12;

Value make_bytes(Machine& m, std::string_view content) { return make_string(m, content, Kind::kBytes); }

// The content of a string or bytes, from which something up to `growth` times as large will be made.
std::string_view input(Machine& m, Value value, std::size_t growth = 1) {
  m.heap().require_room(growth * value.text().size());
  charge_bytes(m, value.text().size());
  return value.text();
}

Value optional_bytes(Machine& m, const std::optional<std::string>& content) {
  return content ? some(m, make_bytes(m, *content)) : none(m);
}

Value bytes_from_ints(Machine& m, Args a) {
  std::string content;
  for_each_item(m, a[0], [&](Value item) {
    if (item.bits() > UINT8_MAX) fault(m, fmt::format("a byte is from 0 to 255, not {}", item.as_int()));
    content += static_cast<char>(item.bits());
  });
  return make_bytes(m, content);
}

Value bytes_to_ints(Machine& m, Args a) {
  ListBuilder list(m);
  for (const char byte : a[0].text()) list.add(Value::integer(static_cast<unsigned char>(byte)));
  return list.list();
}

Value bytes_slice(Machine& m, Args a) {
  const std::string_view content = a[0].text();
  if (a[1].bits() > content.size() || a[2].bits() > content.size() - a[1].bits()) return none(m);
  return some(m, make_bytes(m, content.substr(a[1].bits(), a[2].bits())));
}

Value bytes_concat(Machine& m, Args a) {
  std::string content;
  for_each_item(m, a[0], [&](Value part) { append_checked(m, content, part.text()); });
  return make_bytes(m, content);
}

Value pack_floats(Machine& m, Args a) {
  static_assert(std::endian::native == std::endian::little);
  std::string content;
  for (const Value item : array_items(m, a[0])) {
    const double wide = item.as_float();
    const auto narrow = static_cast<float>(wide);
    content.append(
        a[1].bits() == sizeof wide ? reinterpret_cast<const char*>(&wide) : reinterpret_cast<const char*>(&narrow),
        a[1].bits());
  }
  return make_bytes(m, content);
}

Value unpack_floats(Machine& m, Args a) {
  const std::string_view content = input(m, a[0]);
  const std::size_t width = a[1].bits();
  if (content.size() % width != 0)
    return err(m, fmt::format("{} bytes are not a whole number of {}-byte floats", content.size(), width));
  ValueList items(m.heap());
  for (std::size_t at = 0; at < content.size(); at += width) {
    double wide = 0;
    float narrow = 0;
    std::memcpy(width == sizeof wide ? static_cast<void*>(&wide) : &narrow, &content[at], width);
    items.push_back(Value::real(width == sizeof wide ? wide : narrow));
  }
  return ok(m, make_array(m, items.span()));
}

Value parse_time(Machine& m, Args a) {
  const std::optional<Timestamp> time = parse_timestamp(input(m, a[0], 0));
  return time ? some(m, Value::integer(time->time_since_epoch().count())) : none(m);
}

Value hash_hex(Machine& m, Args a) { return m.heap().string(sha256(input(m, a[0], 0)).hex()); }

Value hmac_hex(Machine& m, Args a) {
  const auto raw = [](std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); };
  const std::string_view message = input(m, a[0], 0);
  const std::string_view key = input(m, a[1], 0);
  crypto_auth_hmacsha256_state state;
  Digest code;
  crypto_auth_hmacsha256_init(&state, raw(key), key.size());
  crypto_auth_hmacsha256_update(&state, raw(message), message.size());
  crypto_auth_hmacsha256_final(&state, code.bytes.data());
  return m.heap().string(code.hex());
}

Value equal_in_constant_time(Machine& m, Args a) {
  const std::string_view x = input(m, a[0], 0);
  const std::string_view y = a[1].text();
  return Value::boolean(x.size() == y.size() && sodium_memcmp(x.data(), y.data(), x.size()) == 0);
}

Value json_decode(Machine& m, Args a) {
  const Result<Json> json = parse_json(input(m, a[0], kJsonGrowth));
  return json ? ok(m, json_value(m, *json)) : err(m, repair_utf8(json.error().message));
}

// A program holds a Regex(pattern), and the runtime keeps the compiled form.
const machine::Regex& compiled_regex(Machine& m, Value regex) {
  const Result<const machine::Regex*> compiled = Runtime::of(m).caches().regex(input(m, regex.slot(0), 0));
  if (!compiled) fault(m, compiled.error().message);
  return **compiled;
}

// Calls `visit` with the groups of each match. As in RE2, an empty match right after another does not count.
template <typename Visit>
void for_each_match(Machine& m, const machine::Regex& regex, std::string_view text, std::int64_t at_most,
                    const Visit& visit) {
  const char* previous_end = nullptr;
  for (std::size_t from = 0; from <= text.size() && at_most != 0;) {
    const std::optional<machine::Regex::Groups> groups = regex.find(m, text, from);
    if (!groups) return;
    const std::string_view match = groups->front().value_or("");
    if (!match.empty() || match.data() != previous_end) {
      visit(match, *groups);
      --at_most;
    }
    previous_end = match.end();
    from = std::max(from + 1, machine::Regex::resume_at(text, match));
  }
}

Value regex_matches(Machine& m, Args a) {
  const std::string_view text = a[1].text();
  const int group_shape = Runtime::of(m).record_shape({"end", "start", "text"});
  const int match_shape = Runtime::of(m).record_shape({"end", "groups", "start", "text"});
  const char* counted_to = text.data();
  std::size_t counted = 0;
  const auto index_of = [&](const char* place) {
    charge_bytes(m, static_cast<std::size_t>(std::abs(place - counted_to)));
    counted = place < counted_to ? counted - count_code_points({place, counted_to})
                                 : counted + count_code_points({counted_to, place});
    counted_to = place;
    return count_value(counted);
  };
  ListBuilder matches(m);
  for_each_match(
      m, compiled_regex(m, a[0]), text, a[2].as_int(), [&](std::string_view, const machine::Regex::Groups& groups) {
        ListBuilder list(m);
        for (const std::optional<std::string_view>& group : groups) {
          const Value start = group ? index_of(group->begin()) : Value::integer(-1);
          const Value end = group ? index_of(group->end()) : Value::integer(-1);
          list.add(m.record(group_shape, std::array{end, start, make_string(m, group.value_or(""))}));
        }
        const Value whole = list.list().as_list()->head();
        matches.add(m.record(match_shape, std::array{whole.slot(0), list.list(), whole.slot(1), whole.slot(2)}));
      });
  return matches.list();
}

// Writes a replacement, in which $1, $name and ${name} stand for groups and $$ for a dollar sign.
void expand_replacement(Machine& m, const machine::Regex& regex, std::string_view pattern,
                        const machine::Regex::Groups& groups, std::string& out) {
  charge_bytes(m, pattern.size());
  for (std::size_t dollar = pattern.find('$'); dollar != std::string_view::npos; dollar = pattern.find('$')) {
    append_checked(m, out, pattern.substr(0, dollar));
    pattern.remove_prefix(dollar + 1);
    const std::size_t brace = pattern.starts_with('{') ? 1 : 0;
    std::size_t end = brace;
    while (end < pattern.size() && (is_alnum(pattern[end]) || pattern[end] == '_')) ++end;
    if (end == brace || (brace == 1 && !pattern.substr(end).starts_with('}'))) {
      out += '$';
      pattern.remove_prefix(pattern.starts_with('$') ? 1 : 0);
      continue;
    }
    const std::string name(pattern.substr(brace, end - brace));
    const std::optional<std::int64_t> digits = parse_integer(name);
    const std::size_t number = digits ? static_cast<std::size_t>(*digits) : regex.group_number(name).value_or(SIZE_MAX);
    if (number < groups.size()) append_checked(m, out, groups[number].value_or(""));
    pattern.remove_prefix(end + brace);
  }
  append_checked(m, out, pattern);
}

Value regex_replace(Machine& m, Args a) {
  const machine::Regex& regex = compiled_regex(m, a[0]);
  const std::string_view text = a[1].text();
  const char* copied_to = text.begin();
  std::string out;
  for_each_match(m, regex, text, -1, [&](std::string_view match, const machine::Regex::Groups& groups) {
    append_checked(m, out, {copied_to, std::max(copied_to, match.begin())});
    expand_replacement(m, regex, a[2].text(), groups, out);
    copied_to = match.end();
  });
  return make_string(m, out.append(copied_to, text.end()));
}

constexpr std::array kDataBuiltins = {
    builtin("std/bytes", "fromString", "(s: string) -> bytes", "The UTF-8 of a string.",
            [](Machine& m, Args a) { return make_bytes(m, a[0].text()); }),
    builtin("std/bytes", "toString", "(b: bytes) -> string", "Reads UTF-8. A malformed byte becomes U+FFFD.",
            [](Machine& m, Args a) { return make_string(m, repair_utf8(input(m, a[0], 3))); }),
    builtin("std/bytes", "length", "(b: bytes) -> int", "The number of bytes.",
            [](Machine&, Args a) { return count_value(a[0].text().size()); }),
    builtin("std/bytes", "byteAt", "(b: bytes, index: int) -> Option[int]", "The byte at an index, from 0 to 255.",
            [](Machine& m, Args a) {
              if (a[1].bits() >= a[0].text().size()) return none(m);
              return some(m, Value::integer(static_cast<unsigned char>(a[0].text()[a[1].bits()])));
            }),
    builtin("std/bytes", "sliceLen", "(b: bytes, start: int, count: int) -> Option[bytes]",
            "count bytes from start, or None if there are not so many.", bytes_slice),
    builtin("std/bytes", "fromInts", "(xs: [int]) -> bytes", "Bytes from numbers, which must be from 0 to 255.",
            bytes_from_ints),
    builtin("std/bytes", "toInts", "(b: bytes) -> [int]", "Each byte as a number.", bytes_to_ints),
    builtin("std/bytes", "concatList", "(parts: [bytes]) -> bytes", "The parts, one after another.", bytes_concat),
    builtin("std/bytes", "toBase64", "(b: bytes) -> string", "Base64 in the standard alphabet, padded.",
            [](Machine& m, Args a) { return make_string(m, to_base64(input(m, a[0], 2))); }),
    builtin("std/bytes", "fromBase64", "(s: string) -> Option[bytes]", "Reads padded base64.",
            [](Machine& m, Args a) { return optional_bytes(m, from_base64(input(m, a[0]))); }),
    builtin("std/bytes", "toHex", "(b: bytes) -> string", "Two lower-case hex digits for each byte.",
            [](Machine& m, Args a) { return make_string(m, to_hex(input(m, a[0], 2))); }),
    builtin("std/bytes", "fromHex", "(s: string) -> Option[bytes]", "Reads pairs of hex digits.",
            [](Machine& m, Args a) { return optional_bytes(m, from_hex(input(m, a[0]))); }),

    builtin("std/array", "_pack", "(v: Array[float], width: int) -> bytes", "Floats of 4 or 8 bytes each.",
            pack_floats),
    builtin("std/array", "_unpack", "(data: bytes, width: int) -> Result[Array[float], string]",
            "Reads what _pack wrote.", unpack_floats),
    builtin("std/datetime", "_parse", "(s: string) -> Option[int]", "Reads RFC 3339, or its date alone.", parse_time),

    builtin("std/crypto", "sha256Hex", "(s: string) -> string", "The SHA-256 hash of a string, in hex.", hash_hex),
    builtin("std/crypto", "sha256Bytes", "(b: bytes) -> string", "The SHA-256 hash of bytes, in hex.", hash_hex),
    builtin("std/crypto", "hmacSha256", "(message: string, key: string) -> string", "HMAC-SHA-256, in hex.", hmac_hex),
    builtin("std/crypto", "constantTimeEqual", "(a: string, b: string) -> bool",
            "Compares in a time that depends on the lengths alone.", equal_in_constant_time),

    builtin("std/json", "decode", "(text: string) -> Result[Json, string]", "Parses exactly one JSON value.",
            json_decode),
    builtin("std/json", "encode", "(json: Json) -> string", "Compact JSON text. The float 30.0 is written 30.",
            [](Machine& m, Args a) { return make_string(m, encode_json_value(m, a[0])); }),

    builtin("std/regex", "_validate", "(pattern: string) -> Result[(), string]", "Says what is wrong with a pattern.",
            [](Machine& m, Args a) {
              const Result<const machine::Regex*> compiled = Runtime::of(m).caches().regex(input(m, a[0], 0));
              return compiled ? ok(m) : err(m, repair_utf8(compiled.error().message));
            }),
    builtin("std/regex", "_matches", "(re: Regex, s: string, atMost: int) -> [RegexMatch]", "A negative bound is none.",
            regex_matches),
    builtin(
        "std/regex", "isMatch", "(re: Regex, s: string) -> bool", "Whether the pattern matches anywhere in s.",
        [](Machine& m, Args a) { return Value::boolean(compiled_regex(m, a[0]).find(m, a[1].text()).has_value()); }),
    builtin("std/regex", "replaceAll", "(re: Regex, s: string, replacement: string) -> string",
            "Replaces every match. In the replacement, $1 and $name stand for groups, and $$ for $.", regex_replace),
};

}  // namespace

std::span<const machine::Builtin> data_builtins() { return kDataBuiltins; }

}  // namespace warrant::lang::ail
