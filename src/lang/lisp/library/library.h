// The index of the standard library: tables of builtins, and the definitions under lib/lisp.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <boost/unordered/unordered_flat_map.hpp>

#include "lang/lisp/runtime.h"
#include "machine/builtin.h"

namespace warrant::lang::lisp {

struct LibraryEntry {
  const machine::Builtin* builtin = nullptr;
  std::string_view source;  // of a definition in Lisp
  bool is_macro = false;
  bool is_private = false;
};

struct LibraryModule {
  std::string_view name;
  boost::unordered_flat_map<std::string_view, LibraryEntry> entries;

  [[nodiscard]] const LibraryEntry* find(std::string_view entry) const {
    const auto found = entries.find(entry);
    return found == entries.end() ? nullptr : &found->second;
  }
};

// Every namespace sees these without a require.
inline constexpr std::array<std::string_view, 3> kReferredModules{kCore, "clojure.repl", "clojure.test"};

std::span<const LibraryModule> library_modules();
// Also by another name: java.lang.Math for Math, clojure.data.json for json.
const LibraryModule* find_library_module(std::string_view name);
// What an alias such as `str` stands for by custom; empty if nothing.
std::string_view customary_alias(std::string_view alias);
const machine::Builtin& core_builtin(std::string_view name);
// For a name that Clojure on the JVM has and this Lisp lacks on purpose.
std::optional<std::string> why_unsupported(Runtime& rt, Value symbol);
bool is_class_name(std::string_view name);
// Whether a call with that many arguments could work.
bool accepts(Value function, std::size_t count);

// A row of a table. The name may be qualified, and the number of arguments follows from the argument
// lists. A row without documentation is private to the library.
template <typename Body>
constexpr machine::Builtin native(std::string_view name, std::string_view arglists, std::string_view doc,
                                  Body /*body*/) {
  const std::size_t slash = name.size() > 1 ? name.find('/') : std::string_view::npos;
  machine::Builtin row{
      slash == std::string_view::npos ? kCore : name.substr(0, slash),
      name.substr(slash + 1),
      arglists,
      {},
      doc,
      machine::kAnyCount,
      0,
      [](machine::Machine& machine, Args args) -> Value { return Body{}(Runtime::of(machine), args); }};
  std::uint32_t count = 0;
  bool variadic = false;
  for (std::size_t i = 0; i < arglists.size(); ++i) {
    if (arglists[i] == '[') count = 0;
    variadic = arglists[i] == '&' || (variadic && arglists[i] != '[');
    if (i > 0 && !variadic && arglists[i] >= 'a' && (arglists[i - 1] == ' ' || arglists[i - 1] == '[')) ++count;
    if (arglists[i] != ']') continue;
    row.least_args = std::min(row.least_args, count);
    row.most_args = variadic ? machine::kAnyCount : std::max(row.most_args, count);
  }
  return row;
}

// A builtin that only the compiler calls.
template <typename Body>
constexpr machine::Builtin internal(Body body) {
  return native("internal", "[& args]", "", body);
}

constexpr Value truth(bool value) { return Value::boolean(value); }

using BuiltinTable = std::span<const machine::Builtin>;
BuiltinTable ail_builtins();
BuiltinTable binding_macros();
BuiltinTable collection_builtins();
BuiltinTable sequence_builtins();
BuiltinTable number_builtins();
BuiltinTable math_builtins();
BuiltinTable string_builtins();
BuiltinTable regex_builtins();
BuiltinTable text_builtins();
BuiltinTable object_builtins();
BuiltinTable state_builtins();
BuiltinTable namespace_builtins();

std::string format_as_java(Runtime& rt, std::string_view pattern, Values arguments);

}  // namespace warrant::lang::lisp
