// Boost.JSON, with reading that fails politely and lookups that do not throw.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include "base/limit.h"
#include "base/result.h"

namespace warrant {

using Json = boost::json::value;
using JsonObject = boost::json::object;
using JsonArray = boost::json::array;

inline constexpr Limit kJsonDepth{"json-depth", 256, "levels", "flatten the value"};

// A failure names the line and column.
Result<Json> parse_json(std::string_view text);

// One compact line, with numbers in their shortest form (0.5, not 5E-1) and malformed UTF-8 replaced.
std::string to_json(const Json& value);
std::string to_json(const JsonObject& value);
// The same with keys sorted by their bytes, so that equal values have equal digests.
std::string to_canonical_json(const Json& value);
std::string to_canonical_json(const JsonObject& value);
std::string to_pretty_json(const Json& value);

// Each gives nothing where the member is absent or of another type.
std::optional<std::string_view> string_at(const JsonObject& object, std::string_view key);
std::optional<std::int64_t> integer_at(const JsonObject& object, std::string_view key);
std::optional<double> number_at(const JsonObject& object, std::string_view key);
std::optional<bool> bool_at(const JsonObject& object, std::string_view key);
const JsonObject* object_at(const JsonObject& object, std::string_view key);
const JsonArray* array_at(const JsonObject& object, std::string_view key);
// The strings in an array member.
std::vector<std::string> strings_at(const JsonObject& object, std::string_view key);

template <typename Strings>
JsonArray json_strings(const Strings& strings) {
  JsonArray array;
  for (const auto& text : strings) array.emplace_back(std::string_view(text));
  return array;
}

}  // namespace warrant
