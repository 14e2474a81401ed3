#include "lang/ail/library/library.h"

#include <array>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/embedded.h"
#include "base/text.h"
#include "lang/ail/ail.h"
#include "lang/ail/syntax/parse.h"

namespace warrant::lang::ail {
namespace {

constexpr std::string_view kLibraryFolder = "lib/ail/";
constexpr std::string_view kSourceExtension = ".ail";

std::array<std::span<const machine::Builtin>, 9> builtin_tables() {
  return {core_builtins(),   collection_builtins(), string_builtins(), math_builtins(), data_builtins(),
          effect_builtins(), archive_builtins(),    xml_builtins(),    yaml_builtins()};
}

std::multimap<std::string, std::string, std::less<>> index_exports() {
  std::multimap<std::string, std::string, std::less<>> index;
  for (const std::string& module : standard_module_names()) {
    const SourceFile source(module, standard_source(module).value_or(""));
    std::vector<Diagnostic> diagnostics;
    Problems problems(source, diagnostics);
    SyntaxTree tree;
    parse_module(source.text(), tree, problems);
    for (const Definition& definition : tree.definitions) {
      if (definition.exported) index.emplace(definition.name.text, module);
    }
    for (const TypeDeclaration& type : tree.types) {
      index.emplace(type.name.text, module);
      for (const ConstructorSyntax& constructor : type.constructors) {
        if (constructor.name.text != type.name.text) index.emplace(constructor.name.text, module);
      }
    }
  }
  return index;
}

}  // namespace

std::vector<std::string> standard_module_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files_under(kLibraryFolder)) {
    std::string_view name = file.path.substr(kLibraryFolder.size());
    name.remove_suffix(kSourceExtension.size());
    if (!name.starts_with("std/internal/")) names.emplace_back(name);
  }
  return names;
}

std::optional<std::string> standard_source(std::string_view module) {
  const std::optional<std::string_view> file =
      find_embedded(fmt::format("{}{}{}", kLibraryFolder, module, kSourceExtension));
  if (!file) return std::nullopt;
  std::string source(*file);
  for (const auto& table : builtin_tables()) {
    for (const machine::Builtin& row : table) {
      if (row.module != module) continue;
      source += fmt::format("\n-- {}\n{}func {}{} ! {{{}}} = ()\n", row.doc, row.name.starts_with('_') ? "" : "export ",
                            row.name, row.type, row.effect);
    }
  }
  return source;
}

const machine::Builtin* find_builtin(std::string_view module, std::string_view name) {
  for (const auto& table : builtin_tables()) {
    for (const machine::Builtin& row : table) {
      if (row.name == name && row.module == module) return &row;
    }
  }
  return nullptr;
}

bool is_primitive_name(std::string_view name) {
  static const auto kNames = [] {
    constexpr std::string_view kKeyword = "func ";
    const std::string source = standard_source(kLegacyModule).value_or("");
    std::set<std::string, std::less<>> names;
    for (const std::string_view line : split_lines(source)) {
      if (line.starts_with(kKeyword))
        names.emplace(line.substr(kKeyword.size(), line.find_first_of("([") - kKeyword.size()));
    }
    return names;
  }();
  return kNames.contains(name);
}

void preload_for_running() {
  preload_libzip();
  preload_libyaml();
}

std::vector<std::string> modules_exporting(std::string_view name) {
  static const auto kIndex = index_exports();
  std::vector<std::string> modules;
  for (auto [entry, end] = kIndex.equal_range(name); entry != end; ++entry) modules.push_back(entry->second);
  return modules;
}

}  // namespace warrant::lang::ail
