// The files that an entry changed, as the operator's page shows them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/json.h"
#include "ledger/ledger.h"

namespace warrant::serve {

// The live page asks for large diffs one at a time. A report has nobody to ask.
enum class Diffs : std::uint8_t { kSmall, kAll };

// `{path, kind, diff?, added?, removed?, note?, folded?}` for each. A folded diff is shown only on demand.
[[nodiscard]] JsonArray change_cards(const ledger::Ledger& ledger, const ledger::Record& record, Diffs diffs);
// One of them, with its diff.
[[nodiscard]] std::optional<JsonObject> change_card(const ledger::Ledger& ledger, const ledger::Record& record,
                                                    std::size_t position);

}  // namespace warrant::serve
