// Takes out of a sentence what says how it is meant, so that what is left is what it says.
#pragma once

#include <vector>

#include "claims/reading/sentence.h"

namespace warrant::claims {

// Sets the mood, and drops openers, hedges and the numbers of options.
Mood tidy(const Vocabulary& vocabulary, std::vector<Item>& items, ReadSentence& sentence);

// Puts the rows that "you" and "we" mean in their place.
void name_the_speakers(std::vector<Item>& items, const Discourse& discourse, const MentionPtr& we);

// One mention for either of two, or null if they are not of a kind.
MentionPtr either_of(const Mention& one, const Mention& other);

}  // namespace warrant::claims
