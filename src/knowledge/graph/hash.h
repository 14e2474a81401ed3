// The one hash behind the stored tables. Its values are part of the cache format.
#pragma once

#include <cstdint>
#include <string_view>

namespace warrant::knowledge {

std::uint64_t stable_hash(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace warrant::knowledge
