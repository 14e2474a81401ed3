// What an operator asks each morning: what was blocked, what could not be checked, and what would fix that.
#pragma once

#include <span>
#include <string>

#include "base/json.h"
#include "serve/ui/entry_view.h"

namespace warrant::serve {

// `replies` counts the decisions of each quarter of an hour, so that a browser can make days of them in any time zone:
// `[{time, send?, review?, block?}]`. `causes` has the commonest first: `[{kind, about, teach, count, examples}]`, and
// `more_causes` counts the rest. The entries come oldest first. An empty `episode` stands for all.
[[nodiscard]] JsonObject insights_of(std::span<const EntrySummary> entries, const std::string& episode,
                                     Timestamp since);

}  // namespace warrant::serve
