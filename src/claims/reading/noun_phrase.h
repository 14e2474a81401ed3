// The nodes of one noun phrase: "Brightwell's cheapest lamp", "the American astronaut X".
#pragma once

#include <span>

#include "claims/reading/chunks.h"
#include "claims/reading/tree.h"

namespace warrant::claims {

struct NounPhrase {
  NodeId top = kNothing;   // What hangs from the rest of the sentence.
  NodeId name = kNothing;  // The name or pronoun that the phrase is built around, if any.

  // What later words hang from.
  [[nodiscard]] NodeId head() const { return name == kNothing ? top : name; }
};

NounPhrase add_noun_phrase(Tree& tree, std::span<const Item> items, const Chunk& chunk, const MentionPtr& speaker);

}  // namespace warrant::claims
