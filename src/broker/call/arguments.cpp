#include "broker/call/arguments.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace warrant::broker {
namespace {

using Misfit = std::optional<std::string>;

std::vector<std::string> types_of(const JsonObject& schema) {
  if (const auto type = string_at(schema, "type")) return {std::string(*type)};
  return strings_at(schema, "type");
}

bool has_type(const Json& value, std::string_view type) {
  if (type == "integer") {
    boost::json::error_code inexact;
    std::ignore = value.to_number<std::int64_t>(inexact);
    return !inexact;
  }
  return (type == "string" && value.is_string()) || (type == "number" && value.is_number()) ||
         (type == "boolean" && value.is_bool()) || (type == "object" && value.is_object()) ||
         (type == "array" && value.is_array()) || (type == "null" && value.is_null());
}

bool has_any_type(const Json& value, const JsonObject& schema) {
  const auto types = types_of(schema);
  return types.empty() || std::ranges::any_of(types, [&](const auto& type) { return has_type(value, type); });
}

bool holds_json(const JsonObject& schema) { return string_at(schema, "contentMediaType") == "application/json"; }

// As in "must be an object of string values".
std::string describe_type(const JsonObject& schema) {
  if (holds_json(schema)) return "a string holding JSON";
  const JsonObject* values = object_at(schema, "additionalProperties");
  if (values != nullptr && !types_of(*values).empty()) {
    return fmt::format("an object of {} values", join(types_of(*values), " or "));
  }
  std::vector<std::string> types = types_of(schema);
  for (std::string& type : types)
    type.insert(0, type == "null" ? "" : contains("aio", type.substr(0, 1)) ? "an " : "a ");
  return join_in_words(types, "or");
}

bool fits_type(const Json& value, const JsonObject& schema) {
  if (!has_any_type(value, schema)) return false;
  if (holds_json(schema) && value.is_string()) return parse_json(value.get_string()).has_value();
  const JsonObject* values = object_at(schema, "additionalProperties");
  return values == nullptr || !value.is_object() || schema.contains("properties") ||
         std::ranges::all_of(value.get_object(),
                             [&](const auto& member) { return has_any_type(member.value(), *values); });
}

// What the value "must" do to lie within the schema's bounds.
Misfit out_of_bounds(const Json& value, const JsonObject& schema) {
  if (const JsonArray* choices = array_at(schema, "enum");
      choices != nullptr && std::ranges::find(*choices, value) == choices->end()) {
    std::vector<std::string> names;
    for (const Json& choice : *choices) names.push_back(to_json(choice));
    return "be " + join_in_words(names, "or");
  }
  if (value.is_number()) {
    const auto number = value.to_number<double>();
    if (const auto low = number_at(schema, "minimum"); low && number < *low) return fmt::format("be at least {}", *low);
    if (const auto high = number_at(schema, "maximum"); high && number > *high)
      return fmt::format("be at most {}", *high);
  }
  if (value.is_array()) {
    const auto size = static_cast<std::int64_t>(value.get_array().size());
    if (const auto low = integer_at(schema, "minItems"); low && size < *low)
      return "have at least " + count_of(*low, "item");
    if (const auto high = integer_at(schema, "maxItems"); high && size > *high)
      return "have at most " + count_of(*high, "item");
  }
  return std::nullopt;
}

Misfit members_misfit(const JsonObject& object, const JsonObject& schema, std::string_view owner,
                      const std::string& prefix);

Misfit value_misfit(const Json& value, const JsonObject& schema, const std::string& name) {
  if (!fits_type(value, schema)) return fmt::format("argument \"{}\" must be {}", name, describe_type(schema));
  if (const Misfit bound = out_of_bounds(value, schema)) return fmt::format("argument \"{}\" must {}", name, *bound);
  if (value.is_object()) return members_misfit(value.get_object(), schema, name, name + ".");
  if (const JsonObject* items = object_at(schema, "items"); items != nullptr && value.is_array()) {
    std::size_t position = 0;
    for (const Json& item : value.get_array()) {
      if (Misfit found = value_misfit(item, *items, fmt::format("{}[{}]", name, position++))) return found;
    }
  }
  return std::nullopt;
}

Misfit members_misfit(const JsonObject& object, const JsonObject& schema, std::string_view owner,
                      const std::string& prefix) {
  const JsonObject none;
  const JsonObject* declared = object_at(schema, "properties");
  const JsonObject& properties = declared != nullptr ? *declared : none;
  for (const auto& member : object) {
    if (properties.contains(member.key()) || bool_at(schema, "additionalProperties") != false) continue;
    std::vector<std::string_view> names;
    for (const auto& property : properties) names.emplace_back(property.key());
    return fmt::format("unknown argument \"{}{}\"; {} admits {}", prefix, std::string_view(member.key()), owner,
                       names.empty() ? "none" : "only: " + join(names, ", "));
  }
  for (const std::string& name : strings_at(schema, "required")) {
    if (!object.contains(name)) return fmt::format("missing required argument \"{}{}\"", prefix, name);
  }
  for (const auto& member : object) {
    const JsonObject* property = object_at(properties, member.key());
    if (property == nullptr) property = object_at(schema, "additionalProperties");
    if (property == nullptr) continue;
    if (Misfit found = value_misfit(member.value(), *property, prefix + std::string(member.key()))) return found;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> misfit(const Tool& tool, const JsonObject& arguments) {
  return members_misfit(arguments, tool.input_schema, tool.name, "");
}

}  // namespace warrant::broker
