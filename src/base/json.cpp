#include "base/json.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iterator>

#include <boost/container/small_vector.hpp>
#include <boost/json/parser.hpp>
#include <fmt/format.h>

#include "base/unicode.h"

namespace warrant {
namespace {

enum class JsonLayout { kCompact, kCanonical, kPretty };

// Each term sets the top bit of some byte if one is not ASCII, is a control character, a quote or a backslash.
bool are_plain_ascii(std::uint64_t eight) {
  constexpr std::uint64_t kEach = 0x0101010101010101;
  const std::uint64_t marks =
      eight | (eight - (kEach * ' ')) | ((eight ^ (kEach * '"')) - kEach) | ((eight ^ (kEach * '\\')) - kEach);
  return (marks & (kEach * 0x80)) == 0;
}

template <typename Word>
std::uint64_t bytes_at(std::string_view text, std::size_t at) {
  Word word = 0;
  std::memcpy(&word, text.data() + at, sizeof word);
  return word;
}

// Whether the text can stand between quotes as it is. Most can, so this looks at eight bytes at a time, of which the
// last may overlap those before.
bool is_plain_ascii(std::string_view text) {
  const std::size_t size = text.size();
  if (size < 4) {
    return std::ranges::all_of(
        text, [](unsigned char byte) { return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\'; });
  }
  if (size < 8)
    return are_plain_ascii(bytes_at<std::uint32_t>(text, 0) << 32U | bytes_at<std::uint32_t>(text, size - 4));
  for (std::size_t at = 0; at + 8 < size; at += 8) {
    if (!are_plain_ascii(bytes_at<std::uint64_t>(text, at))) return false;
  }
  return are_plain_ascii(bytes_at<std::uint64_t>(text, size - 8));
}

class JsonWriter {
 public:
  explicit JsonWriter(JsonLayout layout) : layout_(layout) {}

  template <typename Value>
  std::string render(const Value& value) && {
    if constexpr (std::is_same_v<Value, JsonObject>) out_.reserve(256);
    write(value);
    return std::move(out_);
  }

 private:
  void write(const Json& value) {
    using boost::json::kind;
    switch (value.kind()) {
      case kind::null:
        out_ += "null";
        return;
      case kind::bool_:
        out_ += value.get_bool() ? "true" : "false";
        return;
      case kind::int64:
        out_ += fmt::format_int(value.get_int64()).c_str();
        return;
      case kind::uint64:
        out_ += fmt::format_int(value.get_uint64()).c_str();
        return;
      case kind::double_:
        return write_double(value.get_double());
      case kind::string:
        return write_string(value.get_string());
      case kind::array:
        return write_each('[', value.get_array(), ']', [this](const Json& item) { write(item); });
      case kind::object:
        return write(value.get_object());
    }
  }

  void write(const JsonObject& object) {
    using Member = boost::json::key_value_pair;
    const auto write_member = [this](const Member& member) {
      write_string(member.key());
      out_ += ':';
      if (layout_ == JsonLayout::kPretty) out_ += ' ';
      write(member.value());
    };
    if (layout_ != JsonLayout::kCanonical) return write_each('{', object, '}', write_member);
    boost::container::small_vector<const Member*, 16> members;
    for (const Member& member : object) members.push_back(&member);
    std::sort(members.begin(), members.end(), [](const Member* a, const Member* b) {
      // Keys end with a NUL, and most differ in their first byte.
      const auto first = static_cast<unsigned char>(*a->key_c_str()) - static_cast<unsigned char>(*b->key_c_str());
      return first != 0 ? first < 0 : a->key() < b->key();
    });
    write_each('{', members, '}', [&](const Member* member) { write_member(*member); });
  }

  template <typename Items, typename Write>
  void write_each(char open, const Items& items, char close, Write write_item) {
    out_ += open;
    ++depth_;
    bool first = true;
    for (const auto& item : items) {
      if (!std::exchange(first, false)) out_ += ',';
      break_line();
      write_item(item);
    }
    --depth_;
    if (!first) break_line();
    out_ += close;
  }

  void break_line() {
    if (layout_ == JsonLayout::kPretty) out_.append(1, '\n').append(2 * depth_, ' ');
  }

  // Keeps the point, so that a float reads back as a float.
  void write_double(double number) {
    const std::string text = std::isfinite(number) ? fmt::format("{}", number) : "null";
    out_ += text;
    if (text.find_first_of(".en") == std::string::npos) out_ += ".0";
  }

  void write_string(std::string_view text) {
    if (!is_plain_ascii(text)) return write_escaped(text);
    out_ += '"';
    out_ += text;
    out_ += '"';
  }

  void write_escaped(std::string_view text) {
    if (!is_valid_utf8(text)) return write_escaped(repair_utf8(text));
    out_ += '"';
    std::size_t written = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
      while (i % 8 == 0 && i + 8 < text.size() && is_plain_ascii(text.substr(i, 8))) i += 8;
      const auto byte = static_cast<unsigned char>(text[i]);
      if (byte >= 0x20 && byte != '"' && byte != '\\') continue;
      out_.append(text, written, i - written);
      written = i + 1;
      const std::size_t short_form = std::string_view("\"\\\n\r\t\b\f").find(text[i]);
      if (short_form == std::string_view::npos) {
        fmt::format_to(std::back_inserter(out_), "\\u{:04x}", byte);
      } else {
        out_.append(1, '\\').append(1, "\"\\nrtbf"[short_form]);
      }
    }
    out_.append(text, written).append(1, '"');
  }

  JsonLayout layout_;
  std::size_t depth_ = 0;
  std::string out_;
};

}  // namespace

Result<Json> parse_json(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = kJsonDepth.value;
  boost::json::parser parser({}, options);
  boost::json::error_code error;
  const std::size_t consumed = parser.write(text, error);
  if (!error) return parser.release();
  if (error == boost::json::error::too_deep) return kJsonDepth.refuse();
  const std::string_view before = text.substr(0, consumed);
  return fail("invalid JSON at line {}, column {}: {}", 1 + std::ranges::count(before, '\n'),
              1 + count_code_points(before.substr(before.rfind('\n') + 1)),
              is_valid_utf8(text) ? error.message() : "the text is not valid UTF-8");
}

std::string to_json(const Json& value) { return JsonWriter(JsonLayout::kCompact).render(value); }
std::string to_json(const JsonObject& value) { return JsonWriter(JsonLayout::kCompact).render(value); }
std::string to_canonical_json(const Json& value) { return JsonWriter(JsonLayout::kCanonical).render(value); }
std::string to_canonical_json(const JsonObject& value) { return JsonWriter(JsonLayout::kCanonical).render(value); }
std::string to_pretty_json(const Json& value) { return JsonWriter(JsonLayout::kPretty).render(value); }

std::optional<std::string_view> string_at(const JsonObject& object, std::string_view key) {
  const Json* member = object.if_contains(key);
  if (member == nullptr || !member->is_string()) return std::nullopt;
  return std::string_view(member->get_string());
}

std::optional<std::int64_t> integer_at(const JsonObject& object, std::string_view key) {
  const Json* member = object.if_contains(key);
  if (member == nullptr) return std::nullopt;
  boost::json::error_code error;
  const auto integer = member->to_number<std::int64_t>(error);
  return error ? std::nullopt : std::optional(integer);
}

std::optional<double> number_at(const JsonObject& object, std::string_view key) {
  const Json* member = object.if_contains(key);
  if (member == nullptr || !member->is_number()) return std::nullopt;
  return member->to_number<double>();
}

std::optional<bool> bool_at(const JsonObject& object, std::string_view key) {
  const Json* member = object.if_contains(key);
  if (member == nullptr || !member->is_bool()) return std::nullopt;
  return member->get_bool();
}

const JsonObject* object_at(const JsonObject& object, std::string_view key) {
  const Json* member = object.if_contains(key);
  return member != nullptr ? member->if_object() : nullptr;
}

const JsonArray* array_at(const JsonObject& object, std::string_view key) {
  const Json* member = object.if_contains(key);
  return member != nullptr ? member->if_array() : nullptr;
}

std::vector<std::string> strings_at(const JsonObject& object, std::string_view key) {
  std::vector<std::string> strings;
  if (const JsonArray* array = array_at(object, key)) {
    for (const Json& item : *array) {
      if (item.is_string()) strings.emplace_back(item.get_string());
    }
  }
  return strings;
}

}  // namespace warrant
