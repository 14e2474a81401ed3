// What a replay compares: what was decided, and not the words or the members in which a release says it.
#pragma once

#include "base/json.h"

namespace warrant::tools {

[[nodiscard]] bool has_same_outcome(const JsonObject& recorded, const JsonObject& fresh);

}  // namespace warrant::tools
