#include "machine/meter.h"

#include <algorithm>

#include "base/limit.h"

namespace warrant::machine {
namespace {

// Steps between looks at the clock and the interrupt flag: some microseconds of work.
constexpr std::uint64_t kStepsPerRefuel = 4096;

}  // namespace

Fault limit_fault(FaultKind kind, std::uint64_t limit) {
  Fault fault;
  fault.kind = kind;
  const auto describe = [&](const char* name, const char* unit, const char* advice) {
    fault.code = name;
    fault.message = Limit{name, limit, unit, advice}.refuse().value().message;
  };
  switch (kind) {
    case FaultKind::kStepLimit:
      describe("max-steps", "steps", "look for a loop that never ends, or raise the limit");
      break;
    case FaultKind::kTimeLimit:
      describe("max-time", "ms", "look for a loop that never ends, or raise the limit");
      break;
    case FaultKind::kMemoryLimit:
      describe("max-memory", "bytes", "hold less data at once, or raise the limit");
      break;
    default:
      describe("max-depth", "nested calls", "look for recursion that never ends, or use a loop");
  }
  return fault;
}

void Meter::start(std::uint64_t steps, std::chrono::milliseconds time) {
  fuel_ = 0;
  granted_ = 0;
  step_limit_ = steps;
  time_limit_ = time;
  started_ = std::chrono::steady_clock::now();
}

void Meter::pause() {
  granted_ -= fuel_;
  fuel_ = 0;
}

void Meter::refuel() {
  pause();
  if (steps_used() > step_limit_) throw Unwind{limit_fault(FaultKind::kStepLimit, step_limit_)};
  if (interrupt_ != nullptr && interrupt_->exchange(false)) {
    throw Unwind{{FaultKind::kInterrupted, "interrupted", "the run was interrupted", {}, {}}};
  }
  if (time_limit_.count() > 0 && std::chrono::steady_clock::now() - started_ > time_limit_) {
    throw Unwind{limit_fault(FaultKind::kTimeLimit, static_cast<std::uint64_t>(time_limit_.count()))};
  }
  fuel_ = static_cast<std::int64_t>(std::min(kStepsPerRefuel, step_limit_ - steps_used()));
  granted_ += fuel_;
}

}  // namespace warrant::machine
