// Functions written in C++. A language declares its builtins as constant tables, and those same
// rows feed its type checker, its documentation and its search tools.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "machine/value.h"

namespace warrant::machine {

class Machine;

// A builtin may overwrite its arguments, for instance to let go of a long sequence.
using Args = std::span<Value>;
using NativeFunction = Value (*)(Machine&, Args);

inline constexpr std::uint32_t kAnyCount = UINT32_MAX;

struct Builtin {
  std::string_view module;
  std::string_view name;
  std::string_view type;    // the signature, in the language's own notation
  std::string_view effect;  // empty when pure
  std::string_view doc;
  std::uint32_t least_args;
  std::uint32_t most_args;
  NativeFunction function;

  [[nodiscard]] constexpr bool accepts(std::size_t count) const { return count >= least_args && count <= most_args; }
};

}  // namespace warrant::machine
