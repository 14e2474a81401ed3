// Pairs the terms of a claimed statement with those of a stated one.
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
  std::vector<Pair> pairs;   // In the order of the claim.
  bool covers_days = false;  // The claim's days of the week are among the source's, and are not paired.

  // The other side's term, or null.
  [[nodiscard]] const Term* twin(const Term& term) const;
  [[nodiscard]] std::size_t changes() const;
};

// kByOrder pairs the amounts as they come, which finds two that have been swapped.
enum class Pairing : std::uint8_t { kByValue, kByOrder };
Alignment align(const Statement& claim, const Statement& source, Pairing pairing);

}  // namespace warrant::claims::prose
