// Holding values, reading them and following the store.
#include "agents/keeper.h"

#include <utility>

#include "base/text.h"

namespace warrant::agents {
namespace {

Words own_words(const Node& node) {
  return node.is_slot() ? keywords_of(fmt::format("{} {}", node.name, node.prompt())) : keywords_of(node.name);
}

Trust trust_named(std::string_view name, Trust fallback) {
  for (const Trust trust : {Trust::kImmutable, Trust::kVerified, Trust::kHardened, Trust::kSovereign}) {
    if (wire_name(trust) == name) return trust;
  }
  return fallback;
}

}  // namespace

std::string declaration_hash(const Node& node) {
  return Sha256().update(wire_name(node.type)).update(node.binding->expression).finish().hex();
}

Signatory Keeper::signatory(NodeId id, Trust trust) const {
  return {&tree_[id].scope->vm->key, trust == Trust::kSovereign ? tree_.uuid(id) : ""};
}

void Keeper::index(NodeId id) { world_.keywords.add(id, own_words(tree_[id])); }

Status Keeper::hold(NodeId id, std::string_view value, Trust trust) {
  Node& node = tree_[id];
  const Protection protection = Protection::of(trust, *node.scope->semantics);
  Sealed sealed = WARRANT_TRY(world_.vault.seal(value, protection, signatory(id, trust)));
  drop(id);
  node.value = std::move(sealed);
  node.state = State::kLive;
  node.touched = true;
  Words added = world_.keywords.add(id, keywords_of(value));
  if (node.dossier) node.dossier->words = std::move(added);
  return {};
}

void Keeper::forget(NodeId id) {
  Node& node = tree_[id];
  world_.keywords.remove(id, own_words(node));
  if (node.dossier) world_.keywords.remove(id, std::exchange(node.dossier->words, {}));
  if (node.value.copies() > 0) world_.keywords.remove(id, keywords_of(node.value.copy(0)));
  world_.vault.discard(node.value);
}

void Keeper::drop(NodeId id) {
  if (tree_[id].value.empty()) return;
  if (tree_[id].trust() == Trust::kSovereign) remove_dump(id);
  forget(id);
  index(id);
}

Result<std::string_view> Keeper::fetch(NodeId id) {
  Node& node = tree_[id];
  node.touched = true;
  if (node.state == State::kStatic || node.state == State::kDead) WARRANT_TRY(revive(id));
  const Reading reading = node.value.read();
  if (reading.soundness == Soundness::kOk && reading.unanimous) return reading.value;
  WARRANT_TRY(inspect(id));
  return node.value.copy(0);
}

Result<std::string_view> Keeper::read(NodeId id) {
  const Node& node = tree_[id];
  const std::string_view value = WARRANT_TRY(fetch(id));
  if (node.scope->laws.empty() && node.binding->ensures.empty()) return value;
  WARRANT_TRY(enforce(id, {node.type, node.trust(), value, node.grounding() != nullptr && !node.is_contested()}));
  return value;
}

Status Keeper::enforce(NodeId id, const Subject& subject) {
  Status status;
  world_.for_each_law(tree_[id], [&](Constitution& law) {
    if (status && !law.intact()) {
      status = law.restore(world_.vault);
      if (status) world_.repairs.push_back({id, "respawn", "its constitution had been tampered with", "program"});
    }
    if (status) status = law.admit(subject);
  });
  if (!status) return fail_with(kViolation, "{}", status.error().message);
  return {};
}

Status Keeper::refresh(NodeId id) {
  const Node& node = tree_[id];
  if (!node.is_slot() && !node.is_mutable()) return {};
  return adopt(id, WARRANT_TRY(world_.row(node.is_slot() ? kSlotSpace : kValueSpace, world_.key(id))));
}

Status Keeper::refresh_all() {
  const auto changes = WARRANT_TRY(world_.row(kChangeSpace, world_.options.program_id));
  if (!changes || changes->version == world_.changes_seen) return {};
  const std::string prefix = world_.key(kRoot);
  for (const std::string_view space : {kSlotSpace, kValueSpace}) {
    for (const ledger::StateRow& row : WARRANT_TRY(world_.rows(space, prefix))) {
      const NodeId id = tree_.resolve(kRoot, std::string_view(row.key).substr(prefix.size()));
      if (id != kNoNode && (space == kSlotSpace ? tree_[id].is_slot() : tree_[id].is_mutable())) {
        WARRANT_TRY(adopt(id, row));
      }
    }
  }
  world_.changes_seen = changes->version;
  return {};
}

Status Keeper::adopt(NodeId id, const std::optional<ledger::StateRow>& row) {
  Node& node = tree_[id];
  if (!row && (!node.dossier || node.dossier->version == 0)) return {};
  Dossier& dossier = node.open_dossier();
  if (row && row->version == dossier.version && row->entry == dossier.entry) return {};

  JsonObject stored;
  if (row && !row->erased) stored = WARRANT_TRY(parse_row(*row));
  if (node.is_mutable()) {
    if (!dossier.initial) dossier.initial = std::string(WARRANT_TRY(fetch(id)));
    if (string_at(stored, "declaration") != declaration_hash(node)) stored.clear();
  }
  const std::string value(string_at(stored, "value").value_or(""));
  stored.erase("value");
  dossier.stored = std::move(stored);
  WARRANT_TRY(adopt_value(id, value));
  dossier.erased = row && row->erased;
  dossier.version = row ? row->version : 0;
  dossier.entry = row ? row->entry : 0;
  return {};
}

Status Keeper::adopt_value(NodeId id, std::string_view value) {
  Node& node = tree_[id];
  Dossier& dossier = *node.dossier;
  const JsonObject& stored = dossier.stored;
  const auto text = [&](std::string_view member) { return string_at(stored, member).value_or(""); };
  const bool was_grounded = std::exchange(dossier.grounding, std::nullopt).has_value();
  dossier.tombstone.reset();
  if (stored.contains("died_at")) {
    dossier.tombstone = {sha256(*dossier.initial), Digest::from_hex(text("final_hash")).value_or(Digest()),
                         parse_timestamp(text("died_at")).value_or(Timestamp()), "it was killed"};
    drop(id);
    node.state = State::kDead;
    return {};
  }
  if (stored.empty() && node.is_slot()) {
    drop(id);
    node.state = State::kLive;
    return {};
  }
  if (const JsonObject* verdict = object_at(stored, "verdict")) {
    // Under another program the question or the policy may differ, so the knowledge is asked again.
    dossier.grounding = {std::string(text("program") == world_.version ? text("knowledge") : ""), true, *verdict,
                         parse_timestamp(text("created_at")).value_or(Timestamp())};
  } else if (was_grounded || world_.needs_grounding(node)) {
    dossier.grounding.emplace();
  }
  return hold(id, stored.empty() ? *dossier.initial : value, trust_named(text("trust"), node.declared_trust()));
}

}  // namespace warrant::agents
