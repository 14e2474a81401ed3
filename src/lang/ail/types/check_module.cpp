#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "lang/ail/library/library.h"
#include "lang/ail/types/checker.h"
#include "lang/ail/types/ordering.h"

namespace warrant::lang::ail {

namespace {

// Whether a declaration only spells out `known` again, as programs often do with Option and Result.
bool restates(const TypeDeclaration& declaration, const DataType& known) {
  if (known.module == nullptr || !known.module->standard || declaration.parameters.size() != known.parameters.size() ||
      declaration.constructors.size() != known.constructors.size() || known.constructors.empty()) {
    return false;
  }
  const auto is_same_parameter = [&](const TypeSyntax* written, const Type* field) {
    const auto parameter = std::ranges::find(known.parameters, field);
    return parameter != known.parameters.end() && written->kind == TypeSyntax::Kind::kNamed && written->parts.empty() &&
           written->name.text == declaration.parameters[parameter - known.parameters.begin()].text;
  };
  return std::ranges::all_of(known.constructors, [&](const Constructor& constructor) {
    return std::ranges::any_of(declaration.constructors, [&](const ConstructorSyntax& written) {
      return written.name.text == constructor.name &&
             std::ranges::equal(written.fields, constructor.fields, is_same_parameter);
    });
  });
}

}  // namespace

void Checker::check_module() {
  try {
    solver_.begin_group();
    declare_types();
    declare_values();
    for (const std::vector<Global*>& group : dependency_groups(module_)) {
      if (problems_.full()) return;
      check_group(group);
    }
    for (Test& test : module_.tree.tests) check_test(test);
  } catch (const TypesTooLarge& refusal) {
    problems_.abandon(*refusal.limit, current_);
  }
}

template <typename T>
void Checker::declare(NameTable<T> Scope::* table, const Name& name, const T& meaning, bool exported) {
  const auto [entry, added] = (module_.scope.*table).try_emplace(name.text, &meaning);
  if (exported) (module_.exports.*table).try_emplace(name.text, &meaning);
  if (added || entry->second == &meaning) return;
  const Module* owner = nullptr;
  if constexpr (std::is_same_v<T, Constructor>) {
    owner = entry->second->data->module;
  } else {
    owner = entry->second->module;
  }
  if (owner == &module_) {
    problems_.error("MOD007", name.span, fmt::format("`{}` is defined twice", name.text), "rename one of the two");
  } else {
    problems_.error("MOD015", name.span, fmt::format("`{}` is also imported from {}", name.text, owner->name),
                    fmt::format("rename this one, or import the other with `{} as ...`", name.text));
    entry->second = &meaning;
  }
}

void Checker::declare_types() {
  for (const TypeDeclaration& declaration : module_.tree.types) {
    if (const auto known = implicit_.types.find(declaration.name.text);
        known != implicit_.types.end() && restates(declaration, *known->second)) {
      declare(&Scope::types, declaration.name, *known->second, declaration.exported);
      for (const Constructor& constructor : known->second->constructors) {
        declare(&Scope::constructors, {constructor.name, declaration.name.span}, constructor, declaration.exported);
      }
      continue;
    }
    DataType& data = module_.data_types.emplace_back();
    data.name = declaration.name.text;
    data.module = &module_;
    data.declaration = &declaration;
    data.has_equality = std::ranges::any_of(declaration.deriving, [](const Name& name) { return name.text == "Eq"; });
    for (const Name& parameter : declaration.parameters) data.parameters.push_back(solver_.rigid(parameter.text));
    declare(&Scope::types, declaration.name, data, declaration.exported);
  }
  module_.scope.types.insert(implicit_.types.begin(), implicit_.types.end());

  // `type A = B` was parsed as a constructor, but if B is another type it means an alias.
  for (TypeDeclaration& declaration : module_.tree.types) {
    if (declaration.constructors.size() != 1 || !declaration.constructors[0].fields.empty()) continue;
    const Name only = declaration.constructors[0].name;
    if (only.text == declaration.name.text || !module_.scope.types.contains(only.text)) continue;
    TypeSyntax& alias = module_.tree.type_nodes.emplace_back();
    alias.name = only;
    alias.span = only.span;
    declaration.alias = &alias;
    declaration.constructors.clear();
  }
  for (DataType& data : module_.data_types) define_constructors(data);
  for (const DataType& data : module_.data_types) check_deriving(data);
  module_.scope.constructors.insert(implicit_.constructors.begin(), implicit_.constructors.end());
}

void Checker::define_constructors(DataType& data) {
  const TypeDeclaration& declaration = *data.declaration;
  current_ = declaration.name.span;
  Signature signature;
  signature_ = &signature;
  if (declaration.alias != nullptr) {
    // Expanded once here, so that a mistake in it is reported even if it is never used.
    expand_alias(data, data.parameters, {Place::kLocal, &module_, &signature.types}, current_);
  }
  for (Type* parameter : data.parameters) signature.types[parameter->name] = parameter;
  for (const ConstructorSyntax& syntax : declaration.constructors) {
    Constructor& constructor =
        data.constructors.emplace_back(Constructor{syntax.name.text, &data, data.constructors.size()});
    for (const TypeSyntax* field : syntax.fields) {
      constructor.fields.push_back(convert(*field, {Place::kField, &module_, &signature.types, false}));
    }
    declare(&Scope::constructors, syntax.name, constructor, declaration.exported);
  }
  signature_ = nullptr;
}

void Checker::check_deriving(const DataType& data) {
  for (const Name& name : data.declaration->deriving) {
    if (name.text != "Eq" && name.text != "Json" && name.text != "Show") {
      problems_.error("TC_DERIVE_001", name.span, fmt::format("`{}` cannot be derived", name.text),
                      "derive Eq or Json; for an order, write a function and use sortBy");
    }
    if (name.text != "Eq") continue;
    for (const Constructor& constructor : data.constructors) {
      require(solver_.tuple(constructor.fields), kEq, name.span);
    }
  }
  // The parameters need equality only where the type is compared, not wherever it is built.
  for (Type* parameter : data.parameters) parameter->classes = 0;
}

void Checker::declare_values() {
  for (Definition& definition : module_.tree.definitions) {
    Global& global = module_.globals.emplace_back(Global{&module_, &definition});
    if (definition.name.text.empty()) continue;
    if (module_.standard) global.builtin = find_builtin(module_.name, definition.name.text);
    if (definition.exported && definition.name.text.starts_with('_')) {
      problems_.error("MOD006", definition.name.span, "an exported name cannot start with `_`",
                      "remove the underscore, or `export`");
    }
    declare(&Scope::values, definition.name, global, definition.exported);
  }
  module_.scope.values.insert(implicit_.values.begin(), implicit_.values.end());
}

void Checker::check_group(std::span<Global* const> group) {
  solver_.begin_group();
  solver_.enter_binding();
  std::vector<Signature> signatures(group.size());
  for (std::size_t i = 0; i < group.size(); ++i) declare_signature(*group[i], signatures[i]);
  for (std::size_t i = 0; i < group.size(); ++i) {
    signature_ = &signatures[i];
    check_definition(*group[i]);
  }
  signature_ = nullptr;
  spread_constraints();
  solver_.leave_binding();
  for (Global* global : group) {
    solver_.generalize(global->type, true);
    module_.order.push_back(global);
    finished_.insert(global);
    if (!global->is_function()) continue;
    // A parameter that turned out to be a callback is open, like one annotated without a row.
    for (Type* parameter : global->type->parameters()) {
      solver_.walk(parameter, [](Type& part) {
        if (part.effects != nullptr && !part.effects->fixed) part.effects->own |= kCallbackEffects;
      });
    }
  }
  finish_group();
}

void Checker::declare_signature(Global& global, Signature& signature) {
  const Definition& definition = *global.definition;
  signature_ = &signature;
  if (!global.is_function()) {
    current_ = definition.name.text.empty() ? definition.statement.value->span : definition.name.span;
    global.type = annotated(definition.statement.annotation, Place::kResult);
    // Importing a module must not have effects, but a script is a list of actions.
    const bool may_act = global.is_bare_expression() || !module_.tree.module;
    global.effects = may_act ? solver_.open_row() : solver_.fixed_row(0);
    row_owners_[global.effects] = "a top-level `let`";
    if (global.recursive && definition.statement.value->kind != Expr::Kind::kLambda) {
      problems_.error("TC_CYCLE_001", current_, fmt::format("the value of `{}` depends on itself", global.name()),
                      "make it a function");
    }
    return;
  }
  current_ = definition.name.span;
  for (const Name& name : definition.type_parameters) signature.types[name.text] = solver_.rigid(name.text);
  std::vector<Type*> parts;
  parts.reserve(definition.function->parameters.size());
  for (const Parameter& parameter : definition.function->parameters) {
    parts.push_back(annotated(parameter.annotation, Place::kParameter));
  }
  parts.push_back(annotated(definition.function->result, Place::kResult));
  const EffectSet declared =
      convert_effects(definition.function->effects.value_or(EffectRowSyntax{}), module_.standard, true);
  if (definition.pure && (declared & ~kRowVariables) != 0) {
    problems_.error("EFF002", current_,
                    fmt::format("`{}` is pure, but declares {}", global.name(), describe_effects(declared)),
                    "remove `pure`, or the effects");
  }
  global.effects = solver_.fixed_row(declared | kCallbackEffects);
  global.type = solver_.function(std::move(parts), global.effects);
  row_owners_[global.effects] = fmt::format("function `{}`", global.name());
}

void Checker::check_definition(Global& global) {
  Definition& definition = *global.definition;
  if (!global.is_function()) {
    body_ = {nullptr, global.effects};
    check(*definition.statement.value, global.type);
    return;
  }
  current_ = definition.name.span;
  bind_parameters(*definition.function, *global.type);
  body_ = {global.type->parts.back(), global.effects};
  if (global.builtin == nullptr) check(*definition.function->body, body_.result);
  check_conditions(definition, definition.preconditions);
  definition.result->type = global.type->parts.back();
  bind_variables(*definition.result, locals_.size());
  check_conditions(definition, definition.postconditions);
  leave_scope(0);
}

void Checker::check_conditions(const Definition& definition, std::span<Expr* const> conditions) {
  if (conditions.empty()) return;
  body_ = {nullptr, solver_.fixed_row(kCallbackEffects), true};
  row_owners_[body_.effects] = fmt::format("the contract of `{}`", definition.name.text);
  for (Expr* condition : conditions) check(*condition, solver_.primitive(Primitive::kBool));
}

// What a signature's variables must support is known only now, and it holds for the recursive uses too.
void Checker::spread_constraints() {
  const std::size_t errors = problems_.report_count();
  std::map<std::pair<const EarlyUse*, const Type*>, Classes> applied;
  for (bool changed = true; changed && problems_.report_count() == errors;) {
    changed = false;
    for (const EarlyUse& use : early_uses_) {
      for (const auto& [variable, instance] : use.substitution) {
        if (std::exchange(applied[{&use, variable}], variable->classes) == variable->classes) continue;
        require(instance, variable->classes, use.span);
        changed = true;
      }
    }
  }
  early_uses_.clear();
}

void Checker::finish_group() {
  std::map<const EffectRow*, EffectSet> reported;
  solver_.finish_group([&](const Inclusion& inclusion, EffectSet missing) {
    EffectSet& already = reported[inclusion.into];
    if ((missing & ~already) != 0) report_effects(inclusion, missing);
    already |= missing;
  });
  for (const auto& [hole, locals] : holes_) report_hole(*hole, locals);
  holes_.clear();
  row_owners_.clear();
}

void Checker::check_test(Test& test) {
  solver_.begin_group();
  current_ = test.name.span;
  Signature signature;
  signature_ = &signature;
  std::vector<Type*> parts;
  parts.reserve(test.function->parameters.size());
  for (const Parameter& parameter : test.function->parameters)
    parts.push_back(annotated(parameter.annotation, Place::kLocal));
  parts.push_back(test.kind == Test::Kind::kProperty ? solver_.primitive(Primitive::kBool) : solver_.variable());
  const Type& type = *solver_.function(std::move(parts), solver_.fixed_row(0));
  row_owners_[type.effects] = "a test";
  bind_parameters(*test.function, type);
  body_ = {nullptr, type.effects, true};
  check(*test.function->body, type.parts.back());
  leave_scope(0);
  signature_ = nullptr;
  finish_group();
}

}  // namespace warrant::lang::ail
