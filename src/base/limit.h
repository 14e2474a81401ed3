// Nothing is ever cut short: past a limit the answer is a refusal that names it and says what to change.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/result.h"

namespace warrant {

inline constexpr std::uint64_t kKiB = 1024;
inline constexpr std::uint64_t kMiB = 1024 * kKiB;
inline constexpr std::uint64_t kGiB = 1024 * kMiB;

// The `code` of every refusal by a limit.
inline constexpr std::string_view kLimitExceeded = "limit";

// For example: constexpr Limit kClaimSize{"claim-size", kMiB, "bytes", "split the claim"};
struct Limit {
  std::string_view name;
  std::uint64_t value;
  std::string_view unit;
  std::string_view remedy;

  [[nodiscard]] Failure refuse() const {
    return fail_with(kLimitExceeded, "over the {} limit of {} {}: {}", name, value, unit, remedy);
  }

  Status check(std::uint64_t amount) const {
    if (amount > value) return refuse();
    return {};
  }
};

}  // namespace warrant
