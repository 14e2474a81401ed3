#include "serve/guide.h"

#include <algorithm>

#include "base/embedded.h"
#include "base/text.h"
#include "serve/limits.h"

namespace warrant::serve {
namespace {

std::string guide_to_argument(std::string_view name, const JsonObject& schema, bool required) {
  std::string line = fmt::format("- `{}{}`", name, required ? "" : "?");
  if (const auto choices = strings_at(schema, "enum"); !choices.empty()) {
    line += fmt::format(" (one of {})", join(choices, ", "));
  } else if (const auto type = string_at(schema, "type")) {
    line += fmt::format(" ({})", *type);
  }
  if (const auto description = string_at(schema, "description")) line.append(": ").append(*description);
  return line + '\n';
}

std::string guide_to_tool(const broker::Tool& tool) {
  std::string section = fmt::format("### {}\n\n{} Grant: `{}`.\n\n", tool.name, tool.description, tool.effect);
  const JsonObject* arguments = object_at(tool.input_schema, "properties");
  if (arguments == nullptr || arguments->empty()) return section;
  const auto required = strings_at(tool.input_schema, "required");
  for (const auto& argument : *arguments) {
    const std::string_view name = argument.key();
    if (const JsonObject* schema = argument.value().if_object()) {
      section += guide_to_argument(name, *schema, std::ranges::find(required, name) != required.end());
    }
  }
  return section + '\n';
}

}  // namespace

std::string agent_guide(const std::vector<const broker::Tool*>& tools, std::string_view base_url) {
  std::string page =
      replace_all(embedded("lib/guide/working.md"), "{{request_limit}}", std::to_string(kRequestSize.value / kMiB));
  if (!base_url.empty())
    page.append("\n").append(replace_all(embedded("lib/guide/connecting.md"), "{{url}}", base_url));
  page += "\n## Tools\n\nYour token may grant only some of these. `?` marks an optional argument.\n\n";
  for (const broker::Tool* tool : tools) page += guide_to_tool(*tool);
  return page;
}

}  // namespace warrant::serve
