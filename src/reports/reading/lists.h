// Which mentions stand in one list.
#pragma once

#include <vector>

#include "reports/reading/clause.h"

namespace warrant::reports {

bool are_alike(const Mention& a, const Mention& b);
// "3 passed" and "no errors" stand alone, and continue no list.
bool is_result(const Mention& mention);

// "A new file, a.py" is one thing.
bool take_name(Mention& noun, const Mention& name, const Senses& link);
void append_mention(Mentions& list, const Mention& mention, const Senses& link);

// Makes one piece of "lint, tests and build pass".
void gather_subjects(std::vector<Clause>& pieces);

}  // namespace warrant::reports
