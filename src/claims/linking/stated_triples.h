// A fact that is given in three pieces: as a triple, or as a cell of a Markdown table.
#pragma once

#include <string_view>

#include "claims/grounding/statement.h"

namespace warrant::claims {

// The part has no text or span.
Judged judge_triple(const Domain& domain, std::string_view subject, std::string_view relation, std::string_view value);

}  // namespace warrant::claims
