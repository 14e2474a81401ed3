// Compares an amount that is claimed with one that a source states.
#pragma once

#include <cstdint>

#include "claims/documents/term.h"

namespace warrant::claims::prose {

// kOther is the same kind of amount, bounded the same way, with another number. kApart decides nothing.
enum class Agreement : std::uint8_t { kApart, kOther, kSame };

Agreement compare_amounts(const Amount& claimed, const Amount& stated);
// The number and its unit alone, however they are bounded.
bool is_same_figure(const Amount& claimed, const Amount& stated);

}  // namespace warrant::claims::prose
