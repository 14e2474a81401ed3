// Which registers a function may still read. The collector clears the others, so that a variable
// which names the head of a long sequence does not keep all of it alive while it is walked.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/opcodes.h"

namespace warrant::machine {

class Function;
class Machine;

// A bit for each of the first registers. Later ones always count as live.
using RegisterSet = std::uint64_t;
inline constexpr std::uint32_t kTrackedRegisters = 64;

// Whether control never passes to the next instruction.
bool ends_a_path(Op op);

// For each instruction, the registers that it or a later one may read before writing them.
std::vector<RegisterSet> live_registers(const Machine& machine, const Function& function);

}  // namespace warrant::machine
