#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "lang/ail/codegen/compiler.h"
#include "lang/ail/library/library.h"

namespace warrant::lang::ail {
namespace {

constexpr std::size_t kMostArgumentsToReorder = 16;

// Whether computing this neither fails nor has an effect, so that it may be done out of turn.
bool is_harmless(const Expr* expr) {
  const bool is_operator =
      expr->kind == Expr::Kind::kBinary && (expr->op == Operator::kAdd || expr->op == Operator::kSubtract ||
                                            expr->op == Operator::kMultiply || expr->op == Operator::kCons);
  return (is_operator || expr->kind <= Expr::Kind::kString || expr->kind == Expr::Kind::kName) &&
         std::ranges::all_of(expr->parts, is_harmless);
}

}  // namespace

const machine::Function& finish_or_fault(Machine& machine, machine::FunctionBuilder& code, int captures) {
  const Result<const machine::Function*> function = code.finish(captures);
  if (!function) fault(machine, function.error().message, "LIMIT");
  return **function;
}

Value compile_definition(Linker& linker, const Global& global) {
  const Function* function = global.definition->function;
  Compiler compiler(linker, *global.module, global.name(), function == nullptr ? 0 : function->parameters.size(),
                    {.global = function == nullptr ? nullptr : &global});
  return linker.machine().heap().closure(
      function == nullptr ? compiler.compile_value(*global.definition->statement.value) : compiler.compile(*function));
}

Value compile_function(Linker& linker, const Module& module, const Function& function, const std::string& name) {
  Compiler compiler(linker, module, name, function.parameters.size(), {});
  return linker.machine().heap().closure(compiler.compile(function));
}

Value compile_precondition(Linker& linker, const Global& function) {
  Compiler compiler(linker, *function.module, function.name(), function.definition->function->parameters.size(), {});
  return linker.machine().heap().closure(compiler.compile_requires(*function.definition));
}

Compiler::Compiler(Linker& linker, const Module& module, const std::string& name, std::size_t parameters, Self self)
    : linker_(linker),
      machine_(linker.machine()),
      module_(module),
      name_(name),
      self_(self),
      code_(machine_, name, module.source.name(), static_cast<int>(parameters)),
      start_(code_.label()),
      top_(static_cast<int>(parameters)) {}

const machine::Function& Compiler::compile_value(const Expr& value) {
  put(value, kReturn);
  return finish_or_fault(machine_, code_, 0);
}

const machine::Function& Compiler::compile_requires(const Definition& definition) {
  bind_parameters(*definition.function);
  const Label unmet = code_.label();
  for (const Expr* condition : definition.preconditions) jump_if(*condition, false, unmet);
  code_.load(top_, Value::boolean(true));
  code_.emit(Op::kReturn, top_);
  code_.bind(unmet);
  code_.load(top_, Value::boolean(false));
  code_.emit(Op::kReturn, top_);
  return finish_or_fault(machine_, code_, 0);
}

void Compiler::bind_parameters(const Function& function) {
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    destructure(*function.parameters[i].pattern, static_cast<int>(i), std::nullopt);
  }
}

const machine::Function& Compiler::compile(const Function& function) {
  const Definition* contract =
      self_.global != nullptr && linker_.options().check_contracts ? self_.global->definition : nullptr;
  EffectRowSyntax budgets =
      linker_.options().enforce_budgets ? function.effects.value_or(EffectRowSyntax{}) : EffectRowSyntax{};
  std::erase_if(budgets, [](const EffectSyntax& effect) { return !effect.limit && !effect.minimum; });

  code_.bind(start_);
  bind_parameters(function);
  if (contract != nullptr) check_conditions(contract->preconditions, "requires", "CON001");
  const Global* only = linker_.options().only_postconditions_of;
  if (contract != nullptr && (contract->postconditions.empty() || (only != nullptr && only != self_.global)))
    contract = nullptr;
  if (budgets.empty() && contract == nullptr) {
    put(*function.body, kReturn);
    return finish_or_fault(machine_, code_, static_cast<int>(captures_.size()));
  }

  for (const EffectSyntax& budget : budgets) {
    call_runtime("_openBudget", machine_.heap().string(budget.name.text), Value::integer(budget.limit.value_or(-1)));
  }
  const Label done = code_.label();
  const int result = top_++;
  epilogue_ = {done, result};
  put(*function.body, result);
  code_.bind(done);
  for (const EffectSyntax& budget : budgets) {
    at(budget.name.span);
    call_runtime("_closeBudget", machine_.heap().string(budget.name.text), Value::integer(budget.minimum.value_or(0)));
  }
  if (contract != nullptr) {
    registers_[contract->result] = result;
    check_conditions(contract->postconditions, "ensures", "CON002");
  }
  code_.emit(Op::kReturn, result);
  return finish_or_fault(machine_, code_, static_cast<int>(captures_.size()));
}

void Compiler::check_conditions(std::span<Expr* const> conditions, std::string_view keyword, const char* code) {
  for (const Expr* condition : conditions) {
    const Label holds = code_.label();
    jump_if(*condition, true, holds);
    const std::string message =
        fmt::format("contract violation: `{}` {} {}", name_, keyword, module_.source.text(condition->span));
    at(condition->span);
    call_runtime("fail", machine_.heap().string(code), machine_.heap().string(message));
    code_.bind(holds);
  }
}

void Compiler::call_runtime(std::string_view name, Value first, Value second) {
  code_.load(top_ + 1, first);
  code_.load(top_ + 2, second);
  code_.call_builtin(top_, 2, *find_builtin("std/internal/runtime", name));
}

// Returns early, by way of the epilogue if there is one.
void Compiler::leave(int result) {
  if (!epilogue_) return code_.emit(Op::kReturn, result);
  deliver(result, epilogue_->second);
  code_.jump(epilogue_->first);
}

void Compiler::load_local(const Pattern* variable, int to) {
  if (const auto local = registers_.find(variable); local != registers_.end()) return deliver(local->second, to);
  if (variable == self_.local) return code_.emit(Op::kLoadSelf, to);
  const auto [capture, added] = capture_numbers_.try_emplace(variable, static_cast<int>(captures_.size()));
  if (added) captures_.push_back(variable);
  code_.emit(Op::kGetCapture, to, 0, capture->second);
}

void Compiler::lambda(const Expr& expr, int to, const Pattern* self) {
  Compiler inner(linker_, module_, self != nullptr ? self->name.text : name_, expr.function->parameters.size(),
                 {.local = self});
  const machine::Function& function = inner.compile(*expr.function);
  if (inner.captures_.empty()) return code_.load(to, machine_.heap().closure(function));
  int next = top_;
  for (const Pattern* variable : inner.captures_) load_local(variable, next++);
  at(expr.span);
  code_.closure(to, function, top_);
}

void Compiler::call(const Expr& expr, int to) {
  const Expr& callee = *expr.parts[0];
  const std::span<Expr* const> arguments = std::span(expr.parts).subspan(1);
  const bool named = callee.kind == Expr::Kind::kName;
  const Global* global = named && callee.global != nullptr && callee.global->is_function() ? callee.global : nullptr;
  const bool is_self =
      named && (global != nullptr ? global == self_.global : callee.local != nullptr && callee.local == self_.local);
  if (to == kReturn && is_self) {
    repeat_with(arguments);
    at(expr.span);
    return code_.jump(start_);
  }

  const Temporaries temporaries(*this);
  const int base = top_;
  const Constructor* constructor = named ? callee.constructor : nullptr;
  if (global != nullptr) {
    ++top_;
  } else if (constructor == nullptr) {
    push(callee);
  }
  for (const Expr* argument : arguments) push(*argument);
  const int count = static_cast<int>(arguments.size());
  at(expr.span);
  if (constructor != nullptr) {
    code_.emit(Op::kRecord, to == kReturn ? base : to, base, linker_.shape_of(*constructor));
    if (to != kReturn) return;
  } else if (global != nullptr && global->builtin != nullptr) {
    code_.call_builtin(base, count, *global->builtin);
  } else if (to == kReturn) {
    return global == nullptr ? code_.emit(Op::kTailCall, base, count)
                             : code_.emit(Op::kTailCallGlobal, base, count, linker_.slot_of(*global));
  } else {
    global == nullptr ? code_.emit(Op::kCall, base, count)
                      : code_.emit(Op::kCallGlobal, base, count, linker_.slot_of(*global));
  }
  deliver(base, to);
}

bool Compiler::reads(const Expr& expr, int reg) const {
  const auto local = registers_.find(expr.local);
  bool found = local != registers_.end() && local->second == reg;
  for_each_child(expr, [&](const Expr& child) { found = found || reads(child, reg); });
  return found;
}

// A tail call of the function itself is a loop. Each argument goes straight into its parameter once no other needs
// that.
void Compiler::repeat_with(std::span<Expr* const> arguments) {
  const Temporaries temporaries(*this);
  std::vector<std::size_t> waiting(arguments.size());
  for (std::size_t i = 0; i < waiting.size(); ++i) waiting[i] = i;
  std::vector<std::pair<int, int>> moves;
  while (!waiting.empty()) {
    const auto is_ready = [&](std::size_t i) {
      return std::ranges::none_of(waiting, [&](std::size_t other) {
        const bool must_go_first = other < i && !is_harmless(arguments[other]) && !is_harmless(arguments[i]);
        return must_go_first || (other != i && reads(*arguments[other], static_cast<int>(i)));
      });
    };
    auto next = waiting.size() > kMostArgumentsToReorder ? waiting.end() : std::ranges::find_if(waiting, is_ready);
    if (next == waiting.end()) {
      next = waiting.begin();
      moves.emplace_back(push(*arguments[*next]), static_cast<int>(*next));
    } else {
      put(*arguments[*next], static_cast<int>(*next));
    }
    waiting.erase(next);
  }
  for (const auto& [from, to] : moves) deliver(from, to);
}

}  // namespace warrant::lang::ail
