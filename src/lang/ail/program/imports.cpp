#include "lang/ail/program/imports.h"

#include <algorithm>
#include <string>
#include <type_traits>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "lang/ail/library/library.h"

namespace warrant::lang::ail {
namespace {

// Whether `other` has such a name in this table.
template <typename T>
bool import_from(NameTable<T> Scope::* table, Module& module, const Import::Item& item, const Module& other,
                 Problems& problems) {
  const auto found = (other.exports.*table).find(item.name.text);
  if (found == (other.exports.*table).end()) return false;
  const auto [entry, added] = (module.scope.*table).try_emplace(item.local_name, found->second);
  if (!added && (std::is_same_v<T, Global> || entry->second != found->second)) {
    problems.error("IMP011", item.name.span, fmt::format("`{}` is imported twice", item.local_name),
                   fmt::format("remove one, or rename it: ({0} as {0}2)", item.name.text));
  }
  return true;
}

std::string advice_for_missing_export(const std::string& name, const Module& other) {
  if (std::ranges::any_of(other.globals, [&](const Global& global) { return global.name() == name; }) &&
      !other.standard) {
    return fmt::format("write `export` before its definition in {}", other.source.name());
  }
  if (const std::vector<std::string> modules = modules_exporting(name); !modules.empty()) {
    return "import it from " + join_in_words(modules, "or");
  }
  std::vector<std::string> exported;
  for (const auto& entry : other.exports.values) exported.push_back(entry.first);
  for (const auto& entry : other.exports.types) exported.push_back(entry.first);
  if (const auto near = near_names(name, exported, 1); !near.empty()) return fmt::format("did you mean `{}`?", near[0]);
  return exported.empty() ? "that module exports nothing" : "it exports " + join_in_words(exported);
}

}  // namespace

void import_names(Module& module, const Import& import, const Module& other, Scope& implicit, Problems& problems) {
  if (!import.alias.empty() && module.aliases.try_emplace(import.alias, &other).first->second != &other) {
    problems.error("IMP011", import.path.span, fmt::format("`{}` names two modules", import.alias),
                   "choose another alias");
  }
  if (!import.items) {
    if (import.alias.empty()) implicit.values.insert(other.exports.values.begin(), other.exports.values.end());
    return;
  }
  for (const Import::Item& item : *import.items) {
    // Older programs import primitives, which are in scope anyway.
    const bool is_primitive = item.name.text.starts_with('_') && is_primitive_name(item.name.text);
    if (other.standard && is_primitive && item.local_name == item.name.text) continue;
    const bool is_value = import_from(&Scope::values, module, item, other, problems);
    const bool is_constructor = import_from(&Scope::constructors, module, item, other, problems);
    if (import_from(&Scope::types, module, item, other, problems)) {
      for (const Constructor& constructor : other.exports.types.find(item.name.text)->second->constructors) {
        implicit.constructors.emplace(constructor.name, &constructor);
      }
    } else if (!is_value && !is_constructor && !other.incomplete && !problems.full()) {
      problems.error("IMP010", item.name.span, fmt::format("{} does not export `{}`", import.path.text, item.name.text),
                     advice_for_missing_export(item.name.text, other));
      module.incomplete = true;
    }
  }
}

void add_types(Scope& scope, const Module& other) {
  scope.types.insert(other.exports.types.begin(), other.exports.types.end());
  scope.constructors.insert(other.exports.constructors.begin(), other.exports.constructors.end());
}

}  // namespace warrant::lang::ail
