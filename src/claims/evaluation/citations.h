// The cells and derivations that decide a formula.
#pragma once

#include <cstddef>

#include "claims/evaluation/run.h"
#include "claims/verdict.h"

namespace warrant::claims::evaluation {

inline constexpr std::size_t kCitedRows = 8;    // Of one set.
inline constexpr std::size_t kCitedCells = 40;  // In one part.

// Adds the evidence for the truth that `claim` has, and says whether the knowledge disputes any of it.
void cite(Run& run, Node& claim, Part& part);

// The conflict in words, without what a private column holds.
std::string describe_conflict(const Run& run, const knowledge::Conflict& conflict);

// The axioms' reason against a false kIs or kIsA about a graph.
std::optional<knowledge::Conflict> conflict_behind(Run& run, Node& claim, Member member);

// The member whose cell this is: the current one, or the first of the cell's set.
std::optional<Member> owner_of(Run& run, Node& cell, Member current);

}  // namespace warrant::claims::evaluation
