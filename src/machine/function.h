// Compiled code. Only FunctionBuilder makes it, so every Function has been validated.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "machine/fault.h"
#include "machine/opcodes.h"
#include "machine/value.h"

namespace warrant::machine {

// Catches what instructions in [begin, end) throw.
struct Handler {
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t target;
  std::uint32_t destination;  // the register that receives the exception
};

// Owned by the heap, and alive as long as a closure or a constant names it.
class Function final : public HostObject {
 public:
  static constexpr std::uint32_t kVariadic = UINT32_MAX;

  void trace(Tracer& tracer) const override;

  std::vector<Instruction> code;
  std::uint32_t arity = 0;  // `parameters`, or kVariadic
  std::uint32_t registers = 0;
  std::vector<Value> constants;
  std::uint32_t parameters = 0;  // not counting the rest parameter
  std::uint32_t captures = 0;
  // Tried when the number of arguments does not fit. It shares this function's captures.
  const Function* overload = nullptr;
  std::vector<Handler> handlers;    // inner before outer
  std::vector<Position> positions;  // one for each instruction
  std::string name;
  std::string source;
  Value box;  // this function as a value
};

}  // namespace warrant::machine
