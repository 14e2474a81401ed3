// write_agent, kill_agent and heal_agent.
#include <cmath>
#include <tuple>
#include <utility>

#include "agents/limits.h"
#include "agents/operations/describe.h"
#include "agents/operations/operations.h"
#include "base/text.h"
#include "base/unicode.h"

namespace warrant::agents {
namespace {

Result<NodeId> living_mutable(Operation& operation, std::string_view failed_operation) {
  const NodeId id = WARRANT_TRY(operation.find(operation.text("agent")));
  WARRANT_TRY(operation.act_as(id));
  const Node& node = operation.tree[id];
  if (node.is_mutable() && !node.value.empty()) return id;
  const std::string why = node.is_mutable()   ? "dead; heal_agent can respawn it"
                          : node.is_pending() ? "a slot; submit_claim fills it"
                                              : fmt::format("{} and cannot be changed", wire_name(node.trust()));
  return operation.fail_on(id, failed_operation, fmt::format("`{}` is {}", operation.tree.path(id), why));
}

// The stored spelling of a JSON value. Since some clients send only strings, "7" will do for 7.
Result<std::string> spell_value(const Json& given, Type type) {
  std::string text = given.is_string() ? std::string(given.get_string()) : to_json(given);
  WARRANT_TRY(kValueSize.check(text.size()));
  if (is_text(type) && given.is_string() && is_valid_utf8(text)) return text;
  if (type == Type::kBool && (text == "true" || text == "false")) return text;
  if (const auto whole = parse_integer(text); whole && type == Type::kInt) return std::to_string(*whole);
  if (const auto number = parse_double(text); number && std::isfinite(*number) && type == Type::kFloat) {
    return fmt::format("{}", *number);
  }
  return fail("the value must be of type {}", spelling(type));
}

JsonObject change_reply(const Operation& operation, NodeId id, std::string_view status) {
  return {{"status", status}, {"agent", operation.tree.handle(id)}, {"provenance", provenance_of(operation.world, id)}};
}

Result<JsonObject> respawn_killed(Operation& operation, NodeId id) {
  WARRANT_TRY(operation.act_as(id));
  const Node& node = operation.tree[id];
  const Status lawful = operation.keeper.enforce(id, {node.type, Trust::kMutable, *node.dossier->initial, true});
  if (!lawful) return operation.fail_on(id, "spawn_failed", lawful.error().message);
  // A row that matches no declaration leaves the value as the program has it.
  operation.store(id, {});
  operation.world.repairs.push_back({id, "respawn", "it was killed", "tombstone"});
  JsonObject reply = change_reply(operation, id, "ok");
  reply["value"] = native_value(node.type, *node.dossier->initial);
  return reply;
}

}  // namespace

Result<JsonObject> write_agent(Operation& operation) {
  const NodeId id = WARRANT_TRY(living_mutable(operation, "mutate_failed"));
  const Node& node = operation.tree[id];
  const Result<std::string> value = spell_value(operation.arguments().at("value"), node.type);
  if (!value) return operation.fail_on(id, "mutate_failed", value.error().message);
  JsonObject content{{"value", *value},
                     {"declaration", declaration_hash(node)},
                     {"created_at", format_timestamp(operation.world.options.clock())}};
  if (node.grounding() != nullptr) {
    content["knowledge"] = operation.world.options.knowledge_version();
    const claims::Verdict verdict = WARRANT_TRY(operation.judge(operation.world.question(node, *value)));
    if (!verdict.verified()) {
      return operation.fail_on(id, "mutate_failed", fmt::format("the value was rejected as {}", objection(verdict)));
    }
    if (node.value.empty()) return refuse("`{}` has just been killed by another call", operation.tree.path(id));
    content["verdict"] = verdict_summary(verdict);
  }
  const Status lawful = operation.keeper.enforce(id, {node.type, Trust::kMutable, *value, content.contains("verdict")});
  if (!lawful) return operation.fail_on(id, "mutate_failed", lawful.error().message);

  JsonObject reply = change_reply(operation, id, "written");
  reply["value"] = native_value(node.type, *value);
  JsonObject& provenance = reply["provenance"].get_object();
  provenance["created_at"] = content["created_at"];
  provenance["reason"] = "written by a client";
  provenance["birth_hash"] = sha256(*value).hex();
  provenance.erase("stored_in_entry");
  operation.store(id, std::move(content));
  return reply;
}

Result<JsonObject> kill_agent(Operation& operation) {
  const NodeId id = WARRANT_TRY(living_mutable(operation, "kill_failed"));
  const Node& node = operation.tree[id];
  operation.store(id, {{"declaration", declaration_hash(node)},
                       {"final_hash", node.value.birth_hash().hex()},
                       {"died_at", format_timestamp(operation.world.options.clock())}});
  return change_reply(operation, id, "dead");
}

Result<JsonObject> heal_agent(Operation& operation) {
  const NodeId id = WARRANT_TRY(operation.find(operation.text("agent")));
  Node& node = operation.tree[id];
  const std::string_view action = operation.text("action");
  if (node.binding == nullptr || node.is_pending()) return refuse("`{}` holds no value", operation.tree.path(id));
  if (action == "respawn" && node.value.empty()) return respawn_killed(operation, id);
  if (action == "reground" && node.grounding() == nullptr) {
    return refuse("`{}` does not rest on the knowledge", operation.tree.path(id));
  }
  // If nothing sound is left, the read below says so.
  if (action == "respawn" || action == "reverify") std::ignore = operation.keeper.inspect(id);
  if ((action == "reverify" || action == "reground") && node.grounding() != nullptr) {
    node.dossier->grounding->knowledge.clear();
  }
  if (action == "promote" && node.state != State::kLive && operation.keeper.fetch(id) && node.state == State::kTemp) {
    node.state = State::kLive;
    operation.world.repairs.push_back({id, "promote", "it was idle", "snapshot"});
  }
  return full_read(operation, id);
}

}  // namespace warrant::agents
