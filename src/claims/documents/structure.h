// Checks that paired terms keep their places.
#pragma once

#include "claims/documents/alignment.h"

namespace warrant::claims::prose {

// "To get a refund you must cancel", for "It is refunded only if you cancel".
bool demands_the_condition(const Statement& demand, const Statement& grant, const Alignment& alignment);

// Whether who does what, what each word and amount belongs to, and what is a condition are the same on both sides.
bool keeps_structure(const Alignment& alignment);
// Whether it is something that has to have come first, as what follows "after" is.
bool is_a_precondition(const Term& term);

// Whether nothing shows that they differ. It asks less of the parse, which free wording often misleads.
bool keeps_sense(const Alignment& alignment);
// Only whether each word is denied alike, and each figure that differs has the same place.
bool keeps_figures(const Alignment& alignment);

}  // namespace warrant::claims::prose
