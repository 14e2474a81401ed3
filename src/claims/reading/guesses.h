// How surely the words give a value its row and column. Only a sure reading can call a sentence false.
#pragma once

#include <span>

#include "claims/reading/fitting.h"

namespace warrant::claims {

// By its header's own telling word, or by a verb of its own.
bool is_named_firmly(const Draft& draft, const Fit& fit);

// Whether a true sentence might well have meant something else by this value. `all` are the clause's fits.
bool is_a_guess(const Draft& draft, const Fit& fit, std::span<const Fit* const> all);

// Whether the words around a number make it a part of the cell, or something worked out from it.
bool may_be_no_cell(const Draft& draft, const Fit& fit);

}  // namespace warrant::claims
