#include "machine/function.h"

#include <array>

#include <fmt/core.h>

#include "machine/heap.h"

namespace warrant::machine {
namespace {

constexpr std::array kOpTable{
#define WARRANT_ROW(name, a, b, c) OpInfo{#name, Operand::k##a, Operand::k##b, Operand::k##c},
    WARRANT_OPCODES(WARRANT_ROW)
#undef WARRANT_ROW
};

std::string show_operand(Operand kind, int stored, int next_instruction) {
  switch (kind) {
    case Operand::kNone:
      return "";
    case Operand::kRegister:
      return fmt::format(" r{}", stored / 2);
    case Operand::kConstant:
      return fmt::format(" k{}", stored);
    case Operand::kGlobal:
      return fmt::format(" g{}", stored);
    case Operand::kTarget:
      return fmt::format(" ->{}", next_instruction + stored);
    default:
      return fmt::format(" {}", stored);
  }
}

}  // namespace

const OpInfo& info(Op op) { return kOpTable[static_cast<std::size_t>(op)]; }

void Function::trace(Tracer& tracer) const {
  for (const Value constant : constants) tracer.mark(constant);
  if (overload != nullptr) tracer.mark(overload->box);
}

std::string disassemble(const Function& function) {
  std::string text;
  int number = 0;
  for (const Instruction& instruction : function.code) {
    const OpInfo& op = info(instruction.op());
    const int b = op.b == Operand::kNumber ? instruction.signed_b() : instruction.b;
    text += fmt::format("{} {}{}{}{}\n", number, op.name, show_operand(op.a, instruction.a, 0),
                        show_operand(op.b, b, 0), show_operand(op.c, instruction.c(), number + 1));
    ++number;
  }
  return text;
}

}  // namespace warrant::machine
