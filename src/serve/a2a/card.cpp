#include "serve/a2a/card.h"

#include <array>

#include "base/embedded.h"

namespace warrant::serve {
namespace {

constexpr std::string_view kFixedCardFields = R"({
  "name": "warrant",
  "description": "Checks claims against the operator's data, and gives an agent a confined, budgeted and recorded worktree. Name a skill in metadata.skill_id and send its arguments as one data part. Text alone is checked as a claim.",
  "protocolVersion": "0.3.0",
  "preferredTransport": "JSONRPC",
  "capabilities": {"streaming": false, "pushNotifications": false, "extendedAgentCard": true},
  "supportsAuthenticatedExtendedCard": true,
  "defaultInputModes": ["application/json", "text/plain"],
  "defaultOutputModes": ["application/json"],
  "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer", "httpAuthSecurityScheme": {"scheme": "Bearer"}}},
  "security": [{"bearer": []}],
  "securityRequirements": [{"schemes": {"bearer": {"list": []}}}]
})";

// The same on every server, so that it tells a stranger nothing.
constexpr std::string_view kPublicSkills = R"([{
  "id": "check_claim",
  "name": "Check a claim",
  "description": "Judges a claim against the operator's data. The extended card lists the skills that your token grants.",
  "tags": ["Claims.Check"]
}])";

JsonObject skill_of(const broker::Tool& tool) {
  return {{"id", tool.name},
          {"name", tool.title.empty() ? tool.name : tool.title},
          {"description", tool.description},
          {"tags", json_strings(std::array{tool.effect})}};
}

}  // namespace

JsonObject agent_card(const std::vector<const broker::Tool*>& tools, const std::string& base_url) {
  JsonObject card = parse_json(kFixedCardFields)->as_object();
  const std::string endpoint = base_url + "/a2a/";
  card["version"] = version();
  card["url"] = endpoint;
  card["documentationUrl"] = base_url + "/AGENTS.md";
  JsonArray& interfaces = card["supportedInterfaces"].emplace_array();
  for (const char* protocol : {"1.0", "0.3"}) {
    interfaces.emplace_back(
        JsonObject{{"url", endpoint}, {"protocolBinding", "JSONRPC"}, {"protocolVersion", protocol}});
  }
  JsonArray& skills = card["skills"].emplace_array();
  for (const broker::Tool* tool : tools) skills.emplace_back(skill_of(*tool));
  return card;
}

JsonObject public_agent_card(const std::string& base_url) {
  JsonObject card = agent_card({}, base_url);
  card["skills"] = parse_json(kPublicSkills).value();
  return card;
}

}  // namespace warrant::serve
