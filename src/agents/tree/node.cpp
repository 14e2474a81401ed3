#include "agents/tree/node.h"

#include <algorithm>
#include <array>
#include <variant>

namespace warrant::agents {

std::string_view name_of(State state) {
  constexpr std::array<std::string_view, 4> kNames = {"live", "static", "temp", "dead"};
  return kNames.at(static_cast<std::size_t>(state));
}

JsonObject Tombstone::json() const {
  return {{"birth_hash", birth_hash.hex()},
          {"final_hash", final_hash.hex()},
          {"died_at", format_timestamp(died_at)},
          {"cause", cause}};
}

const lang::tardy::Coordinate* Node::coordination() const {
  if (binding == nullptr) return nullptr;
  const auto* task = std::get_if<std::unique_ptr<lang::tardy::Coordinate>>(&binding->value);
  return task == nullptr ? nullptr : task->get();
}

Trust Node::declared_trust() const {
  if (binding == nullptr) return type == Type::kAgent ? scope->trust : Trust::kImmutable;
  return binding->is_slot() ? std::max(binding->trust(), Trust::kImmutable) : binding->trust();
}

Trust Node::trust() const {
  if (is_pending()) return Trust::kMutable;
  return value.empty() ? declared_trust() : value.protection().trust;
}

std::string Node::prompt() const {
  if (const auto* task = coordination()) return lang::tardy::unquote(task->task);
  return is_slot() ? lang::tardy::unquote(std::get<lang::tardy::Call>(binding->value).argument) : "";
}

const Grounding* Node::grounding() const { return dossier && dossier->grounding ? &*dossier->grounding : nullptr; }

Dossier& Node::open_dossier() {
  if (!dossier) dossier = std::make_unique<Dossier>();
  return *dossier;
}

}  // namespace warrant::agents
