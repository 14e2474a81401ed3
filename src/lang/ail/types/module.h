// A program as the checker leaves it: modules, what their names stand for, and the types of it all.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "lang/ail/syntax/ast.h"
#include "lang/ail/types/solver.h"
#include "lang/ail/types/type.h"

namespace warrant::machine {
struct Builtin;
}

namespace warrant::lang::ail {

// A checked definition.
struct Global {
  const Module* module = nullptr;
  Definition* definition = nullptr;
  const machine::Builtin* builtin = nullptr;
  Type* type = nullptr;
  EffectRow* effects = nullptr;  // Of calling a function, or of computing a value.
  bool recursive = false;

  [[nodiscard]] const std::string& name() const { return definition->name.text; }
  [[nodiscard]] bool is_function() const { return definition->function != nullptr; }
  [[nodiscard]] bool is_bare_expression() const { return !is_function() && definition->statement.pattern == nullptr; }
  [[nodiscard]] bool is_pure() const { return capability_names(effects->all()).empty(); }
  [[nodiscard]] bool has_contract() const {
    return !definition->preconditions.empty() || !definition->postconditions.empty();
  }
  // Of a function; 0 for one that is called as f().
  [[nodiscard]] std::size_t arity() const {
    return type->parts.size() == 2 && resolve(type->parts[0])->is_unit() ? 0 : type->parts.size() - 1;
  }
  // Whether this is `symbol` of the standard module `path`.
  [[nodiscard]] bool is_standard(std::string_view path, std::string_view symbol) const;
};

template <typename T>
using NameTable = std::map<std::string, const T*, std::less<>>;

struct Scope {
  NameTable<Global> values;
  NameTable<Constructor> constructors;
  NameTable<DataType> types;
};

struct Module {
  Module(std::string module_name, SourceFile text, bool is_standard)
      : name(std::move(module_name)), source(std::move(text)), standard(is_standard) {}

  std::string name;
  SourceFile source;
  bool standard;
  bool checked = false;
  bool incomplete = false;  // A declaration or import was lost to an error, so unknown names prove nothing.
  SyntaxTree tree;
  std::deque<DataType> data_types;
  std::deque<Global> globals;
  std::vector<const Global*> order;  // Each after those it uses, and otherwise as written.
  Scope scope;
  Scope exports;
  NameTable<Module> aliases;
};

inline bool Global::is_standard(std::string_view path, std::string_view symbol) const {
  return module->standard && module->name == path && name() == symbol;
}

struct CheckedProgram {
  Solver solver;
  std::vector<std::unique_ptr<Module>> modules;  // Each after those it imports.
  std::vector<Diagnostic> diagnostics;

  [[nodiscard]] const Module& main() const { return *modules.back(); }
  // A function or value that the main module itself defines.
  [[nodiscard]] const Global* find(std::string_view name) const {
    const auto found = main().scope.values.find(name);
    return found != main().scope.values.end() && found->second->module == &main() ? found->second : nullptr;
  }
};

}  // namespace warrant::lang::ail
