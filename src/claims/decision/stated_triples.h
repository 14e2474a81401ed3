// A claim that is sent as a subject, a relation and a value.
#pragma once

#include "claims/domain.h"
#include "claims/layers.h"

namespace warrant::claims {

// All but the text and the span.
Result<Judged> judge_triple(const Domain& domain, const TextTriple& triple, Circumstances& circumstances);

}  // namespace warrant::claims
