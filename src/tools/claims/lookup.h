// What the knowledge says about whatever a few words name.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/json.h"
#include "base/limit.h"
#include "base/result.h"
#include "knowledge/knowledge.h"

namespace warrant::tools {

inline constexpr Limit kLookupQuerySize{"lookup-query-size", 1024, "bytes", "ask for one name"};
inline constexpr Limit kLookupOffset{"lookup-offset", 100'000, "facts", "ask for something more specific"};

// One page of facts, from `offset`: `{things, facts, relations, next_offset?, detail}`.
Result<JsonObject> look_up(const knowledge::Knowledge& known, std::string_view query, std::size_t offset);

}  // namespace warrant::tools
