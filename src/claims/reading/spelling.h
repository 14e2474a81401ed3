// Slips of the keyboard in the words that state a relation. Names and values are never corrected.
#pragma once

#include "claims/reading/items.h"

namespace warrant::claims {

// The one word of the relations or the lexicon that is a single edit away from `word`, if that is no word itself.
// Else null.
WordPtr respelled(const Word& word, const Vocabulary& vocabulary);

}  // namespace warrant::claims
