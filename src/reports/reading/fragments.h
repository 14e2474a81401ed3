// Claims that stand among words which are not understood, by the rules of lib/reports/fragments.txt.
#pragma once

#include <span>
#include <vector>

#include "reports/reading/grammar.h"
#include "reports/reading/mood.h"
#include "reports/reading/statement.h"

namespace warrant::reports {

// Each is `partial`. Those under a hedge, a denial or a condition are left out.
std::vector<Statement> fragments_in(Chart& chart, std::span<const Term> terms, std::span<const Mood> moods);

// An admission counts wherever it stands and however it is hedged, unless it is denied.
void note_admissions(Chart& chart, std::span<const Mood> moods, Admissions& admissions);

}  // namespace warrant::reports
