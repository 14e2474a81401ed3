// Type and effect inference for one module whose imports are already in its scope. The parts are in check_*.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/ail/syntax/ast.h"
#include "lang/ail/syntax/problem.h"
#include "lang/ail/types/module.h"
#include "lang/ail/types/solver.h"

namespace warrant::lang::ail {

class Checker {
 public:
  // `implicit` holds what is in scope only where the module does not define or import the same name.
  Checker(Module& module, const Scope& implicit, Solver& solver, Problems& problems)
      : module_(module), implicit_(implicit), solver_(solver), problems_(problems) {}

  void check_module();

 private:
  // The variables that one definition's annotations name.
  struct Signature {
    std::map<std::string_view, Type*> types;
    std::vector<std::string_view> rows;
  };

  // Where an annotation stands decides what it leaves unsaid.
  enum class Place : std::uint8_t {
    kParameter,  // A callback without a row charges the caller.
    kResult,     // A missing row is inferred.
    kLocal,      // So are new type variables and the rest of an open record.
    kField,      // Of a constructor: nothing can be left open.
  };

  struct Annotating {
    Place place;
    const Module* module;
    std::map<std::string_view, Type*>* variables;
    bool may_add_variables = true;
  };

  // The function whose body is being checked.
  struct Body {
    Type* result = nullptr;
    EffectRow* effects = nullptr;
    bool is_specification = false;  // A contract or test, which may compare values of a type that does not derive Eq.
  };

  // A use of a function whose own body, and so whose constraints, were still to be checked.
  struct EarlyUse {
    Solver::Substitution substitution;
    Span span;
  };

  // Declarations: check_module.cpp
  void declare_types();
  void define_constructors(DataType& data);
  void check_deriving(const DataType& data);
  void declare_values();
  template <typename T>
  void declare(NameTable<T> Scope::* table, const Name& name, const T& meaning, bool exported);
  void check_group(std::span<Global* const> group);
  void declare_signature(Global& global, Signature& signature);
  void check_definition(Global& global);
  void check_conditions(const Definition& definition, std::span<Expr* const> conditions);
  void check_test(Test& test);
  void finish_group();
  void spread_constraints();

  // Annotations: check_annotations.cpp
  Type* annotated(const TypeSyntax* syntax, Place place);
  Type* convert(const TypeSyntax& syntax, const Annotating& context);
  Type* convert_name(const TypeSyntax& syntax, const Annotating& context);
  Type* convert_variable(const Name& name, const Annotating& context);
  Type* convert_record(const TypeSyntax& syntax, const Annotating& context);
  Type* expand_alias(const DataType& alias, std::vector<Type*> arguments, const Annotating& context, Span span);
  EffectRow* convert_row(const TypeSyntax& function, const Annotating& context);
  EffectSet convert_effects(const EffectRowSyntax& row, bool is_standard, bool may_have_variables);
  EffectSet convert_modes(const EffectSyntax& effect, bool is_standard);
  bool labels_are_distinct(std::span<const Name> labels);

  // Expressions: check_expressions.cpp
  void check(Expr& expr, Type* expected);
  Type* infer(Expr& expr);
  Type* type_of_name(Expr& expr);
  Type* type_of_constructor(const Constructor& constructor);
  void check_name(Expr& expr, Type* expected);
  void check_sequence(Expr& expr, Type* expected);
  void check_record(Expr& expr, Type* expected);
  void check_update(Expr& expr, Type* expected);
  Type* field_of(Type* record, const Name& label);
  void check_field(Expr& expr, Type* expected);
  void check_call(Expr& expr, Type* expected);
  void check_operator(Expr& expr, Type* expected);
  void check_block(Expr& expr, Type* expected);
  void check_binding(Statement& binding);
  void check_lambda(Expr& expr, Type* expected);
  void check_try(Expr& expr, Type* expected);
  void check_forall(Expr& expr, Type* expected);

  // Patterns: check_patterns.cpp
  void check_match(Expr& expr, Type* expected);
  void check_pattern(Pattern& pattern, Type* subject);
  void check_constructor_pattern(Pattern& pattern, Type* subject);
  void check_irrefutable(Pattern& pattern, Type* subject);
  void bind_parameters(Function& function, const Type& type);
  void bind_variables(const Pattern& pattern, std::size_t first_sibling);
  void leave_scope(std::size_t size);

  // Messages: check_messages.cpp
  bool expect(Type* expected, Type* actual, Span span);
  void require(Type* type, Classes classes, Span span);
  void report(const Mismatch& mismatch, Type* expected, Type* actual, Span span);
  void report_class(const Mismatch& mismatch, Span span);
  void report_arity(const Expr& call, Type* callee);
  void report_effects(const Inclusion& inclusion, EffectSet missing);
  void report_hole(const Expr& hole, std::span<const Pattern* const> locals);
  void report_unknown(std::string_view what, const Name& name, const std::vector<std::string>& candidates);

  template <typename T>
  static const T* look_up(const Module& module, NameTable<T> Scope::* table, const Name& name) {
    const Scope* scope = &module.scope;
    if (!name.qualifier.empty()) {
      const auto alias = module.aliases.find(name.qualifier);
      if (alias == module.aliases.end()) return nullptr;
      scope = &alias->second->exports;
    }
    const auto found = (scope->*table).find(name.text);
    return found == (scope->*table).end() ? nullptr : found->second;
  }

  // The names in one of the tables that `name` is looked up in.
  template <typename T>
  std::vector<std::string> candidates(NameTable<T> Scope::* table, const Name& name) const {
    const auto alias = module_.aliases.find(name.qualifier);
    std::vector<std::string> names;
    for (const auto& entry : (alias == module_.aliases.end() ? module_.scope : alias->second->exports).*table) {
      names.push_back(entry.first);
    }
    return names;
  }

  Module& module_;
  const Scope& implicit_;
  Solver& solver_;
  Problems& problems_;

  Span current_;  // The declaration in hand.
  Signature* signature_ = nullptr;
  Body body_;
  std::vector<const Pattern*> locals_;
  std::map<std::string_view, std::vector<std::size_t>> local_places_;  // In `locals_`, innermost last.
  std::vector<const DataType*> expanding_;
  std::size_t annotation_depth_ = 0;
  std::set<const Global*> finished_;
  std::vector<EarlyUse> early_uses_;
  std::map<const EffectRow*, std::string> row_owners_;  // "function `main`", for messages.
  std::vector<std::pair<const Expr*, std::vector<const Pattern*>>> holes_;
};

}  // namespace warrant::lang::ail
