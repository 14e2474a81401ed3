// Runs one function against its contract. This is what confirms a counterexample.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "base/json.h"
#include "lang/ail/codegen/linker.h"
#include "lang/ail/testing/samples.h"

namespace warrant::lang::ail {

// Each parameter's name, and its value as a program would write it.
using ShownInputs = std::vector<std::pair<std::string, std::string>>;

ShownInputs show_inputs(Linker& linker, const Function& function, const JsonArray& inputs);
// "a = 1, b = []"
std::string describe_inputs(const ShownInputs& inputs);

struct Breach {
  ShownInputs inputs;
  Diagnostic failure;
  std::string result;  // What was returned, if the function got that far.

  // "for a = 1: what failed"
  [[nodiscard]] std::string describe() const;
};

class ContractTrial {
 public:
  ContractTrial(const CheckedProgram& program, const Global& function, const RunLimits& limits);

  // Inputs are discarded if they break `requires`, if an int overflows, or if the run meets a limit.
  CaseOutcome attempt(const JsonArray& inputs);
  // For inputs that fail.
  Breach explain(const JsonArray& inputs);
  // The steps that all attempts have taken.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  machine::Outcome call(Linker& linker, Value callee, const JsonArray& inputs);

  const CheckedProgram& program_;
  const Global& function_;
  RunLimits limits_;
  Linker linker_;
  Value precondition_;  // Both are nil if linking failed.
  Value body_;
  machine::Fault last_fault_;
  std::uint64_t steps_ = 0;
};

}  // namespace warrant::lang::ail
