#include "tools/worktree/workbench.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "broker/episodes.h"
#include "ledger/proof/encoding.h"
#include "tools/checkout/checkout.h"

namespace warrant::tools {
namespace {

JsonObject schema_of_members(std::initializer_list<Member> members) {
  JsonObject properties;
  JsonArray required;
  for (const Member& member : members) {
    JsonObject schema{{"type", member.type}};
    if (member.type == "strings") schema = {{"type", "array"}, {"items", JsonObject{{"type", "string"}}}};
    if (!member.description.empty()) schema["description"] = member.description;
    properties[member.name] = std::move(schema);
    if (member.required) required.emplace_back(member.name);
  }
  JsonObject schema{{"type", "object"}, {"properties", std::move(properties)}};
  if (!required.empty()) schema["required"] = std::move(required);
  return schema;
}

}  // namespace

Workbench::Workbench(WorktreeOptions options)
    : options_(std::move(options)),
      deny_(options_.run.deny_write),
      policy_digest_(options_.run.digest().hex()),
      release_(ledger::this_release().ref()) {}

Result<os::ConfinedFolder> Workbench::open(const broker::Call& call) const {
  const broker::Episode episode = WARRANT_TRY(broker::live_episode(call.ledger(), call.caller().episode));
  os::ConfinedFolder folder = WARRANT_TRY(os::ConfinedFolder::open(episode.worktree, deny_));
  WARRANT_TRY(check_outside(folder.root(), call.ledger().location().folder, "the state"));
  WARRANT_TRY(check_outside(folder.root(), options_.config_file, "the configuration"));
  WARRANT_TRY(check_outside(folder.root(), options_.examples_folder, "the folder of examples"));
  return folder;
}

JsonObject Workbench::stamped(JsonObject result) const {
  result["tool"] = release_;
  result["policy_digest"] = policy_digest_;
  return result;
}

broker::Tool worktree_tool(std::string_view name, std::string_view title, std::string_view effect,
                           std::string_view description, std::initializer_list<Member> arguments,
                           std::initializer_list<Member> result) {
  broker::Tool tool;
  tool.name = name;
  tool.title = title;
  tool.description = description;
  tool.input_schema = schema_of_members(arguments);
  tool.input_schema["additionalProperties"] = false;
  tool.output_schema = schema_of_members(result);
  tool.effect = effect;
  tool.scope = kWorktreeScope;
  tool.in_episode = true;
  tool.plan = [](const JsonObject& given) { return path_objection(given, {"path", "from", "to", "package"}); };
  return tool;
}

JsonObject& argument_schema(broker::Tool& tool, std::string_view name) {
  return tool.input_schema.at("properties").at(name).as_object();
}

std::optional<std::string> path_objection(const JsonObject& arguments, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto path = string_at(arguments, name);
    if (!path) continue;
    if (path->empty() || path->starts_with('/') || path->starts_with('-') ||
        std::ranges::count(split(*path, '/'), "..") > 0) {
      return fmt::format(
          R"(path "{}" refused: it must be relative and non-empty, with no ".." segment and no leading "-")", *path);
    }
  }
  return std::nullopt;
}

JsonObject file_refusal(std::string_view verb, std::string_view path, const Error& error) {
  return broker::refusal(fmt::format("{} {}: {}", verb, path, error.message));
}

}  // namespace warrant::tools
