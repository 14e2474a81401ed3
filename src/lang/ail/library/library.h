// The standard library. A module is a file in lib/ail together with its rows of the one table of builtins, and those
// rows are what the checker, the documentation and the search tools read.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/builtin.h"

namespace warrant::lang::ail {

// "std/array", "std/bytes"... The modules under std/internal serve generated code and are left out.
std::vector<std::string> standard_module_names();
// The module's file, followed by a declaration for each of its builtins.
std::optional<std::string> standard_source(std::string_view module);
const machine::Builtin* find_builtin(std::string_view module, std::string_view name);
// The standard modules that export a function, type or constructor of this name.
std::vector<std::string> modules_exporting(std::string_view name);

inline constexpr std::string_view kLegacyModule = "std/internal/legacy";
// Whether that module defines the name. It looks at the text, so that a program which names none does not pay for
// checking them.
bool is_primitive_name(std::string_view name);

// The parts of the table.
std::span<const machine::Builtin> core_builtins();
std::span<const machine::Builtin> collection_builtins();
std::span<const machine::Builtin> string_builtins();
std::span<const machine::Builtin> math_builtins();
std::span<const machine::Builtin> data_builtins();
std::span<const machine::Builtin> effect_builtins();
std::span<const machine::Builtin> archive_builtins();
std::span<const machine::Builtin> xml_builtins();
std::span<const machine::Builtin> yaml_builtins();
// These load the library that their part needs. A failure is reported when one of its builtins is called.
void preload_libzip();
void preload_libyaml();

// A row of the table. `signature` is written as after a function's name. A name that starts with `_` is not exported.
constexpr machine::Builtin builtin(std::string_view module, std::string_view name, std::string_view signature,
                                   std::string_view doc, machine::NativeFunction function,
                                   std::string_view effect = {}) {
  std::uint32_t count = 1;
  int depth = 0;
  for (const char c : signature) {
    depth += static_cast<int>(c == '(' || c == '[' || c == '{') - static_cast<int>(c == ')' || c == ']' || c == '}');
    if (depth == 0) break;
    count += depth == 1 && c == ',' ? 1 : 0;
  }
  return {module, name, signature, effect, doc, count, count, function};
}

}  // namespace warrant::lang::ail
