// The columns that one name or value of a clause may belong to.
#pragma once

#include <vector>

#include "claims/reading/cues.h"
#include "claims/reading/draft.h"

namespace warrant::claims {

// One column for one value.
struct Fit {
  int at = -1;
  const Column* column = nullptr;  // Null where the value names the row.
  const Column* via = nullptr;     // The reference through which the column is reached.
  Cue cue;
  bool loose = false;
  bool is_bare = false;
  bool is_own = false;
  std::vector<const Column*> alike;  // Predicates of a graph of which any one would make the words true.
};

// Those that a fit does well to account for. The noun for a row needs no column.
Bits words_to_explain(const Draft& draft);

// The best few for the item at `at`, which is one of the clause's `values`.
std::vector<Fit> fits_of(const Draft& draft, int at, Bits values);

}  // namespace warrant::claims
