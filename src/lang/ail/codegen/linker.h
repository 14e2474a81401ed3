// A checked program on a machine of its own. Definitions are compiled when something first refers to them.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "base/diagnostic.h"
#include "lang/ail/runtime/runtime.h"
#include "lang/ail/types/module.h"

namespace warrant::lang::ail {

struct LinkOptions {
  bool check_contracts = false;
  const Global* only_postconditions_of = nullptr;  // If set, no other function's `ensures` is checked.
  bool enforce_budgets = true;
  bool exact_arithmetic = false;  // See Runtime::use_exact_arithmetic.
};

class Linker {
 public:
  Linker(const CheckedProgram& program, const LinkOptions& options, Permissions permissions, const RunLimits& limits)
      : program_(program), options_(options), runtime_(std::move(permissions), limits) {
    if (options.exact_arithmetic) runtime_.use_exact_arithmetic();
  }

  // Everything else but `describe` must happen inside this.
  machine::Outcome protect(const std::function<Value()>& body) { return machine().protect(body); }
  // Points at the innermost call in the user's code, or else at `fallback` in the main module.
  [[nodiscard]] Diagnostic describe(const machine::Fault& failure, Span fallback) const;

  // These compile all that is needed, and compute the top-level values among it.
  Value link(const Global& global);
  Value link(const Function& function, const std::string& name);
  // A function of the same parameters that says whether they meet its `requires`.
  Value link_precondition(const Global& function);
  // Runs the main module's top-level statements in order, and gives the value of its last bare expression.
  Value run_script();

  // For the compiler.
  [[nodiscard]] Machine& machine() { return runtime_.machine(); }
  [[nodiscard]] Runtime& runtime() { return runtime_; }
  [[nodiscard]] const LinkOptions& options() const { return options_; }
  int slot_of(const Global& global);
  int shape_of(const Constructor& constructor);
  // The value itself if it has no fields, and otherwise a function that builds one.
  Value constructor_value(const Constructor& constructor);

 private:
  Value keep_and_link(Value closure);
  void compile_pending();
  void compute_values();

  const CheckedProgram& program_;
  LinkOptions options_;
  Runtime runtime_;
  std::map<const Global*, int> slots_;
  std::map<const Global*, int> uncomputed_;  // The slot of the function that computes each.
  std::map<const Constructor*, int> constructor_slots_;
  std::deque<const Global*> pending_;
};

// The machine carries positions without reading them. Ours hold spans, which cost nothing to look up.
inline Position position_holding(Span span) { return {span.begin, span.end}; }
inline Span span_held_by(Position position) { return {position.line, position.column}; }

}  // namespace warrant::lang::ail
