// Agents as clients see them.
#pragma once

#include <string_view>

#include "agents/operations/operation.h"

namespace warrant::agents {

// The strength of a plain read at that trust.
std::string_view strength_of(Trust trust);

JsonObject provenance_of(const World& world, NodeId id);
// {name, path, id, type, trust, state, pending, prompt}. It reads no value, so it wakes none.
JsonObject summary_of(const World& world, NodeId id);
// The full read: {value, status, provenance, trust, strength, state}, and more by the agent's type.
Result<JsonObject> full_read(Operation& operation, NodeId id);

}  // namespace warrant::agents
