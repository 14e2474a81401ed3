// Holds the verdict on one value against where that value may come from, since the reading may be the fault.
#pragma once

#include "claims/decision/origins.h"
#include "claims/layers.h"

namespace warrant::claims {

struct SecondLook {
  const Domain& domain;
  const VerifyOptions& options;
  const Discussion& discussion;
  const Discussion::Line& line;
  const Item& item;
  const Origins& origins;
  int this_year = 0;

  // Whether the value of a contradiction more likely stands for something else than the reading took it for.
  [[nodiscard]] bool is_something_else(const Judged& judged) const;
  // A doubtful reading is borne out if it blames a value that comes from nowhere, the text lacks the right one, and the
  // words around it point to the row that was read.
  [[nodiscard]] bool is_confirmed(const Judged& judged, bool is_stray) const;
};

}  // namespace warrant::claims
