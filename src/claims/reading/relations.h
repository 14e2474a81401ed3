// One column of a row against another: "exceeded his quota", "is over budget".
#pragma once

#include <optional>

#include "claims/reading/draft.h"

namespace warrant::claims {

struct ColumnPair {
  const Column* actual = nullptr;
  const Column* target = nullptr;
  int word = -1;
  bool is_above = true;
};

// What a target is a target for: the measure that a listed ratio sets over it, or else the one other of its sort.
const Column* measured_against(const Draft& draft, const Column& target);
// Takes the words that name the two, if the clause has them.
std::optional<ColumnPair> take_column_pair(Draft& draft);
// The same as a condition on each row.
void bind_relation(Draft& draft);

}  // namespace warrant::claims
