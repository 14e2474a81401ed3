// What `@semantics` sets: how an agent's claims are judged and how its values are kept.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "claims/policy.h"
#include "lang/tardy/syntax.h"

namespace warrant::lang::tardy {

struct Semantics {
  claims::Policy policy;

  // immutability.
  std::uint8_t hardened_replica_count = 3;
  std::uint8_t sovereign_replica_count = 5;
  double sovereign_quorum_ratio = 0.67;

  // lifecycle.
  std::chrono::milliseconds demotion_idle{30'000};
  std::chrono::milliseconds temp_ttl{60'000};
  std::chrono::milliseconds sovereign_dump_idle{300'000};
  std::chrono::milliseconds gc_interval{1'000};

  // pipeline.
  bool skip_for_literals = true;
  bool skip_for_internal_routing = true;

  // Refuses an unknown key and an impossible value, saying what would fit.
  Status apply(const Setting& setting);
};

const std::vector<std::string>& semantics_keys();

}  // namespace warrant::lang::tardy
