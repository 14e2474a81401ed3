// When, to whom and in what currency a claim is made: the inputs `now`, `you` and `currency`.
#pragma once

#include <string_view>

#include "base/json.h"
#include "base/limit.h"
#include "base/result.h"
#include "claims/verifier.h"

namespace warrant::claims {

inline constexpr Limit kYouSize{"you-size", kKiB, "bytes", "give one name or id"};

// The clock's day, in the machine's time zone.
knowledge::Date today();

// A whole day, with or without a time, whose day and month cannot be mistaken for each other.
Result<knowledge::Date> parse_now(std::string_view text);

// Sets `context`, `now`, `you` and `currency` from the members of those names. An absent or null one changes nothing.
Result<void> read_setting(const JsonObject& arguments, VerifyOptions& options);

}  // namespace warrant::claims
