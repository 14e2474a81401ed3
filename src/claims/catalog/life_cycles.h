// What the words of a status column mean: which come after which, and which rule each other out.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "claims/formula/truth.h"

namespace warrant::claims {

// Whether a row whose status is `cell` is in the state `said`. With `reached`, having passed it is enough.
Truth in_state(std::string_view cell, std::string_view said, bool reached);

// The same by the life cycles that fit a column's `values` best: among rentals, one that is "returned" is complete.
Truth in_state_among(std::span<const std::string> values, std::string_view cell, std::string_view said, bool reached);

struct State {
  std::string name;           // As a sentence says it.
  std::string cell;           // As the column has it, if it does.
  std::string same_as;        // A value of the column that means the same, if there is one.
  bool is_milestone = false;  // It stays true once it is passed.
  bool is_exit = false;       // The thing was not carried out.
  bool is_wide = false;       // It is said of other states too: "open", "unpaid".
  bool is_first = false;      // Every row has been in it.
  bool is_end = false;        // It was live, and is no more.
};

// The values themselves, and the other states of the life cycles that fit them best.
std::vector<State> states_like(std::span<const std::string> values);

bool is_a_state(std::string_view value);

}  // namespace warrant::claims
