// When two terms are the same, different or in order, for the tests in rules.
#pragma once

#include <compare>
#include <cstddef>

#include "knowledge/fact.h"
#include "knowledge/reasoner/overlay.h"

namespace warrant::knowledge {

// Stands for a value unlike every other.
inline constexpr TermId kOtherValue{0xFFFFFFFE};

// Further such values, which also differ from one another. No term has so high an id.
constexpr TermId stranger(std::size_t number) { return static_cast<TermId>(0xF0000000 + number); }
constexpr bool is_stranger(TermId term) { return term >= stranger(0) && term != kAny; }

// Named things differ unless they are sameAs. Nothing differs from a blank node, which could be
// anything, nor a string from its translation.
bool terms_differ(const Overlay& facts, TermId left, TermId right);

// Numbers compare across units, and dates where neither contains the other. All else is equivalent
// or unordered.
std::partial_ordering compare_terms(const Overlay& facts, TermId left, TermId right);

}  // namespace warrant::knowledge
