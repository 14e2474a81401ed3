#include "broker/tool.h"

#include <algorithm>
#include <utility>

#include "broker/versions.h"

namespace warrant::broker {

std::string_view Call::text(std::string_view name, std::string_view fallback) const {
  return string_at(arguments(), name).value_or(fallback);
}

JsonObject refusal(std::string_view why) { return {{"ok", false}, {"refused", why}}; }

JsonObject published_output_schema(const Tool& tool) {
  const auto typed = [](std::string_view type, std::string_view description) {
    return JsonObject{{"type", type}, {"description", description}};
  };
  const JsonObject* own = object_at(tool.output_schema, "properties");
  JsonObject properties = own != nullptr ? *own : JsonObject();
  properties.emplace("ok", typed("boolean", "False if the call was refused, denied or failed."));
  properties.emplace("refused", typed("string", "Why the call did not go ahead, and what to change."));
  properties.emplace("denial", typed("string", "Such as denied:budget."));
  properties.emplace("status", JsonObject{{"type", "string"}});
  if (Json* status = properties["status"].as_object().if_contains("enum")) {
    for (const char* ending : {"denied", "failed", "indeterminate"}) status->as_array().emplace_back(ending);
  }
  properties["world"] = typed("object", "The refs of the call's plan and effect records.");
  properties["provenance"] = typed("object", "Names the call's entry in the log.");
  JsonObject schema = tool.output_schema;
  schema.erase("additionalProperties");
  schema["type"] = "object";
  schema["properties"] = std::move(properties);
  schema["required"] = JsonArray{"world"};
  return schema;
}

Digest version_of(const Tool& tool) { return version_object(tool).hash; }

void ToolTable::add(Tool tool) {
  versions_[tool.name] = version_of(tool);
  const auto earlier = std::ranges::find(tools_, tool.name, &Tool::name);
  (earlier == tools_.end() ? tools_.emplace_back() : *earlier) = std::move(tool);
}

const Tool* ToolTable::find(std::string_view name) const {
  const auto found = std::ranges::find(tools_, name, &Tool::name);
  return found == tools_.end() ? nullptr : &*found;
}

}  // namespace warrant::broker
