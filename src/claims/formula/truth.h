#pragma once

#include <cstdint>

namespace warrant::claims {

// kAmbiguous is an unknown that the claimant can mend: the words fit rows or dates that decide it differently.
enum class Truth : std::uint8_t { kTrue, kFalse, kUnknown, kAmbiguous };

}  // namespace warrant::claims
