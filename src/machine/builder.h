// The one way from a front end to the machine: emit instructions, get a validated Function.
//
//   FunctionBuilder twice(machine, "twice", "example.ail", 1);  // the parameter is register 0
//   twice.emit(Op::kAddInt, 0, 0, 0);
//   twice.emit(Op::kReturn, 0);
//   Value closure = machine.heap().closure(**twice.finish());
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/result.h"
#include "machine/fault.h"
#include "machine/function.h"
#include "machine/heap.h"
#include "machine/opcodes.h"
#include "machine/value.h"

namespace warrant::machine {

class Machine;

enum class Label : std::uint32_t {};

class FunctionBuilder {
 public:
  // Parameters arrive in registers 0, 1...; a variadic function's rest parameter comes after them.
  // The builder works out how many registers the function needs.
  FunctionBuilder(Machine& machine, std::string name, std::string source, int parameters, bool variadic = false);

  // Where the instructions that follow came from.
  void at(Position position) { position_ = position; }

  // Takes operands as opcodes.h lists them, with 0 for one that is unused.
  void emit(Op op, int a = 0, int b = 0, int c = 0);
  // Picks the shortest way to put a value in a register.
  void load(int destination, Value value);
  void call_builtin(int base, int count, const Builtin& builtin);
  // Captures `function.captures` registers, from `first_capture` on.
  void closure(int destination, const Function& function, int first_capture);
  [[nodiscard]] int constant(Value value);

  [[nodiscard]] Label label();
  void bind(Label label);
  void jump(Label target);
  // A conditional jump, which must go forwards.
  void branch(Op op, int a, int b, Label target);
  // Register inner handlers first.
  void handler(Label begin, Label end, Label target, int destination);

  // The next function to try for another number of arguments. It must capture no more than this.
  void overload(const Function& next) { function_->overload = &next; }

  // Fails when the function is too large or malformed. The result lives until the next collection,
  // so put it in a closure or another function before running anything.
  [[nodiscard]] Result<const Function*> finish(int captures = 0);

 private:
  struct Pending {
    Op op;
    int a, b, c;
  };

  Machine& machine_;
  Function* function_;
  Root root_;
  Position position_;
  std::vector<Pending> pending_;
  std::vector<int> labels_;  // instruction numbers; -1 until bound
  std::map<std::pair<Kind, std::uint64_t>, int> constant_numbers_;
};

}  // namespace warrant::machine
