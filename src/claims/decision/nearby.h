// The one excuse for a wrong figure: the words did not name its column, and it stands somewhere else for the same
// thing.
#pragma once

#include "claims/domain.h"
#include "claims/reading/reading.h"

namespace warrant::claims {

// Whether the value that made `claim` false is another cell of the rows that the reading is about or that are joined
// to them, or a sum or difference of those cells. Truth never chooses a reading, but it may keep one from accusing.
bool stands_nearby(const Domain& domain, const Reading& reading, const Formula& claim, const Part& judged,
                   Circumstances circumstances);

// Where the text gives the value that makes the claim false, or nowhere.
TextSpan blamed_value(const Formula& claim, const Part& judged);

}  // namespace warrant::claims
