// Checks a derivation step by step. It shares no code with the reasoner: it searches for nothing,
// reads the rules for itself, and looks up only stated facts.
#pragma once

#include "base/result.h"
#include "knowledge/knowledge.h"

namespace warrant::knowledge {

// That `proof` leads from stated facts to `fact`. A failure names the first wrong step.
Status check_derivation(const Knowledge& knowledge, const Derivation& proof, const Triple& fact);

// That it leads to a contradiction, assuming nothing but `supposed`.
Status check_contradiction(const Knowledge& knowledge, const Derivation& proof, const Triple& supposed = {});

}  // namespace warrant::knowledge
