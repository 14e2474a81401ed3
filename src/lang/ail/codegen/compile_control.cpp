#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "lang/ail/codegen/compiler.h"

namespace warrant::lang::ail {
namespace {

// Each is a pair: the jump taken when the comparison is false, and the one taken when it is true.
struct Jumps {
  std::array<machine::Op, 2> on_registers;
  std::array<machine::Op, 2> on_constant;
};

constexpr Jumps kEqualJumps{{machine::Op::kJumpUnlessEqual, machine::Op::kJumpIfEqual},
                            {machine::Op::kJumpUnlessEqualImm, machine::Op::kJumpIfEqualImm}};
constexpr Jumps kLessJumps{{machine::Op::kJumpUnlessLess, machine::Op::kJumpIfLess},
                           {machine::Op::kJumpUnlessLessImm, machine::Op::kJumpIfLessImm}};
constexpr Jumps kLessEqualJumps{{machine::Op::kJumpUnlessLessEqual, machine::Op::kJumpIfLessEqual},
                                {machine::Op::kJumpUnlessLessEqualImm, machine::Op::kJumpIfLessEqualImm}};

bool is_small_int(const Expr& expr) {
  return expr.kind == Expr::Kind::kInt && machine::fits_b(expr.integer) && resolve(expr.type)->is(Primitive::kInt);
}

// `match (a, b) { (p, q) => ... }` needs no tuple.
bool matches_parts_directly(const Expr& match) {
  return match.parts[0]->kind == Expr::Kind::kTuple &&
         std::ranges::none_of(match.arms, [](const Arm& arm) { return arm.pattern->kind == Pattern::Kind::kBind; });
}

}  // namespace

void Compiler::jump_if(const Expr& condition, bool wanted, Label target) {
  const Temporaries temporaries(*this);
  if (condition.kind == Expr::Kind::kForall) return jump_on_forall(condition, wanted, target);
  if (condition.kind == Expr::Kind::kUnary) return jump_if(*condition.parts[0], !wanted, target);
  if (condition.kind != Expr::Kind::kBinary) {
    return code_.branch(wanted ? Op::kJumpIfTrue : Op::kJumpIfFalse, operand(condition), 0, target);
  }
  if (condition.op != Operator::kAnd && condition.op != Operator::kOr)
    return jump_on_comparison(condition, wanted, target);
  const bool decisive = condition.op == Operator::kOr;
  const Label next = code_.label();
  jump_if(*condition.parts[0], decisive, decisive == wanted ? target : next);
  jump_if(*condition.parts[1], wanted, target);
  code_.bind(next);
}

void Compiler::jump_on_comparison(const Expr& comparison, bool wanted, Label target) {
  const Operator op = comparison.op;
  const Expr& right = *comparison.parts[1];
  const bool is_equality = op == Operator::kEqual || op == Operator::kNotEqual;
  const bool reversed = op == Operator::kGreater || op == Operator::kGreaterEqual;
  if (op == Operator::kNotEqual) wanted = !wanted;
  int x = operand(*comparison.parts[0]);
  if (is_small_int(right)) {
    // Among integers, x > n is the opposite of x <= n.
    const Jumps& order = op == Operator::kLess || op == Operator::kGreaterEqual ? kLessJumps : kLessEqualJumps;
    const Op jump = (is_equality ? kEqualJumps : order).on_constant[wanted != reversed ? 1 : 0];
    return code_.branch(jump, x, static_cast<int>(right.integer), target);
  }
  int y = operand(right);
  if (reversed) std::swap(x, y);
  const Jumps& order = op == Operator::kLess || op == Operator::kGreater ? kLessJumps : kLessEqualJumps;
  at(comparison.span);
  code_.branch((is_equality ? kEqualJumps : order).on_registers[wanted ? 1 : 0], x, y, target);
}

void Compiler::jump_on_forall(const Expr& forall, bool wanted, Label target) {
  const int index = push(*forall.parts[0]);
  const int end = push(*forall.parts[1]);
  const Label again = code_.label();
  const Label next = code_.label();
  registers_[forall.variable] = index;
  code_.bind(again);
  code_.branch(Op::kJumpUnlessLess, index, end, wanted ? target : next);
  jump_if(*forall.parts[2], false, wanted ? next : target);
  code_.emit(Op::kAddIntImm, index, index, 1);
  at(forall.span);
  code_.jump(again);
  code_.bind(next);
}

void Compiler::truth(const Expr& condition, int to) {
  const Label is_false = code_.label();
  const Label done = code_.label();
  jump_if(condition, false, is_false);
  code_.load(to, Value::boolean(true));
  code_.jump(done);
  code_.bind(is_false);
  code_.load(to, Value::boolean(false));
  code_.bind(done);
}

void Compiler::choice(const Expr& expr, int to) {
  const Label otherwise = code_.label();
  const Label done = code_.label();
  jump_if(*expr.parts[0], false, otherwise);
  put(*expr.parts[1], to);
  if (to != kReturn) code_.jump(done);
  code_.bind(otherwise);
  put(*expr.parts[2], to);
  code_.bind(done);
}

void Compiler::block(const Expr& expr, int to) {
  const Temporaries temporaries(*this);
  for (const Statement& statement : expr.statements) {
    if (statement.pattern == nullptr) {
      put(*statement.value, top_);
    } else if (statement.recursive) {
      lambda(*statement.value, top_, statement.pattern);
      registers_[statement.pattern] = top_++;
    } else {
      destructure(*statement.pattern, operand(*statement.value), std::nullopt);
    }
  }
  put(*expr.parts[0], to);
}

void Compiler::match(const Expr& expr, int to) {
  const Temporaries temporaries(*this);
  const bool by_parts = matches_parts_directly(expr);
  std::vector<int> subjects;
  for (const Expr* subject : by_parts ? expr.parts[0]->parts : expr.parts) subjects.push_back(operand(*subject));
  // The match is exhaustive, so whatever reaches the last arm without a guard fits that arm.
  const auto last =
      std::find_if(expr.arms.rbegin(), expr.arms.rend(), [](const Arm& arm) { return arm.guard == nullptr; });
  const Label done = code_.label();
  for (const Arm& arm : std::span(expr.arms.begin(), last.base())) {
    const Temporaries variables(*this);
    const Label next = code_.label();
    const bool is_last = &arm == &*last;
    const std::span<Pattern* const> patterns = by_parts ? std::span(arm.pattern->parts) : std::span(&arm.pattern, 1);
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      destructure(*patterns[i], subjects[i], is_last ? std::nullopt : std::optional(next));
    }
    if (arm.guard != nullptr) jump_if(*arm.guard, false, next);
    put(*arm.body, to);
    if (!is_last && to != kReturn) code_.jump(done);
    code_.bind(next);
  }
  code_.bind(done);
}

void Compiler::attempt(const Expr& expr, int to) {
  const int outcome = operand(*expr.parts[0]);
  const Label succeeded = code_.label();
  const Constructor& failure = expr.constructor->data->constructors[1 - expr.constructor->index];
  code_.branch(Op::kJumpUnlessShape, outcome, linker_.shape_of(failure), succeeded);
  leave(outcome);
  code_.bind(succeeded);
  code_.emit(Op::kField, to, outcome, 0);
}

void Compiler::destructure(const Pattern& pattern, int subject, std::optional<Label> otherwise) {
  if (pattern.kind == Pattern::Kind::kBind) registers_[&pattern] = subject;
  if (pattern.kind == Pattern::Kind::kList) return destructure_list(pattern, subject, otherwise);
  if (otherwise && pattern.kind == Pattern::Kind::kLiteral) {
    const Expr& wanted = *pattern.literal;
    if (is_small_int(wanted))
      return code_.branch(Op::kJumpUnlessEqualImm, subject, static_cast<int>(wanted.integer), *otherwise);
    if (wanted.kind == Expr::Kind::kBool) {
      return code_.branch(wanted.integer != 0 ? Op::kJumpIfFalse : Op::kJumpIfTrue, subject, 0, *otherwise);
    }
    code_.load(top_, literal(wanted));
    return code_.branch(Op::kJumpUnlessEqual, subject, top_, *otherwise);
  }
  if (otherwise && pattern.kind == Pattern::Kind::kConstructor) {
    code_.branch(Op::kJumpUnlessShape, subject, linker_.shape_of(*pattern.constructor), *otherwise);
  }
  for (std::size_t i = 0; i < pattern.parts.size(); ++i) {
    if (pattern.parts[i]->kind == Pattern::Kind::kAny) continue;
    const int field = top_++;
    if (pattern.kind == Pattern::Kind::kRecord) {
      load_field(field, subject, pattern.type, pattern.labels[i].text);
    } else {
      code_.emit(Op::kField, field, subject, static_cast<int>(i));
    }
    destructure(*pattern.parts[i], field, otherwise);
  }
}

void Compiler::destructure_list(const Pattern& pattern, int subject, std::optional<Label> otherwise) {
  for (const Pattern* item : std::span(pattern.parts).first(pattern.parts.size() - (pattern.open ? 1 : 0))) {
    if (otherwise) code_.branch(Op::kJumpIfEmpty, subject, 0, *otherwise);
    const int head = top_++;
    const int tail = top_++;
    code_.emit(Op::kUncons, head, tail, subject);
    destructure(*item, head, otherwise);
    subject = tail;
  }
  if (pattern.open) return destructure(*pattern.parts.back(), subject, otherwise);
  if (otherwise) code_.branch(Op::kJumpUnlessEmpty, subject, 0, *otherwise);
}

}  // namespace warrant::lang::ail
