// Two more ways to cut a sentence into facts, against which the grammar's reading is scored.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "claims/linking/sentence.h"

namespace warrant::claims {

// The facts that one decomposer reaches, by subject and relation. Sorted, without repeats.
struct Decomposition {
  std::vector<knowledge::Triple> triples;
  bool complete = true;  // It accounts for every word.

  void add(const knowledge::Triple& triple);
};

inline constexpr std::size_t kDecomposerCount = 3;
// By grammar, by clause and by neighbouring names.
using Decompositions = std::array<Decomposition, kDecomposerCount>;

// Adds what each decomposer makes of the sentence that the grammar read as `reading`.
void decompose(const Domain& domain, std::string_view text, const SentenceReading& reading, const Discourse& discourse,
               Decompositions& all);

// 2 x shared / total, and 1 for two that reach nothing.
double overlap(const Decomposition& one, const Decomposition& other);

}  // namespace warrant::claims
