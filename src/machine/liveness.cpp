#include "machine/liveness.h"

#include <algorithm>

#include "machine/machine.h"

namespace warrant::machine {
namespace {

RegisterSet run_of(std::size_t first, std::size_t count) {
  RegisterSet set = 0;
  for (std::size_t each = first; each < std::min<std::size_t>(first + count, kTrackedRegisters); ++each)
    set |= RegisterSet{1} << each;
  return set;
}

// Whether `a` is only a destination. Of the instructions before kJump, few read it.
bool overwrites_a(Op op) {
  if (op < Op::kJump) return op != Op::kSetCapture && op != Op::kSetGlobal;
  return (op >= Op::kCons && op <= Op::kFieldNamed) || op == Op::kCallGlobal || op == Op::kCallBuiltin;
}

// How many registers the instruction reads from `b` on.
std::size_t run_from_b(const Machine& machine, const Function& function, Instruction instruction) {
  const auto c = static_cast<std::size_t>(instruction.c());
  switch (instruction.op()) {
    case Op::kClosure:
      return function.constants[c].host<Function>().captures;
    case Op::kConcat:
      return c;
    case Op::kRecord:
      return machine.shape(instruction.c()).size;
    default:
      return 1;
  }
}

RegisterSet read_by(const Machine& machine, const Function& function, Instruction instruction) {
  const OpInfo& operands = info(instruction.op());
  RegisterSet read = 0;
  if (operands.a == Operand::kRegister && !overwrites_a(instruction.op())) read |= run_of(instruction.a / 2, 1);
  if (operands.b == Operand::kCount) read |= run_of((instruction.a / 2) + 1, instruction.b);
  if (operands.b == Operand::kRegister) read |= run_of(instruction.b / 2, run_from_b(machine, function, instruction));
  if (operands.c == Operand::kRegister) read |= run_of(static_cast<std::size_t>(instruction.c()) / 2, 1);
  return read;
}

RegisterSet live_before(const Machine& machine, const Function& function, const std::vector<RegisterSet>& live,
                        std::size_t at) {
  const Instruction instruction = function.code[at];
  RegisterSet after = ends_a_path(instruction.op()) ? 0 : live[at + 1];
  if (info(instruction.op()).c == Operand::kTarget) after |= live[at + 1 + static_cast<std::size_t>(instruction.c())];
  if (overwrites_a(instruction.op())) after &= ~run_of(instruction.a / 2, 1);
  for (const Handler& handler : function.handlers) {
    if (at >= handler.begin && at < handler.end) after |= live[handler.target] & ~run_of(handler.destination, 1);
  }
  return after | read_by(machine, function, instruction);
}

}  // namespace

bool ends_a_path(Op op) {
  return op == Op::kJump || op == Op::kLoop || op == Op::kReturn || op == Op::kThrow || op == Op::kTailCall ||
         op == Op::kTailCallGlobal;
}

std::vector<RegisterSet> live_registers(const Machine& machine, const Function& function) {
  std::vector<RegisterSet> live(function.code.size());
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t at = live.size(); at-- > 0;) {
      const RegisterSet before = live_before(machine, function, live, at);
      grew = grew || before != live[at];
      live[at] = before;
    }
  }
  return live;
}

}  // namespace warrant::machine
