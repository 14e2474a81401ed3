// Finds the knowledge's names in a sentence: as they are, shortened, or by another well-known spelling.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "claims/english/tokens.h"
#include "knowledge/knowledge.h"

namespace warrant::claims {

struct Candidate {
  knowledge::TermId term = knowledge::kAny;
  double confidence = 0;
};

struct NameMatch {
  std::vector<Candidate> candidates;  // The surest first.
  std::size_t length = 0;             // In tokens; 0 when nothing matches.
};

// The longest name that starts at `tokens[at]`.
NameMatch find_name(const knowledge::Knowledge& knowledge, std::span<const Token> tokens, std::size_t at);

}  // namespace warrant::claims
