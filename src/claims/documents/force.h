// Whether two statements have the same force: obligation, tense, and who pays or gains.
#pragma once

#include "claims/documents/alignment.h"

namespace warrant::claims::prose {

bool stances_agree(const Alignment& alignment);
bool families_agree(const Statement& claim, const Statement& source, bool is_note);
bool tenses_agree(Tense claimed, Tense stated, bool is_note);

}  // namespace warrant::claims::prose
