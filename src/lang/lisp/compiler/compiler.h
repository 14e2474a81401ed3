// One pass from a form to bytecode. A Compiler builds one arity of one function.
//
// Registers are handed out like a stack: locals first, and above them the temporaries of the
// expression in hand.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/lisp/compiler/evaluate.h"
#include "lang/lisp/runtime.h"
#include "machine/builder.h"

namespace warrant::lang::lisp {

class Compiler {
 public:
  // A closure of no arguments that evaluates the form.
  static Value compile_top_level(Runtime& rt, Value form, const Origin& origin);
  // With `scope`, locals shadow macros and appear in &env.
  static Value expand(Runtime& rt, Value form, Compiler* scope);
  static bool is_special(std::string_view name);

 private:
  using Op = machine::Op;
  using Label = machine::Label;

  // Where a form's value goes.
  struct Target {
    int reg;
    bool returns = false;  // out of the function, using `reg` at most as scratch
    bool in_tail = false;  // of the innermost loop, so recur may stand here
  };

  struct Local {
    std::string name;
    int reg = 0;
    int field = -1;  // for a deftype's mutable field: its number, and `reg` holds the instance
  };

  struct Loop {
    Label start;
    std::vector<Local> variables;
  };

  // What the arities of a function have in common.
  struct Shared {
    Compiler* outer = nullptr;
    std::string self_name;
    std::vector<Local> captures;
  };

  // Gives back the locals and temporaries that were taken during its life.
  class Scope {
   public:
    explicit Scope(Compiler& compiler) : compiler_(compiler), top_(compiler.top_), locals_(compiler.locals_.size()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      compiler_.top_ = top_;
      compiler_.locals_.resize(locals_);
    }

   private:
    Compiler& compiler_;
    int top_;
    std::size_t locals_;
  };

  struct SpecialForm;
  struct Intrinsic;

  Compiler(Runtime& rt, Shared& shared, const Origin& origin, std::string name, int parameters, bool variadic);

  // compiler.cpp
  void compile(Value form, Target target);
  void compile_body(Values forms, Target target);
  void compile_symbol(Value symbol, Target target);
  void compile_collection(Value collection, Target target);
  void compile_call(Value form, Target target);
  void call_builtin(const machine::Builtin& builtin, Values arguments, Target target);
  int call_base(Target target);
  int operand(Value form);
  int temporary() { return top_++; }
  void deliver(int reg, Target target);
  void deliver_constant(Value value, Target target);
  bool is_constant(Value form);
  void move_to(Position position);

  [[nodiscard]] const Local* find_local(std::string_view name) const;
  [[nodiscard]] bool is_lexical(Value symbol) const;
  [[nodiscard]] int field_of(std::string_view name) const;
  int lexical_register(std::string_view name, int scratch);
  Var* global_named(Value form);
  Var& resolve(Value symbol);
  Value environment();
  const machine::Function& finish();
  [[noreturn]] void fail(const std::string& message);

  // special_forms.cpp
  static const SpecialForm* find_special(std::string_view name);
  bool compile_special(Value head, Values arguments, Target target);
  void compile_def(Values arguments, Target target);
  void compile_if(Values arguments, Target target);
  void compile_quote(Values arguments, Target target);
  void compile_var(Values arguments, Target target);
  void compile_let(Values arguments, Target target);
  void compile_loop(Values arguments, Target target);
  void compile_letfn(Values arguments, Target target);
  void compile_recur(Values arguments, Target target);
  void compile_fn(Values arguments, Target target);
  void compile_throw(Values arguments, Target target);
  void compile_try(Values arguments, Target target);
  void compile_catches(Values body, Values catches, int result);
  void compile_set(Values arguments, Target target);
  std::vector<Local> emit_closure(Values arguments, int destination);
  ValueList binding_pairs(Value bindings);
  void bind_in_order(Value bindings);
  void declare(Value symbol, int reg);
  bool is_plain_without(Value form, std::string_view name);

  // intrinsics.cpp
  const Intrinsic* find_intrinsic(Value form);
  bool compile_intrinsic(Value form, Target target);
  void compile_arithmetic(Op op, Values arguments, Target target);
  void branch(Value form, bool when, Label label);
  void branch_on_junction(bool is_and, Values arguments, bool when, Label label);
  void branch_on_comparison(std::string_view relation, Value left, Value right, bool when, Label label);

  Runtime& rt_;
  Shared& shared_;
  Origin origin_;
  machine::FunctionBuilder code_;
  std::vector<Local> locals_;
  int top_ = 0;
  const Loop* loop_ = nullptr;
  std::string defining_;  // names the next anonymous function, for messages
};

}  // namespace warrant::lang::lisp
