// How the keeper puts idle values away.
#include <filesystem>
#include <system_error>

#include "agents/keeper.h"
#include "agents/limits.h"
#include "agents/protection/dump.h"

namespace warrant::agents {
namespace {

// The provenance holds a verdict with its evidence.
constexpr Limit kDumpSize{"dump-size", 64 * kValueSize.value, "bytes", "remove the file"};

std::chrono::milliseconds patience(const Node& node) {
  const lang::tardy::Semantics& semantics = *node.scope->semantics;
  if (node.state == State::kTemp) return semantics.temp_ttl;
  return node.trust() == Trust::kSovereign ? semantics.sovereign_dump_idle : semantics.demotion_idle;
}

}  // namespace

Status Keeper::age(NodeId id, Timestamp time) {
  Node& node = tree_[id];
  if (node.value.empty() || node.state == State::kStatic || node.state == State::kDead) return {};
  if (std::exchange(node.touched, false)) node.idle_since = time;
  if (time - node.idle_since < patience(node)) return {};
  // Should this fail, the next try comes after another spell of idleness.
  node.idle_since = time;
  WARRANT_TRY(inspect(id));
  if (node.trust() == Trust::kSovereign) return world_.options.ledger ? dump(id) : Status();
  world_.vault.thin(node.value, 1);
  node.state = State::kStatic;
  return {};
}

Path Keeper::dump_path(NodeId id) const {
  return world_.options.ledger->location().folder / "dumps" / (tree_.uuid(id) + ".tardy.dat");
}

Status Keeper::dump(NodeId id) {
  Node& node = tree_[id];
  WARRANT_TRY(refresh(id));
  if (node.value.empty()) return {};
  JsonObject provenance = node.dossier ? node.dossier->stored : JsonObject();
  provenance.emplace("created_at", format_timestamp(world_.started));
  provenance.emplace("program", world_.version);
  provenance["agent"] = tree_.path(id);
  provenance["created_by"] = tree_.uuid(node.parent);
  provenance["type"] = wire_name(node.type);
  provenance["trust"] = wire_name(node.trust());
  const Dump content{tree_.uuid(id), node.value.birth_hash(), std::string(node.value.copy(0)), to_json(provenance)};

  const Path path = dump_path(id);
  std::error_code ignored;
  std::filesystem::create_directory(path.parent_path(), ignored);
  WARRANT_TRY(write_file(path, encode_dump(content, node.scope->vm->key), 0600));
  world_.vault.thin(node.value, 0);
  node.state = State::kStatic;
  // An erasure that came while the file was being written takes it away again.
  return refresh(id);
}

Result<std::string> Keeper::load_dump(NodeId id) const {
  if (!world_.options.ledger) return fail("there is no state folder");
  const Result<std::string> bytes = read_file(dump_path(id), kDumpSize);
  if (!bytes) return fail("it is missing or unreadable");
  const Signatory signer = signatory(id, Trust::kSovereign);
  Dump content = WARRANT_TRY(decode_dump(*bytes, signer.key->public_key()));
  if (content.agent_id != signer.agent_id || !tree_[id].value.vouches_for(content.value, signer)) {
    return fail("it holds another value");
  }
  return std::move(content.value);
}

void Keeper::remove_dump(NodeId id) const {
  std::error_code ignored;
  if (world_.options.ledger) std::filesystem::remove(dump_path(id), ignored);
}

}  // namespace warrant::agents
