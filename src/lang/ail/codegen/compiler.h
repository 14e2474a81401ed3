// Checked syntax to bytecode, one function at a time. The parts are in compile_*.cpp.
//
// Registers are used as a stack: `top_` is the first free one. An expression writes its destination only as its last
// act, so the destination may be `top_` itself, or a register that the expression reads.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/ail/codegen/linker.h"
#include "lang/ail/syntax/ast.h"
#include "machine/builder.h"

namespace warrant::lang::ail {

// A function, or for a top-level value a function without parameters that computes it.
Value compile_definition(Linker& linker, const Global& global);
Value compile_function(Linker& linker, const Module& module, const Function& function, const std::string& name);
Value compile_precondition(Linker& linker, const Global& function);
const machine::Function& finish_or_fault(Machine& machine, machine::FunctionBuilder& code, int captures);

class Compiler {
 public:
  // How a function can name itself.
  struct Self {
    const Global* global = nullptr;
    const Pattern* local = nullptr;
  };

  Compiler(Linker& linker, const Module& module, const std::string& name, std::size_t parameters, Self self);

  const machine::Function& compile(const Function& function);
  const machine::Function& compile_value(const Expr& value);
  const machine::Function& compile_requires(const Definition& definition);

 private:
  using Op = machine::Op;
  using Label = machine::Label;
  // As a destination: return the value from the function.
  static constexpr int kReturn = -1;

  // Frees the registers that were taken during its life.
  class Temporaries {
   public:
    explicit Temporaries(Compiler& compiler) : compiler_(compiler), top_(compiler.top_) {}
    Temporaries(const Temporaries&) = delete;
    Temporaries& operator=(const Temporaries&) = delete;
    ~Temporaries() { compiler_.top_ = top_; }

   private:
    Compiler& compiler_;
    int top_;
  };

  // Functions and calls: compile_functions.cpp
  void bind_parameters(const Function& function);
  void check_conditions(std::span<Expr* const> conditions, std::string_view keyword, const char* code);
  void call_runtime(std::string_view name, Value first, Value second);
  void leave(int result);
  void lambda(const Expr& expr, int to, const Pattern* self);
  void call(const Expr& expr, int to);
  void repeat_with(std::span<Expr* const> arguments);
  [[nodiscard]] bool reads(const Expr& expr, int reg) const;
  void load_local(const Pattern* variable, int to);

  // Expressions: compile_expressions.cpp
  void put(const Expr& expr, int to);
  void put_value(const Expr& expr, int to);
  int push(const Expr& expr);
  int operand(const Expr& expr);
  void deliver(int from, int to);
  Value literal(const Expr& expr);
  void name(const Expr& expr, int to);
  void interpolation(const Expr& expr, int to);
  void list(const Expr& expr, int to);
  void record(const Expr& expr, int to);
  void update(const Expr& expr, int to);
  void load_field(int to, int from, Type* record_type, const std::string& label);
  void unary(const Expr& expr, int to);
  void binary(const Expr& expr, int to);

  // Control: compile_control.cpp
  void jump_if(const Expr& condition, bool wanted, Label target);
  void jump_on_comparison(const Expr& comparison, bool wanted, Label target);
  void jump_on_forall(const Expr& forall, bool wanted, Label target);
  void truth(const Expr& condition, int to);
  void choice(const Expr& expr, int to);
  void block(const Expr& expr, int to);
  void match(const Expr& expr, int to);
  void attempt(const Expr& expr, int to);
  // Binds the pattern's variables. Without `otherwise`, the pattern is known to match.
  void destructure(const Pattern& pattern, int subject, std::optional<Label> otherwise);
  void destructure_list(const Pattern& pattern, int subject, std::optional<Label> otherwise);

  void at(Span span) { code_.at(position_holding(span)); }

  Linker& linker_;
  Machine& machine_;
  const Module& module_;
  std::string name_;
  Self self_;
  machine::FunctionBuilder code_;
  Label start_;
  // Where there is something to do after the body, such as checking `ensures`, and the register of its result.
  std::optional<std::pair<Label, int>> epilogue_;
  int top_;
  std::map<const Pattern*, int> registers_;
  std::vector<const Pattern*> captures_;
  std::map<const Pattern*, int> capture_numbers_;
};

}  // namespace warrant::lang::ail
