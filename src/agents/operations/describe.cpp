#include "agents/operations/describe.h"

#include <array>

#include "agents/limits.h"
#include "agents/loading/loader.h"
#include "agents/operations/submissions.h"
#include "base/encoding.h"

namespace warrant::agents {
namespace {

std::string reason_for(const Node& node) {
  using lang::tardy::Call;
  if (node.is_slot()) return node.prompt();
  if (node.type == Type::kError) return node.dossier->fault->operation;
  if (node.dossier && node.dossier->stored.contains("created_at")) return "written by a client";
  if (node.binding != nullptr && std::holds_alternative<Call>(node.binding->value)) {
    return std::string(node.binding->expression);
  }
  return "declared in the program";
}

Digest birth_hash_of(const World& world, const Node& node) {
  if (node.type == Type::kError) return sha256(node.dossier->fault->message);
  if (node.type == Type::kAgent) return world.program.version();
  if (node.state == State::kDead) return node.dossier->tombstone->birth_hash;
  return node.value.empty() ? sha256("") : node.value.birth_hash();
}

void add_stored_provenance(const World& world, const Dossier& dossier, JsonObject& provenance) {
  for (const char* member : {"created_at", "credential", "knowledge", "consensus"}) {
    if (const Json* value = dossier.stored.if_contains(member)) provenance[member] = *value;
  }
  if (const auto asked = string_at(dossier.stored, "prompt")) provenance["reason"] = *asked;
  provenance["stored_in_entry"] = dossier.entry;
  JsonArray changed;
  if (const auto program = string_at(dossier.stored, "program"); program && program != world.version) {
    provenance["program"] = *program;
    changed.emplace_back("program");
  }
  const auto knowledge = string_at(dossier.stored, "knowledge");
  if (knowledge && knowledge != world.options.knowledge_version()) changed.emplace_back("knowledge");
  if (!changed.empty()) provenance["changed_since"] = std::move(changed);
}

JsonObject vm_json(const World& world, const Vm& vm) {
  const std::string host_key = vm.host->key.public_key();
  const std::string statement = vm_statement(world.tree.uuid(vm.node), vm.key.public_key());
  return {{"public_key", to_hex(vm.key.public_key())},
          {"host_key", to_hex(host_key)},
          {"certificate", to_hex(vm.certificate)},
          {"certified", verify_signature(host_key, statement, vm.certificate)}};
}

void describe_parent(const World& world, NodeId id, JsonObject& read) {
  const Scope& scope = *world.tree[id].scope;
  JsonArray children;
  std::size_t count = 0;
  world.tree.for_each_child(id, [&](NodeId child) {
    if (++count <= kListPage) children.emplace_back(world.tree[child].name);
  });
  read["value"] = nullptr;
  read["children"] = std::move(children);
  read["child_count"] = count;
  JsonArray laws;
  for (const Constitution* law : scope.laws) laws.emplace_back(law->json());
  read["constitutions"] = std::move(laws);
  if (scope.vm->node == id) read["vm"] = vm_json(world, *scope.vm);
}

void describe_error(const World& world, NodeId id, JsonObject& read) {
  const Fault& fault = *world.tree[id].dossier->fault;
  JsonArray chain;
  for (const Json& link : world.tree.chain(fault.parent)) chain.push_back(link.at("id"));
  const std::string concerned = world.tree.uuid_of_path(fault.agent);
  if (chain.back() != concerned.c_str()) chain.emplace_back(concerned);
  read["value"] = fault.message;
  read["error"] = JsonObject{{"message", fault.message},
                             {"operation", fault.operation},
                             {"agent", fault.agent},
                             {"agent_id", concerned},
                             {"chain", std::move(chain)}};
  if (fault.entry) read["error"].get_object()["entry"] = *fault.entry;
}

// An empty slot shows the claim that waits in it, at the trust `mutable`.
Status describe_pending(Operation& operation, NodeId id, JsonObject& read) {
  const Node& node = operation.tree[id];
  const std::vector<Submission> waiting = WARRANT_TRY(submissions_to(operation, id));
  const std::string shown = waiting.empty() || node.coordination() != nullptr ? "" : waiting.back().claim;
  read["value"] = shown;
  read["status"] = node.dossier && node.dossier->erased && waiting.empty() ? "erased" : "pending";
  read["declared_trust"] = wire_name(node.declared_trust());
  read["claims_waiting"] = waiting.size();
  read["provenance"].get_object()["birth_hash"] = sha256(shown).hex();
  return {};
}

}  // namespace

std::string_view strength_of(Trust trust) {
  constexpr std::array<std::string_view, 5> kNames = {"hypothetical", "attested", "evidenced", "proven", "axiomatic"};
  return kNames.at(static_cast<std::size_t>(trust));
}

JsonObject provenance_of(const World& world, NodeId id) {
  const Node& node = world.tree[id];
  JsonObject provenance{
      {"created_by", world.tree.uuid(node.parent)},
      {"created_at", format_timestamp(node.type == Type::kError ? node.dossier->fault->at : world.started)},
      {"trust", wire_name(node.trust())},
      {"strength", node.is_contested() ? "contested" : strength_of(node.trust())},
      {"reason", reason_for(node)},
      {"birth_hash", birth_hash_of(world, node).hex()},
      {"chain", world.tree.chain(id)},
      {"program", world.version}};
  if (node.binding != nullptr && !node.binding->source.empty()) {
    provenance["grounded_in"] = world.question(node, "").source;
  }
  if (!node.value.empty() && node.trust() == Trust::kSovereign) {
    provenance["signature"] = to_hex(node.value.signature());
    provenance["public_key"] = to_hex(node.scope->vm->key.public_key());
  }
  if (node.dossier && !node.dossier->stored.empty()) add_stored_provenance(world, *node.dossier, provenance);
  if (node.dossier && node.dossier->repairs > 0) provenance["repairs"] = node.dossier->repairs;
  return provenance;
}

JsonObject summary_of(const World& world, NodeId id) {
  const Node& node = world.tree[id];
  JsonObject summary{{"name", world.tree.handle(id)},
                     {"path", world.tree.path(id)},
                     {"id", world.tree.uuid(id)},
                     {"type", wire_name(node.type)},
                     {"trust", wire_name(node.is_pending() ? node.declared_trust() : node.trust())},
                     {"state", name_of(node.state)},
                     {"pending", node.is_pending()},
                     {"prompt", node.prompt()}};
  if (node.is_contested()) summary["contested"] = true;
  if (node.type == Type::kError) summary["operation"] = node.dossier->fault->operation;
  if (node.coordination() != nullptr && node.dossier) {
    JsonArray& members = summary["members"].emplace_array();
    for (const NodeId member : node.dossier->members) members.emplace_back(world.tree.handle(member));
  }
  return summary;
}

Result<JsonObject> full_read(Operation& operation, NodeId id) {
  const World& world = operation.world;
  const Node& node = world.tree[id];
  std::optional<std::string> value;
  if (node.binding != nullptr) value = WARRANT_TRY(operation.read(id));

  JsonObject provenance = provenance_of(world, id);
  JsonObject read = summary_of(world, id);
  read["agent"] = world.tree.handle(id);
  read["status"] = node.is_contested() ? "contested" : "ok";
  read["trust"] = provenance["trust"];
  read["strength"] = provenance["strength"];
  read["provenance"] = std::move(provenance);
  if (value) read["value"] = native_value(node.type, *value);
  if (node.grounding() != nullptr) read["verdict"] = node.grounding()->verdict;
  if (node.value.protection().replicas > 1) {
    read["replicas"] = JsonObject{{"count", node.value.copies()}, {"quorum", node.value.protection().quorum}};
  }
  if (node.type == Type::kAgent) describe_parent(world, id, read);
  if (node.type == Type::kError) describe_error(world, id, read);
  if (node.is_pending()) WARRANT_TRY(describe_pending(operation, id, read));
  return read;
}

}  // namespace warrant::agents
