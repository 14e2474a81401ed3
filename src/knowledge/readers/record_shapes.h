// What a JSON value is to a table: rows, an envelope around rows, or a sign that more pages exist.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"

namespace warrant::knowledge {

// A list of objects, or of lists.
bool holds_records(const Json& value);
// An object whose keys are ids. With `by_any_key`, names do too, if the records are alike.
bool is_keyed_records(const Json& value, bool by_any_key);
// The length of its columns, if the object is a table by columns: {"time": [...], "rain": [...]}, or with
// {"0": ..., "1": ...} for each. Otherwise 0.
std::size_t length_of_columns(const Json& value);
// Whether the object has an id or a name, and is thus about one thing.
bool has_own_key(const JsonObject& object);

struct NamedValue {
  std::string_view name;
  const Json* value = nullptr;
  std::string_view unit;
};

// The pairs of [{"name": "Colour", "value": "red"}], or nothing if the list is of another kind.
std::vector<NamedValue> named_values(const Json& list);

// Whether the member only describes the answer. Beside fields of an object's own, "total" and "status" do not.
bool is_envelope_member(std::string_view key, const Json& value, bool beside_fields);

struct Paging {
  bool has_more = false;
  std::size_t total = 0;
};

Paging paging_of(const JsonObject& envelope, bool is_about_one_thing);

}  // namespace warrant::knowledge
