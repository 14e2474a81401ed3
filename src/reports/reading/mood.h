// What a piece takes from those before it: whose deed it is, and whether it is doubted, denied or past.
#pragma once

#include <vector>

#include "reports/reading/clause.h"

namespace warrant::reports {

// It lasts to the next strong break.
struct Mood {
  bool hedged = false;
  bool conditional = false;
  bool earlier = false;
  bool by_agent = false;
};

struct Surroundings {
  const Setting& setting;
  const Clause* last = nullptr;
  bool is_unasserted = false;  // The whole sentence.
  bool is_ticked_row = false;
};

void settle_subject(Clause& piece, const Surroundings& around, const Mood& mood);
void settle_mood(Clause& piece, const Surroundings& around, Mood& mood);
// "3 passed, 1 failed before the fix" and "2/3 → 3/3": a time may be given after what it bears on.
void spread_time(std::vector<Clause>& clauses);

}  // namespace warrant::reports
