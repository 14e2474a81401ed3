#include "lang/ail/program/load.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "base/unicode.h"
#include "lang/ail/library/library.h"
#include "lang/ail/limits.h"
#include "lang/ail/program/derive.h"
#include "lang/ail/program/imports.h"
#include "lang/ail/syntax/parse.h"
#include "lang/ail/types/checker.h"

namespace warrant::lang::ail {
namespace {

constexpr auto kPrimitiveNames = std::to_array<std::pair<std::string_view, Primitive>>({
    {"int", Primitive::kInt},
    {"Int", Primitive::kInt},
    {"float", Primitive::kFloat},
    {"Float", Primitive::kFloat},
    {"bool", Primitive::kBool},
    {"Bool", Primitive::kBool},
    {"string", Primitive::kString},
    {"String", Primitive::kString},
    {"bytes", Primitive::kBytes},
    {"Bytes", Primitive::kBytes},
    {"List", Primitive::kList},
    {"list", Primitive::kList},
    {"Array", Primitive::kArray},
    {"Map", Primitive::kMap},
});

// The containers are built in, but can also be imported from their modules.
constexpr auto kContainerModules = std::to_array<std::pair<std::string_view, Primitive>>(
    {{"std/list", Primitive::kList}, {"std/array", Primitive::kArray}, {"std/map", Primitive::kMap}});

// The original AILANG has these besides ours.
constexpr std::string_view kAbsentModules =
    "std/audio std/cognition std/deflate std/dom std/embedding std/extension std/game std/html std/jsonschema std/jwt "
    "std/package std/secret std/sem std/sharedindex std/sharedmem std/simhash std/smoke std/tar std/trace_test";

std::string normal_path(const std::string& path) { return std::filesystem::path(path).lexically_normal().string(); }

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

std::string without_extension(const std::string& path) {
  return normal_path(std::filesystem::path(path).replace_extension().string());
}

class ProgramLoader {
 public:
  ProgramLoader(CheckedProgram& program, Loader loader, const LoadOptions& options)
      : program_(program), loader_(std::move(loader)), options_(options) {}

  Status load_main(const std::string& path) {
    main_folder_ = folder_of(normal_path(path));
    add_file(path, WARRANT_TRY(read(path)));
    return {};
  }

  const Module* standard(std::string_view name) {
    if (const auto known = standard_.find(name); known != standard_.end()) return known->second;
    std::optional<std::string> source = standard_source(name);
    if (!source) return nullptr;
    const std::string key(name);
    auto module = std::make_unique<Module>(key, SourceFile(key + ".ail", *std::move(source)), true);
    for (const auto& [owner, container] : kContainerModules) {
      const DataType& type = program_.solver.primitive_type(container);
      if (owner == name) module->exports.types[type.name] = &type;
    }
    return standard_[key] = add(std::move(module));
  }

 private:
  Result<std::string> read(const std::string& path) {
    std::string bytes = WARRANT_TRY(loader_(path));
    const auto naming_the_file = [&](const Error& error) {
      return fail_with(error.code, "{}: {}", path, error.message);
    };
    if (const Status small = kSourceSize.check(bytes.size()); !small) return naming_the_file(small.error());
    Result<std::string> text = decode_text(std::move(bytes));
    if (!text) return naming_the_file(text.error());
    return text;
  }

  const Module* add_file(const std::string& path, std::string text) {
    // The name tells types apart at run time, so a file must never take that of a standard module.
    const std::string name = without_extension(path);
    auto module = std::make_unique<Module>(name.starts_with("std/") ? "./" + name : name,
                                           SourceFile(path, std::move(text)), false);
    files_[normal_path(path)] = module.get();
    return add(std::move(module));
  }

  const Module* add(std::unique_ptr<Module> module) {
    std::vector<Diagnostic> found;
    Problems problems(module->source, found);
    parse_module(module->source.text(), module->tree, problems);
    module->incomplete = problems.report_count() > 0;
    if (!module->standard) check_module_name(*module, problems);
    derive_json(module->tree, problems);
    try {
      const Scope implicit = resolve_imports(*module, problems);
      Checker(*module, implicit, program_.solver, problems).check_module();
    } catch (const Abandoned&) {
      module->incomplete = true;
    }
    module->checked = true;
    std::ranges::sort(found, {},
                      [](const Diagnostic& each) { return std::tie(each.span.begin, each.code, each.message); });
    program_.diagnostics.insert(program_.diagnostics.end(), found.begin(), found.end());
    return program_.modules.emplace_back(std::move(module)).get();
  }

  // The main file's name also tells where the tree of modules starts.
  void check_module_name(const Module& module, Problems& problems) {
    if (!module.tree.module) return;
    const std::string& declared = module.tree.module->text;
    const std::string actual = without_extension(module.source.name());
    if (actual == declared || actual.ends_with("/" + declared)) {
      if (files_.size() == 1) root_ = actual.substr(0, actual.size() - declared.size());
      return;
    }
    const bool is_elsewhere = actual.starts_with('/') || actual.starts_with("../");
    const auto report = options_.relax_modules || is_elsewhere ? &Problems::warning : &Problems::error;
    (problems.*report)("MOD010", module.tree.module->span,
                       fmt::format("the module is called `{}`, but its file is {}", declared, module.source.name()),
                       fmt::format("write `module {}`, or move the file to {}.ail",
                                   is_elsewhere ? actual.substr(actual.rfind('/') + 1) : actual, declared));
  }

  // Fills the module's scope, and gives what is in scope besides unless the module means something else by it.
  Scope resolve_imports(Module& module, Problems& problems) {
    Scope implicit;
    std::vector<const Module*> imported;
    for (const Import& import : module.tree.imports) {
      const Module* other = find_module(import.path, module, problems);
      module.incomplete = module.incomplete || other == nullptr || other->incomplete;
      if (other == nullptr) continue;
      import_names(module, import, *other, implicit, problems);
      imported.push_back(other);
    }
    add_prelude(module, implicit);
    for (const Module* other : imported) add_types(implicit, *other);
    return implicit;
  }

  void add_prelude(const Module& module, Scope& implicit) {
    for (const auto& [name, primitive] : kPrimitiveNames)
      implicit.types.emplace(name, &program_.solver.primitive_type(primitive));
    if (module.name == "std/prelude") return;
    const NameTable<Global>& always = standard("std/prelude")->exports.values;
    implicit.values.insert(always.begin(), always.end());
    if (module.standard) return;
    add_types(implicit, *standard("std/option"));
    add_types(implicit, *standard("std/result"));
    const NameTable<Global>& io = standard("std/io")->exports.values;
    implicit.values.insert(*io.find("println"));
    if (!module.tree.module) implicit.values.insert(*io.find("print"));
    if (std::ranges::none_of(module.tree.mentions, is_primitive_name)) return;
    for (const Global& global : standard(kLegacyModule)->globals) implicit.values.emplace(global.name(), &global);
  }

  const Module* find_module(const Name& path, const Module& importer, Problems& problems) {
    const std::string name =
        path.text.starts_with("stdlib/std/") ? path.text.substr(path.text.find('/') + 1) : path.text;
    if (name.starts_with("pkg/")) {
      problems.error("UNS002", path.span, "package imports (pkg/...) are not supported",
                     "copy the module into this folder, and import it by its path");
      return nullptr;
    }
    if (!name.starts_with("std/")) return find_file(path, importer, problems);
    if (const Module* module = standard(name)) return module;
    if (std::ranges::count(split_words(kAbsentModules), name) > 0) {
      problems.error("UNS003", path.span,
                     fmt::format("`{}` is a standard module of AILANG that is not supported", name),
                     "do without it; the modules here are " + join_in_words(standard_module_names()));
      return nullptr;
    }
    const std::vector<std::string> near = near_names(name, standard_module_names(), 1);
    problems.error("LDR001", path.span, fmt::format("there is no standard module `{}` here", name),
                   near.empty() ? "the modules are " + join_in_words(standard_module_names())
                                : fmt::format("did you mean `{}`?", near[0]));
    return nullptr;
  }

  const Module* find_file(const Name& path, const Module& importer, Problems& problems) {
    std::vector<std::string> folders = {root_, main_folder_};
    if (path.text.starts_with('.')) folders = {folder_of(importer.source.name())};
    std::string why;
    for (const std::string& folder : folders) {
      const std::string file = normal_path(folder + path.text + ".ail");
      if (const auto known = files_.find(file); known != files_.end()) {
        if (known->second->checked) return known->second;
        problems.error("LDR002", path.span, fmt::format("`{}` imports this module in turn", path.text),
                       "move what both need into a third module");
        return nullptr;
      }
      if (files_.size() >= kModuleCount.value) problems.abandon(kModuleCount, path.span);
      Result<std::string> text = read(file);
      if (text) return add_file(file, *std::move(text));
      if (why.empty()) why = text.error().message;
    }
    problems.error("LDR001", path.span, fmt::format("the module `{}` cannot be read: {}", path.text, why),
                   "name a module by the path of its file, without .ail");
    return nullptr;
  }

  CheckedProgram& program_;
  Loader loader_;
  LoadOptions options_;
  std::string root_;  // These two are empty or end in a slash.
  std::string main_folder_;
  NameTable<Module> standard_;
  NameTable<Module> files_;
};

}  // namespace

Result<std::shared_ptr<CheckedProgram>> load_program(const std::string& path, const Loader& loader,
                                                     const LoadOptions& options) {
  auto program = std::make_shared<CheckedProgram>();
  WARRANT_TRY(ProgramLoader(*program, loader, options).load_main(path));
  return program;
}

std::shared_ptr<CheckedProgram> load_standard_library() {
  auto program = std::make_shared<CheckedProgram>();
  ProgramLoader loader(*program, {}, {});
  for (const std::string& name : standard_module_names()) loader.standard(name);
  loader.standard(kLegacyModule);
  if (has_errors(program->diagnostics)) panic(render(program->diagnostics));
  return program;
}

}  // namespace warrant::lang::ail
