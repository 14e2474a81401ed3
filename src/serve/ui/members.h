// Reading recorded JSON, whose shape depends on the tool and the release that wrote it.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace warrant::serve {

inline std::string_view first_string(const JsonObject& object, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const auto text = string_at(object, key); text && !text->empty()) return *text;
  }
  return {};
}

// The objects in an array member.
inline std::vector<const JsonObject*> objects_at(const JsonObject& object, std::string_view key) {
  std::vector<const JsonObject*> found;
  if (const JsonArray* items = array_at(object, key)) {
    for (const Json& item : *items) {
      if (item.is_object()) found.push_back(&item.get_object());
    }
  }
  return found;
}

// Those of the members that `object` has.
inline JsonObject only_members(const JsonObject& object, std::initializer_list<std::string_view> keys) {
  JsonObject kept;
  for (const std::string_view key : keys) {
    if (const Json* member = object.if_contains(key)) kept[key] = *member;
  }
  return kept;
}

}  // namespace warrant::serve
