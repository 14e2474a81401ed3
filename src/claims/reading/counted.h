// What counts and quantifiers share: the rows that they range over.
#pragma once

#include <optional>
#include <vector>

#include "claims/reading/draft.h"

namespace warrant::claims {

bool is_a_count(const Item& item);

// What the phrase at `at` counts: rows by their noun or by a plural value, or the different values of a column.
struct Counted {
  Bits noun = 0;
  const Column* distinct = nullptr;
  int head = -1;
};

std::optional<Counted> counted_at(const Draft& draft, int at, bool wants_plural);

// A named row, or rows of earlier text, are not what is being counted.
bool ranges_over_rows(const Draft& draft, int head);
// Binds values, pairs of columns and predicates.
std::vector<Draft> bind_all(const Draft& draft);
Reading finish_set(const Draft& draft, std::vector<Claim> claims, std::vector<Condition> conditions);

}  // namespace warrant::claims
