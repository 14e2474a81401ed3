// What the words around a term do to it: a hedge, a denial, or a time that is past.
#pragma once

#include <cstddef>
#include <vector>

#include "reports/reading/grammar.h"

namespace warrant::reports {

// What a heading, or a line that ends in a colon, says of the lines below it.
struct Setting {
  bool planned = false;   // Next steps, advice, an example. An item with a tick is asserted all the same.
  bool reported = false;  // Somebody else's work or words.
  bool earlier = false;
  bool lists_changes = false;
  bool lists_additions = false;
};

struct Mood {
  bool opens_clause = false;
  bool by_agent = false;  // A verb here with no subject is the agent's.
  bool hedged = false;
  bool conditional = false;  // Its clause has a condition, which bears on an outcome but not on an edit.
  bool negated = false;
  bool earlier = false;
};

// One for each term. The rules that it asks the chart for may not depend on moods.
std::vector<Mood> moods_of(Chart& chart, std::size_t term_count, const Setting& setting);

// The setting that a heading or lead-in gives.
Setting setting_from(Chart& chart, std::size_t term_count);

}  // namespace warrant::reports
