// An imperative that gives a condition.
#pragma once

#include "claims/documents/term.h"

namespace warrant::claims::prose {

// "Cancel by Monday and you will get a refund" becomes "If you cancel by Monday, you will get a refund".
void spell_order_as_condition(Terms& terms);

}  // namespace warrant::claims::prose
