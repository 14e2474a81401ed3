#include "machine/function.h"

#include <array>

#include "machine/heap.h"

namespace warrant::machine {
namespace {

constexpr std::array kOpTable{
#define WARRANT_ROW(name, a, b, c) OpInfo{#name, Operand::k##a, Operand::k##b, Operand::k##c},
    WARRANT_OPCODES(WARRANT_ROW)
#undef WARRANT_ROW
};

}  // namespace

const OpInfo& info(Op op) { return kOpTable[static_cast<std::size_t>(op)]; }

void Function::trace(Tracer& tracer) const {
  for (const Value constant : constants) tracer.mark(constant);
  if (overload != nullptr) tracer.mark(overload->box);
}

}  // namespace warrant::machine
