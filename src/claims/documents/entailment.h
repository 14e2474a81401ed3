// Whether a stated statement supports a claimed one, or conflicts with it.
#pragma once

#include <cstdint>
#include <vector>

#include "claims/documents/alignment.h"

namespace warrant::claims::prose {

// Words from around a source sentence that a claim may bring into it.
struct Surroundings {
  Terms conditions;      // Of its headings and of the sentences that limit it.
  Terms topics;          // The other words of its headings.
  Terms previous;        // The sentence before it, for what "the fee" is.
  bool is_note = false;  // A cell, in which "Refund issued" tells what happened.
};

struct Comparison {
  // kNarrower: the source says it only with more words, which are `dropped`.
  enum class Kind : std::uint8_t { kUnrelated, kNarrower, kConflicts, kSupports };

  Kind kind = Kind::kUnrelated;
  Terms dropped;
  std::vector<Pair> changes;  // kConflicts: the amounts that differ. None where the sense is opposite.
  std::size_t shared = 0;     // Words and amounts that both have.
};

Comparison compare(const Statement& claim, const Statement& source, const Surroundings& around);

}  // namespace warrant::claims::prose
