// Whether two statements have the same force: obligation, tense, and who pays or gains.
#pragma once

#include "claims/documents/alignment.h"

namespace warrant::claims::prose {

bool stances_agree(const Alignment& alignment);
bool families_agree(const Statement& claim, const Statement& source, bool is_note);
// Whether nothing in obligation, or in who pays and who gains, sets two affirmations apart.
bool forces_fit(const Alignment& alignment);
// What is allowed is not thereby given, served or sold.
bool keeps_permission(const Alignment& alignment);
bool tenses_agree(Tense claimed, Tense stated, bool is_note);

}  // namespace warrant::claims::prose
