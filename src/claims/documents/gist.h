// Accounts for the words of a free rewording by what they are, rather than by where they stand.
#pragma once

#include <cstddef>
#include <vector>

#include "claims/documents/leftovers.h"

namespace warrant::claims::prose {

// What is left of both sides once the words that carry nothing are set aside.
struct Gist {
  std::vector<const Term*> unexplained;  // Of the claim.
  std::vector<const Term*> dropped;      // Of the source.
  Terms added;                           // By which the claim speaks of only some of what the source covers.
  std::size_t evidence = 0;              // Telling words and figures that both have.
  std::size_t loose = 0;                 // Those of them that are only near words.
  std::size_t liberties = 0;             // Words that were set aside, though they do carry a little.
};

Gist gist_of(const Alignment& alignment, const Surroundings& around);

// Whether it tells one statement of a page from another.
bool is_telling(const Term& term);

}  // namespace warrant::claims::prose
