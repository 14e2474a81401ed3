// The abbreviations of time zones that stand for one offset all year.
#pragma once

#include <optional>
#include <string_view>

namespace warrant::knowledge {

// Hours east of UTC for "utc", "cet" or "pdt", in small letters.
std::optional<int> zone_hours(std::string_view name);

}  // namespace warrant::knowledge
