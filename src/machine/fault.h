// How a run ends when it does not return a value.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "machine/value.h"

namespace warrant::machine {

enum class FaultKind : std::uint8_t {
  kThrown,  // by the program or a builtin
  kType,
  kArity,
  kUnbound,
  kDivisionByZero,
  kEffect,  // refused, or failed outside
  kDepthLimit,
  // No handler in the program sees this kind or a later one.
  kStepLimit,
  kMemoryLimit,
  kTimeLimit,
  kInterrupted,
  kExit,  // the program asked to end; `value` is its status
};

struct TraceEntry {
  std::string function;
  std::string source;
  Position position;
};

struct Fault {
  FaultKind kind = FaultKind::kThrown;
  std::string code;  // a limit's name, or what the builtin chose
  std::string message;
  Value value;                    // what was thrown
  std::vector<TraceEntry> trace;  // the innermost calls, innermost first

  [[nodiscard]] bool catchable() const { return kind < FaultKind::kStepLimit; }
};

// Carries a fault through builtins to the nearest handler. Machine::protect turns it into a result,
// so it never reaches code that did not start inside the machine.
struct Unwind {
  Fault fault;
};

}  // namespace warrant::machine
