// Which entries of a list are sums of others, told by their figures alone.
#pragma once

#include <vector>

namespace warrant::knowledge {

// What stands under one label, such as a region.
struct Summand {
  std::vector<double> figures;  // Each in units of the last digit that its column shows.
  double rows = 0;              // How many rows were added up for a figure, each of them rounded.
  bool says_total = false;      // Its label does, so that even a short sum is no chance.
};

// Finds sums that stand before their parts or after them, to any depth, and one that stands anywhere among them. Where
// a sum is broken down twice, as a country into regions and into states, the coarser parts count as sums too.
// With `are_periods`, each figure of an entry is for another period, so that even a few sums in a long list are no
// chance.
std::vector<bool> find_sums(const std::vector<Summand>& entries, bool are_periods);

// Whether this entry is the sum of all the others, in digits that chance gives in about one list of some hundred.
bool may_sum_the_others(const std::vector<Summand>& entries, std::size_t entry);

}  // namespace warrant::knowledge
