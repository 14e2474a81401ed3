#include "base/interruption.h"

#include <utility>

namespace warrant {
namespace {

// Some clients close their sending side and then wait, which looks like leaving. Their short calls are never cut.
constexpr std::chrono::milliseconds kFirstLook(1000);
constexpr std::chrono::milliseconds kBetweenLooks(50);

thread_local InterruptionScope* innermost_scope = nullptr;

}  // namespace

InterruptionScope::InterruptionScope(Signs signs)
    : signs_(std::move(signs)),
      outer_(std::exchange(innermost_scope, this)),
      next_look_(std::chrono::steady_clock::now() + kFirstLook) {}

InterruptionScope::~InterruptionScope() { innermost_scope = outer_; }

void InterruptionScope::look() {
  const Time time = std::chrono::steady_clock::now();
  if (!status_ || time < next_look_) return;
  next_look_ = time + kBetweenLooks;
  if (!stopping_since_ && signs_.daemon_is_stopping()) stopping_since_ = time;
  if (signs_.client_has_left && signs_.client_has_left()) {
    status_ = fail_with(kInterrupted, "the client left, or cancelled the call, before it ended");
  } else if (stopping_since_ && time - *stopping_since_ >= std::chrono::seconds(kStopWait.value)) {
    status_ = fail_with(kInterrupted, "the daemon is stopping, and the call is {}", kStopWait.refuse().value().message);
  }
}

Status InterruptionScope::check() {
  if (innermost_scope == nullptr) return {};
  innermost_scope->look();
  return innermost_scope->status_;
}

bool InterruptionScope::has_struck() { return innermost_scope != nullptr && !innermost_scope->status_; }

void InterruptionScope::outlast_client() {
  if (innermost_scope != nullptr) innermost_scope->signs_.client_has_left = nullptr;
}

}  // namespace warrant
