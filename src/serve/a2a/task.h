// A tool call seen as an A2A task, in the three shapes that the protocol has had.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/json.h"
#include "broker/broker.h"

namespace warrant::serve {

enum class A2aVersion : std::uint8_t { k01, k03, k10 };

// A call is answered only once it has ended, so a task is always in a final state.
struct A2aTask {
  std::string id;  // The call's idempotency key.
  std::string context;
  Timestamp time;
  broker::Reply reply;
};

[[nodiscard]] std::string state_of(const A2aTask& task, A2aVersion version);
[[nodiscard]] JsonObject task_to_json(const A2aTask& task, A2aVersion version);

}  // namespace warrant::serve
