// The budgets of a run, and the counting of steps and time against them.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "machine/fault.h"

namespace warrant::machine {

struct Limits {
  std::uint64_t steps = 1'000'000'000;          // calls, turns of loops and items that builtins visit
  std::size_t depth = 2'000'000;                // calls in progress
  std::size_t memory = std::size_t{512} << 20;  // live bytes
  std::chrono::milliseconds time{0};            // apart from effects; 0 is no limit
  // Of the thread's own stack, for builtins that call back. Threads have 8 MiB by default.
  std::size_t native_stack = std::size_t{6} << 20;
};

// The fault for a limit that was passed: it names the limit and says what to change.
[[nodiscard]] Fault limit_fault(FaultKind kind, std::uint64_t limit);

// The hot path only counts down `fuel_`. All else is looked at when that runs out.
class Meter {
 public:
  void start(std::uint64_t steps, std::chrono::milliseconds time);

  // False when the caller must refuel before going on.
  [[nodiscard]] bool spend(std::int64_t steps = 1) { return (fuel_ -= steps) >= 0; }
  // Throws Unwind when steps or time have run out, or after an interrupt.
  void refuel();
  // Makes the next spend() fail, at no cost in steps.
  void pause();

  // The run stops soon after `*flag` becomes true, which another thread or a signal may cause.
  void watch(std::atomic<bool>* flag) { interrupt_ = flag; }
  void exclude(std::chrono::steady_clock::duration waited) { started_ += waited; }
  [[nodiscard]] std::uint64_t steps_used() const { return static_cast<std::uint64_t>(granted_ - fuel_); }

 private:
  std::int64_t fuel_ = 0;
  std::int64_t granted_ = 0;
  std::uint64_t step_limit_ = 0;
  std::chrono::milliseconds time_limit_{0};
  std::chrono::steady_clock::time_point started_;
  std::atomic<bool>* interrupt_ = nullptr;
};

}  // namespace warrant::machine
