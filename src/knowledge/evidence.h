// Facts, places and conflicts in words, as messages cite them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "knowledge/knowledge.h"

namespace warrant::knowledge {

// "Summit Tent, Price, 310 USD"
std::string describe(const Knowledge& knowledge, const Triple& triple);
// "products.csv, line 7"
std::string describe(const Origin& origin);
// The place of a stated fact, or those of the facts from which it follows.
std::string source_of(const Knowledge& knowledge, const Fact& fact);
// The reason, then each fact with its place.
std::string describe(const Knowledge& knowledge, const Conflict& conflict);

// Those that are stored, which leaves out what a walk along a transitive relation finds.
std::vector<Fact> derived_facts(const Knowledge& knowledge);

// The contradictions that these triples would cause together, or are already part of.
std::vector<Conflict> conflicts_with(const Knowledge& knowledge, std::span<const Triple> triples);

}  // namespace warrant::knowledge
