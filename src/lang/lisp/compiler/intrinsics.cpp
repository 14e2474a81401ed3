// Calls of clojure.core that become instructions, as Clojure itself inlines them.
#include <algorithm>

#include "lang/lisp/compiler/compiler.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/reader.h"

namespace warrant::lang::lisp {

struct Compiler::Intrinsic {
  enum class Role : std::uint8_t { kArithmetic, kStep, kComparison, kNilTest, kNegation, kJunction };

  std::string_view name;
  Role role;
  std::size_t least;
  std::size_t most;
  Op op = Op::kHalt;
  std::string_view relation = {};  // for a comparison with one argument: to zero
};

const Compiler::Intrinsic* Compiler::find_intrinsic(Value form) {
  using enum Intrinsic::Role;
  static constexpr auto kIntrinsics = std::to_array<Intrinsic>({
      {"+", kArithmetic, 2, SIZE_MAX, Op::kAdd},
      {"-", kArithmetic, 2, SIZE_MAX, Op::kSubtract},
      {"*", kArithmetic, 2, SIZE_MAX, Op::kMultiply},
      {"quot", kArithmetic, 2, 2, Op::kDivide},
      {"rem", kArithmetic, 2, 2, Op::kRemainder},
      {"mod", kArithmetic, 2, 2, Op::kModulo},
      {"bit-and", kArithmetic, 2, SIZE_MAX, Op::kBitAnd},
      {"bit-or", kArithmetic, 2, SIZE_MAX, Op::kBitOr},
      {"bit-xor", kArithmetic, 2, SIZE_MAX, Op::kBitXor},
      {"bit-shift-left", kArithmetic, 2, 2, Op::kShiftLeft},
      {"bit-shift-right", kArithmetic, 2, 2, Op::kShiftRight},
      {"inc", kStep, 1, 1, Op::kAdd},
      {"dec", kStep, 1, 1, Op::kSubtract},
      {"=", kComparison, 2, 2},
      {"not=", kComparison, 2, 2},
      {"==", kComparison, 2, 2},
      {"<", kComparison, 2, 2},
      {"<=", kComparison, 2, 2},
      {">", kComparison, 2, 2},
      {">=", kComparison, 2, 2},
      {"zero?", kComparison, 1, 1, Op::kHalt, "=="},
      {"pos?", kComparison, 1, 1, Op::kHalt, ">"},
      {"neg?", kComparison, 1, 1, Op::kHalt, "<"},
      {"nil?", kNilTest, 1, 1},
      {"some?", kNilTest, 1, 1},
      {"not", kNegation, 1, 1},
      {"and", kJunction, 1, SIZE_MAX},
      {"or", kJunction, 1, SIZE_MAX},
  });
  const Var* var = is_seq(form) ? global_named(first(rt_, form)) : nullptr;
  if (var == nullptr || var->origin == nullptr || var->space != kCore) return nullptr;
  const auto* found = std::ranges::find(kIntrinsics, var->name, &Intrinsic::name);
  if (found == kIntrinsics.end()) return nullptr;
  const std::size_t arguments = count(rt_, form) - 1;
  return arguments >= found->least && arguments <= found->most ? found : nullptr;
}

bool Compiler::compile_intrinsic(Value form, Target target) {
  const Intrinsic* intrinsic = find_intrinsic(form);
  if (intrinsic == nullptr) return false;
  ValueList arguments = to_list(rt_, rest(rt_, form));
  if (intrinsic->role == Intrinsic::Role::kStep) arguments.push_back(Value::integer(1));
  if (intrinsic->op != Op::kHalt) {
    compile_arithmetic(intrinsic->op, arguments.span(), target);
    return true;
  }
  const Label no = code_.label();
  const Label done = code_.label();
  branch(form, false, no);
  deliver_constant(Value::boolean(true), target);
  if (!target.returns) code_.jump(done);
  code_.bind(no);
  deliver_constant(Value::boolean(false), target);
  if (!target.returns) code_.bind(done);
  return true;
}

void Compiler::compile_arithmetic(Op op, Values arguments, Target target) {
  int left = operand(arguments[0]);
  const int partial = arguments.size() > 2 ? temporary() : target.reg;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const Scope scope(*this);
    const int result = i + 1 == arguments.size() ? target.reg : partial;
    const bool small = arguments[i].is_int() && machine::fits_b(arguments[i].as_int());
    const int number = small ? static_cast<int>(arguments[i].as_int()) : 0;
    if (small && (op == Op::kAdd || op == Op::kSubtract)) {
      code_.emit(Op::kAddImm, result, left, op == Op::kAdd ? number : -number);
    } else if (small && (op == Op::kMultiply || (op == Op::kModulo && number > 0))) {
      code_.emit(op == Op::kMultiply ? Op::kMultiplyImm : Op::kModuloImm, result, left, number);
    } else {
      code_.emit(op, result, left, operand(arguments[i]));
    }
    left = result;
  }
  deliver(target.reg, target);
}

// Jumps if the form's truth is `when`, without making a boolean where that can be avoided.
void Compiler::branch(Value form, bool when, Label label) {
  rt_.check_native_stack();
  const Scope scope(*this);
  const Intrinsic* intrinsic = find_intrinsic(form);
  if (intrinsic == nullptr || intrinsic->op != Op::kHalt)
    return code_.branch(when ? Op::kJumpIfTrue : Op::kJumpIfFalse, operand(form), 0, label);
  const Position outer = origin_.position;
  move_to(position_of(form));
  const ValueList arguments = to_list(rt_, rest(rt_, form));
  if (intrinsic->role == Intrinsic::Role::kNegation) {
    branch(arguments[0], !when, label);
  } else if (intrinsic->role == Intrinsic::Role::kNilTest) {
    code_.branch(when == (intrinsic->name == "nil?") ? Op::kJumpIfNil : Op::kJumpUnlessNil, operand(arguments[0]), 0,
                 label);
  } else if (intrinsic->role == Intrinsic::Role::kJunction) {
    branch_on_junction(intrinsic->name == "and", arguments.span(), when, label);
  } else if (arguments.size() == 1) {
    branch_on_comparison(intrinsic->relation, arguments[0], Value::integer(0), when, label);
  } else {
    branch_on_comparison(intrinsic->name, arguments[0], arguments[1], when, label);
  }
  move_to(outer);
}

void Compiler::branch_on_junction(bool is_and, Values arguments, bool when, Label label) {
  const Label decided_otherwise = code_.label();
  for (const Value argument : arguments.first(arguments.size() - 1))
    branch(argument, !is_and, when == is_and ? decided_otherwise : label);
  branch(arguments.back(), when, label);
  code_.bind(decided_otherwise);
}

void Compiler::branch_on_comparison(std::string_view relation, Value left, Value right, bool when, Label label) {
  const bool immediate = right.is_int() && machine::fits_b(right.as_int()) && relation != ">=";
  const int x = operand(left);
  const int y = immediate ? static_cast<int>(right.as_int()) : operand(right);
  const auto jump = [&](bool truth, Op if_true, Op unless_true, bool swap, Label to) {
    code_.branch(truth ? if_true : unless_true, swap ? y : x, swap ? x : y, to);
  };
  const auto less = [&](bool truth, Label to) {
    jump(truth, immediate ? Op::kJumpIfLessImm : Op::kJumpIfLess,
         immediate ? Op::kJumpUnlessLessImm : Op::kJumpUnlessLess, false, to);
  };
  const auto at_most = [&](bool truth, bool swap) {
    jump(truth, immediate ? Op::kJumpIfLessEqualImm : Op::kJumpIfLessEqual,
         immediate ? Op::kJumpUnlessLessEqualImm : Op::kJumpUnlessLessEqual, swap, label);
  };
  if (relation == "=" || relation == "not=") {
    jump(when == (relation == "="), immediate ? Op::kJumpIfEqualImm : Op::kJumpIfEqual,
         immediate ? Op::kJumpUnlessEqualImm : Op::kJumpUnlessEqual, false, label);
  } else if (relation == "<") {
    less(when, label);
  } else if (relation == ">") {
    jump(when, immediate ? Op::kJumpIfGreaterImm : Op::kJumpIfLess,
         immediate ? Op::kJumpUnlessGreaterImm : Op::kJumpUnlessLess, !immediate, label);
  } else if (relation == "==") {
    // Across categories, as in (== 1 1.0): not less, and at most.
    const Label unequal = code_.label();
    less(true, when ? unequal : label);
    at_most(when, false);
    code_.bind(unequal);
  } else {
    at_most(when, relation == ">=");
  }
}

}  // namespace warrant::lang::lisp
