// The states through which an order, a ticket or the like passes.
#pragma once

#include <string_view>

#include "claims/formula/truth.h"

namespace warrant::claims {

// Whether the status in `cell` is the one that is `said`, or with `reached` that one or one that only comes after it.
Truth in_state(std::string_view cell, std::string_view said, bool reached);

}  // namespace warrant::claims
