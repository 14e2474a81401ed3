// The keeper's repairs. Sound copies are sought from the nearest outwards: replicas, the dump, and
// then where the value came from, which is the store or the program's text.
#include <utility>
#include <variant>

#include "agents/keeper.h"

namespace warrant::agents {
namespace {

std::string problem_of(Soundness soundness) {
  if (soundness == Soundness::kOk) return "a replica differed from the others";
  if (soundness == Soundness::kNoConsensus) return "its replicas did not agree";
  return soundness == Soundness::kHashMismatch ? "it did not match its birth hash" : "its signature did not check";
}

}  // namespace

Status Keeper::inspect(NodeId id) {
  const Node& node = tree_[id];
  if (node.state == State::kStatic || node.state == State::kDead) return revive(id);
  const Reading reading = node.value.audit(signatory(id, node.trust()));
  if (reading.soundness == Soundness::kOk && reading.unanimous) return {};
  return heal(id, reading.soundness, problem_of(reading.soundness));
}

Status Keeper::revive(NodeId id) {
  Node& node = tree_[id];
  if (node.value.empty()) return fail_with(kDead, "it was killed; heal_agent can respawn it");
  if (node.state == State::kDead) return heal(id, Soundness::kHashMismatch, node.dossier->tombstone->cause);
  std::string value;
  if (node.value.copies() == 0) {
    Result<std::string> loaded = load_dump(id);
    if (!loaded) return heal(id, Soundness::kHashMismatch, "its dump was unusable: " + loaded.error().message);
    value = *std::move(loaded);
  } else if (const auto kept = node.value.salvage(signatory(id, node.trust()))) {
    value = *kept;
  } else {
    return heal(id, Soundness::kHashMismatch, problem_of(Soundness::kHashMismatch));
  }
  if (node.value.copies() < node.value.protection().replicas) WARRANT_TRY(world_.vault.refill(node.value, value));
  node.state = State::kTemp;
  return {};
}

Status Keeper::heal(NodeId id, Soundness soundness, std::string problem) {
  Node& node = tree_[id];
  std::optional<Copy> sound = sealed_copy(id);
  if (!sound) sound = WARRANT_TRY(original(id));
  Dossier& dossier = node.open_dossier();
  if (!sound) {
    if (node.state != State::kDead) {
      const Digest last = node.value.copies() > 0 ? sha256(node.value.copy(0)) : Digest();
      dossier.tombstone = {node.value.birth_hash(), last, world_.options.clock(), problem};
      node.state = State::kDead;
    }
    return fail_with(name_of(soundness), "{}, and no sound copy is left", problem);
  }
  WARRANT_TRY(hold(id, sound->value, node.trust()));
  dossier.tombstone.reset();
  ++dossier.repairs;
  // What was rebuilt is held against the knowledge before it is read.
  if (dossier.grounding) dossier.grounding->knowledge.clear();
  world_.repairs.push_back(
      {id, sound->source == "replicas" ? "reverify" : "respawn", std::move(problem), sound->source});
  return {};
}

std::optional<Keeper::Copy> Keeper::sealed_copy(NodeId id) const {
  const Node& node = tree_[id];
  if (const auto kept = node.value.salvage(signatory(id, node.trust()))) return Copy{std::string(*kept), "replicas"};
  if (node.trust() != Trust::kSovereign) return std::nullopt;
  Result<std::string> dumped = load_dump(id);
  return dumped ? std::optional(Copy{*std::move(dumped), "dump"}) : std::nullopt;
}

// Both sources carry a check of their own, so they serve even if the seal in memory is what broke.
Result<std::optional<Keeper::Copy>> Keeper::original(NodeId id) const {
  const Node& node = tree_[id];
  if (node.dossier && !node.dossier->stored.empty()) {
    const auto row = WARRANT_TRY(world_.row(node.is_slot() ? kSlotSpace : kValueSpace, world_.key(id)));
    if (!row || row->erased || row->version != node.dossier->version) return std::optional<Copy>();
    const JsonObject stored = WARRANT_TRY(parse_row(*row));
    return std::optional(Copy{std::string(string_at(stored, "value").value_or("")), "ledger"});
  }
  const auto* literal = std::get_if<lang::tardy::Literal>(&node.binding->value);
  if (literal == nullptr) return std::optional<Copy>();
  std::string value = canonical_value(*literal, node.type).value_or("");
  const lang::tardy::File& file = *node.scope->declaration->file;
  if (!node.value.vouches_for(value, signatory(id, node.trust())) && sha256(file.source.text()) != file.digest) {
    return std::optional<Copy>();
  }
  return std::optional(Copy{std::move(value), "program"});
}

}  // namespace warrant::agents
