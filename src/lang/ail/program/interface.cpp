#include "lang/ail/program/interface.h"

#include <string>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "machine/builtin.h"

namespace warrant::lang::ail {
namespace {

std::string declared_name(const Module& module) { return module.tree.module ? module.tree.module->text : module.name; }

// The type, with the names of the parameters in it.
std::string signature_of(const Global& function) {
  TypePrinter print;
  std::vector<std::string> parameters;
  for (std::size_t i = 0; i < function.arity(); ++i) {
    const Pattern& pattern = *function.definition->function->parameters[i].pattern;
    parameters.push_back((pattern.kind == Pattern::Kind::kBind ? pattern.name.text + ": " : "") +
                         print(function.type->parts[i]));
  }
  const std::string effects = describe_effects(function.effects->all());
  return fmt::format("func {}({}) -> {}{}", function.name(), join(parameters, ", "), print(function.type->parts.back()),
                     effects.empty() ? "" : " ! {" + effects + "}");
}

Symbol symbol_of_type(const Module& module, const TypeDeclaration& declaration) {
  std::vector<std::string_view> words;
  for (const std::string_view line : split_lines(module.source.text(declaration.span))) {
    for (const std::string_view word : split_words(line.substr(0, line.find("--")))) words.push_back(word);
  }
  const std::string text = replace_all(join(std::span(words).subspan(1), " "), "= | ", "= ");
  return {.name = declaration.name.text,
          .module = declared_name(module),
          .kind = "type",
          .type = text,
          .signature = text,
          .effect = "Pure",
          .doc = declaration.doc};
}

}  // namespace

Symbol symbol_of(const Global& global) {
  std::string effect = join(capability_names(global.effects->all()), ",");
  if (global.builtin != nullptr) effect = global.builtin->effect;
  const std::string type = TypePrinter()(global.type);
  return {.name = global.name(),
          .module = declared_name(*global.module),
          .kind = global.is_function() ? "func" : "let",
          .type = type,
          .signature = global.is_function() ? signature_of(global) : fmt::format("let {}: {}", global.name(), type),
          .effect = effect.empty() ? "Pure" : effect,
          .doc = global.definition->doc,
          .arity = global.is_function() ? static_cast<int>(global.arity()) : 0};
}

Interface interface_of(const Module& module) {
  Interface interface{declared_name(module), module.tree.doc, {}};
  for (const TypeDeclaration& declaration : module.tree.types) {
    if (declaration.exported) interface.symbols.push_back(symbol_of_type(module, declaration));
  }
  for (const Global& global : module.globals) {
    if (global.definition->exported) interface.symbols.push_back(symbol_of(global));
  }
  return interface;
}

JsonObject Symbol::json() const {
  return {{"name", name},           {"module", module}, {"kind", kind}, {"type", type},
          {"signature", signature}, {"effect", effect}, {"doc", doc}};
}

JsonObject Interface::json() const {
  JsonArray all;
  for (const Symbol& symbol : symbols) all.emplace_back(symbol.json());
  return {{"module", module}, {"doc", doc}, {"symbols", std::move(all)}};
}

std::string Interface::text(bool compact) const {
  const auto comment = [compact](const std::string& words) {
    return compact || words.empty() ? "" : "-- " + words + "\n";
  };
  std::string out = comment(doc) + "module " + module + "\n";
  for (const Symbol& symbol : symbols) out += (compact ? "" : "\n") + comment(symbol.doc) + symbol.signature + "\n";
  return out;
}

}  // namespace warrant::lang::ail
