// A claim that picks out a statement by its words, and gives another figure for it.
#pragma once

#include "claims/documents/gist.h"

namespace warrant::claims::prose {

// Less is asked than for support: words may be on one side alone, if they could not be a condition, another subject
// or a calculation.
bool gives_other_figure(const Alignment& alignment, const Gist& gist);

}  // namespace warrant::claims::prose
