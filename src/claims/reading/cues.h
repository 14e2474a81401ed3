// Whether the words of a clause are one of a column's wordings, and stand the right way round.
#pragma once

#include <optional>

#include "claims/catalog/wordings.h"
#include "claims/reading/draft.h"

namespace warrant::claims {

// The words that pick a column.
struct Cue {
  Bits items = 0;
  int head = -1;  // The item that matched the wording's head.
  float cost = 0;
  double confidence = 1;
  bool is_partial = false;       // The header has a further word, which seems not to matter.
  const Word* untold = nullptr;  // A word of the header that the clause leaves out, and that matters.
};

// Looks for the terms among `reach`, nearest to `near` first, and for modifiers among `anywhere` too.
std::optional<Cue> find_cue(const Draft& draft, const Wording& wording, Bits reach, Bits anywhere, int near);
// The same for a column of which only the modifiers need be said.
Cue find_modifiers(const Draft& draft, const ColumnWords& words, Bits anywhere, int near);

// Whether the value at `at` and the anchor stand where the wording wants them. Adds a preposition that it needs.
bool stands_right(const Draft& draft, const Wording& wording, Cue& cue, int at);

// Whether the word is the very header of some other measure.
bool heads_another(const Draft& draft, const Column& column, const Word& word);

bool is_among(const Word& word, std::span<const WordPtr> words);

}  // namespace warrant::claims
