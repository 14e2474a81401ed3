// Lets long work end early once nobody waits for it. A transport opens a scope around each request, and the work asks
// between its steps.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string_view>

#include "base/limit.h"
#include "base/result.h"

namespace warrant {

inline constexpr std::string_view kInterrupted = "interrupted";
inline constexpr Limit kStopWait{"stop-wait", 3, "seconds", "call again once the daemon is back"};

// Holds for the thread that made it.
class InterruptionScope {
 public:
  struct Signs {
    std::function<bool()> client_has_left;
    std::function<bool()> daemon_is_stopping;
  };

  explicit InterruptionScope(Signs signs);
  InterruptionScope(const InterruptionScope&) = delete;
  InterruptionScope& operator=(const InterruptionScope&) = delete;
  ~InterruptionScope();

  // Fails with the code kInterrupted, and then keeps failing. Cheap, and never fails outside a scope.
  static Status check();
  // Whether check() has failed in this scope.
  [[nodiscard]] static bool has_struck();
  // For a client that can come back for its answer.
  static void outlast_client();

 private:
  using Time = std::chrono::steady_clock::time_point;

  void look();

  Signs signs_;
  InterruptionScope* outer_;
  Time next_look_;
  std::optional<Time> stopping_since_;
  Status status_;
};

}  // namespace warrant
