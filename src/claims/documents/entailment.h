// Whether a stated statement supports a claimed one, or conflicts with it.
#pragma once

#include <cstdint>
#include <vector>

#include "claims/documents/leftovers.h"

namespace warrant::claims::prose {

struct Comparison {
  // kNarrower: the source says it only with more words, which are `dropped`.
  // kPartial: it supports all but the words that are `unexplained`.
  enum class Kind : std::uint8_t { kUnrelated, kNarrower, kPartial, kConflicts, kSupports };

  Kind kind = Kind::kUnrelated;
  Terms dropped;
  std::vector<const Term*> unexplained;
  Terms added;                     // Words by which the claim speaks of only some of what the source covers.
  std::vector<Pair> changes;       // kConflicts: the amounts that differ. None where the sense is opposite.
  std::size_t shared = 0;          // Words and amounts that both have.
  std::vector<const Term*> words;  // Those words, in the claim.
  bool has_other_figure = false;
  bool is_loose = false;  // The wording is free, so another sentence may be the one that is meant.
  bool is_aside = false;  // kPartial: its force is not the claim's, so it can only fill in for another statement.
};

Comparison compare(const Statement& claim, const Statement& source, const Surroundings& around);

}  // namespace warrant::claims::prose
