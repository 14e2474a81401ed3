// Pairs the terms of a claimed statement with those of a stated one, and checks that they keep their places.
#pragma once

#include <cstddef>
#include <vector>

#include "claims/documents/statement.h"

namespace warrant::claims::prose {

struct Pair {
  const Term* claimed;
  const Term* stated;
  bool changed = false;   // Two amounts with different numbers.
  bool is_loose = false;  // Words that another sentence of the page may tell apart.
};

struct Alignment {
  const Statement& claim;
  const Statement& source;
  std::vector<Pair> pairs;  // In the order of the claim.

  // The other side's term, or null.
  [[nodiscard]] const Term* twin(const Term& term) const;
  [[nodiscard]] std::size_t changes() const;
};

// kByOrder pairs the amounts as they come, which finds two that have been swapped.
enum class Pairing : std::uint8_t { kByValue, kByOrder };
Alignment align(const Statement& claim, const Statement& source, Pairing pairing);

// "To get a refund you must cancel", for "It is refunded only if you cancel".
bool demands_the_condition(const Statement& demand, const Statement& grant, const Alignment& alignment);

// Whether who does what, what each word and amount belongs to, and what is a condition are the same on both sides.
bool keeps_structure(const Alignment& alignment);
// Only whether each word is denied alike, and each figure that differs has the same place.
bool keeps_figures(const Alignment& alignment);

}  // namespace warrant::claims::prose
