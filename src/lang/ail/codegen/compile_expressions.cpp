#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "lang/ail/codegen/compiler.h"
#include "lang/ail/library/library.h"

namespace warrant::lang::ail {
namespace {

using machine::Op;

// A longer literal is built item by item, rather than from as many registers.
constexpr std::size_t kShortList = 16;

struct Instructions {
  Op any;
  Op on_ints;
  Op on_floats;
};

Instructions instructions_for(Operator op) {
  const auto always = [](Op only) { return Instructions{only, only, only}; };
  switch (op) {
    case Operator::kAdd:
      return {Op::kAdd, Op::kAddInt, Op::kAddFloat};
    case Operator::kSubtract:
      return {Op::kSubtract, Op::kSubtractInt, Op::kSubtractFloat};
    case Operator::kMultiply:
      return {Op::kMultiply, Op::kMultiplyInt, Op::kMultiplyFloat};
    case Operator::kDivide:
      return {Op::kDivide, Op::kDivide, Op::kDivideFloat};
    case Operator::kRemainder:
      return always(Op::kRemainder);
    case Operator::kBitAnd:
      return always(Op::kBitAnd);
    case Operator::kBitXor:
      return always(Op::kBitXor);
    case Operator::kShiftLeft:
      return always(Op::kShiftLeft);
    case Operator::kShiftRight:
      return always(Op::kShiftRight);
    case Operator::kCons:
      return always(Op::kCons);
    default:
      return always(Op::kAppend);
  }
}

// The instruction for `x op constant` on integers, and the operand that stands for the constant.
std::optional<std::pair<Op, int>> immediate_form(Operator op, const Expr& constant) {
  if (constant.kind != Expr::Kind::kInt || !machine::fits_c(constant.integer) || !machine::fits_c(-constant.integer)) {
    return std::nullopt;
  }
  const int n = static_cast<int>(constant.integer);
  if (op == Operator::kAdd || op == Operator::kSubtract) return {{Op::kAddIntImm, op == Operator::kAdd ? n : -n}};
  if (op == Operator::kMultiply) return {{Op::kMultiplyIntImm, n}};
  if (op == Operator::kDivide && n > 0) return {{Op::kDivideIntImm, n}};
  if (op == Operator::kRemainder && n > 0) return {{Op::kRemainderIntImm, n}};
  return std::nullopt;
}

}  // namespace

void Compiler::put(const Expr& expr, int to) {
  switch (expr.kind) {
    case Expr::Kind::kIf:
      return choice(expr, to);
    case Expr::Kind::kMatch:
      return match(expr, to);
    case Expr::Kind::kBlock:
      return block(expr, to);
    case Expr::Kind::kCall:
      return call(expr, to);
    default:
      break;
  }
  const Temporaries temporaries(*this);
  if (to != kReturn) return put_value(expr, to);
  if (expr.kind != Expr::Kind::kBinary || (expr.op != Operator::kAnd && expr.op != Operator::kOr)) {
    return code_.emit(Op::kReturn, operand(expr));
  }
  // The right side of && and || is in tail position.
  const bool decisive = expr.op == Operator::kOr;
  const Label decided = code_.label();
  jump_if(*expr.parts[0], decisive, decided);
  put(*expr.parts[1], kReturn);
  code_.bind(decided);
  code_.load(top_, Value::boolean(decisive));
  code_.emit(Op::kReturn, top_);
}

void Compiler::put_value(const Expr& expr, int to) {
  switch (expr.kind) {
    case Expr::Kind::kName:
      return name(expr, to);
    case Expr::Kind::kInterpolation:
      return interpolation(expr, to);
    case Expr::Kind::kList:
    case Expr::Kind::kArray:
      return list(expr, to);
    case Expr::Kind::kTuple:
    case Expr::Kind::kRecord:
      return record(expr, to);
    case Expr::Kind::kUpdate:
      return update(expr, to);
    case Expr::Kind::kField: {
      const int subject = operand(*expr.parts[0]);
      if (expr.constructor == nullptr) return load_field(to, subject, expr.parts[0]->type, expr.name.text);
      code_.emit(Op::kField, top_, subject, 0);
      return load_field(to, top_, expr.constructor->fields[0], expr.name.text);
    }
    case Expr::Kind::kUnary:
      return unary(expr, to);
    case Expr::Kind::kBinary:
      return binary(expr, to);
    case Expr::Kind::kForall:
      return truth(expr, to);
    case Expr::Kind::kLambda:
      return lambda(expr, to, nullptr);
    case Expr::Kind::kTry:
      return attempt(expr, to);
    default:
      return code_.load(to, literal(expr));
  }
}

int Compiler::push(const Expr& expr) {
  put(expr, top_);
  return top_++;
}

// A register that holds the value: a variable's own, or a new one.
int Compiler::operand(const Expr& expr) {
  const auto local = registers_.find(expr.local);
  return local != registers_.end() ? local->second : push(expr);
}

void Compiler::deliver(int from, int to) {
  if (to == kReturn) {
    code_.emit(Op::kReturn, from);
  } else if (from != to) {
    code_.emit(Op::kMove, to, from);
  }
}

Value Compiler::literal(const Expr& expr) {
  if (expr.kind == Expr::Kind::kString) return machine_.heap().string(expr.name.text);
  if (expr.kind == Expr::Kind::kBool) return Value::boolean(expr.integer != 0);
  if (expr.kind == Expr::Kind::kFloat) return Value::real(expr.real);
  return resolve(expr.type)->is(Primitive::kFloat) ? Value::real(static_cast<double>(expr.integer))
                                                   : Value::integer(expr.integer);
}

void Compiler::name(const Expr& expr, int to) {
  if (expr.local != nullptr) return load_local(expr.local, to);
  if (expr.constructor != nullptr) return code_.load(to, linker_.constructor_value(*expr.constructor));
  at(expr.span);
  code_.emit(Op::kGetGlobal, to, 0, linker_.slot_of(*expr.global));
}

void Compiler::interpolation(const Expr& expr, int to) {
  const int first = top_;
  for (const Expr* part : expr.parts) {
    if (part->kind == Expr::Kind::kString || resolve(part->type)->is(Primitive::kString)) {
      push(*part);
      continue;
    }
    const int base = top_++;
    put(*part, top_);
    at(part->span);
    code_.call_builtin(base, 1, *find_builtin("std/prelude", "show"));
  }
  at(expr.span);
  expr.parts.size() == 1 ? deliver(first, to) : code_.emit(Op::kConcat, to, first, top_ - first);
}

void Compiler::list(const Expr& expr, int to) {
  const int base = top_;
  if (expr.kind == Expr::Kind::kList && expr.parts.size() <= kShortList) {
    for (const Expr* item : expr.parts) push(*item);
    at(expr.span);
    code_.emit(Op::kLoadEmpty, expr.parts.empty() ? to : top_);
    for (int item = top_ - 1; item >= base; --item) code_.emit(Op::kCons, item == base ? to : top_, item, top_);
    return;
  }
  // Room for two calls, the inner of which leaves its result as the outer one's argument.
  const int reversed = base + 2;
  top_ = reversed + 1;
  code_.emit(Op::kLoadEmpty, reversed);
  for (const Expr* item : expr.parts) {
    const Temporaries temporaries(*this);
    code_.emit(Op::kCons, reversed, operand(*item), reversed);
  }
  at(expr.span);
  code_.call_builtin(base + 1, 1, *find_builtin("std/list", "_finish"));
  if (expr.kind == Expr::Kind::kList) return deliver(base + 1, to);
  code_.call_builtin(base, 1, *find_builtin("std/array", "fromList"));
  deliver(base, to);
}

// Fields are computed in the order written, and stored in the order of their names.
void Compiler::record(const Expr& expr, int to) {
  if (expr.parts.empty()) return code_.emit(Op::kLoadNil, to);
  const int first = top_;
  std::vector<std::string> labels;
  labels.reserve(expr.labels.size());
  for (const Name& label : expr.labels) labels.push_back(label.text);
  std::ranges::sort(labels);
  if (!labels.empty()) top_ += static_cast<int>(labels.size());
  for (std::size_t i = 0; i < expr.parts.size(); ++i) {
    if (labels.empty()) {
      push(*expr.parts[i]);
    } else {
      put(*expr.parts[i],
          first + static_cast<int>(std::ranges::lower_bound(labels, expr.labels[i].text) - labels.begin()));
    }
  }
  Runtime& runtime = linker_.runtime();
  at(expr.span);
  code_.emit(Op::kRecord, to, first,
             labels.empty() ? runtime.tuple_shape(expr.parts.size()) : runtime.record_shape(labels));
}

void Compiler::update(const Expr& expr, int to) {
  const int copy = push(*expr.parts[0]);
  for (std::size_t i = 0; i < expr.labels.size(); ++i) {
    const Temporaries temporaries(*this);
    const int value = operand(*expr.parts[i + 1]);
    at(expr.span);
    code_.emit(Op::kWithField, copy, value, machine_.field(expr.labels[i].text));
  }
  deliver(copy, to);
}

void Compiler::load_field(int to, int from, Type* record_type, const std::string& label) {
  const RecordFields all = record_fields(record_type);
  if (all.rest != nullptr) return code_.emit(Op::kFieldNamed, to, from, machine_.field(label));
  code_.emit(Op::kField, to, from, static_cast<int>(std::distance(all.fields.begin(), all.fields.find(label))));
}

void Compiler::unary(const Expr& expr, int to) {
  const int value = operand(*expr.parts[0]);
  if (expr.op != Operator::kBitNot) return code_.emit(expr.op == Operator::kNot ? Op::kNot : Op::kNegate, to, value);
  code_.load(top_, Value::integer(-1));
  code_.emit(Op::kBitXor, to, value, top_);
}

void Compiler::binary(const Expr& expr, int to) {
  if (is_condition(expr.op)) return truth(expr, to);
  const Type& type = *resolve(expr.parts[0]->type);
  const Expr* left = expr.parts[0];
  const Expr* right = expr.parts[1];
  const bool unchecked = !linker_.options().exact_arithmetic;
  if (unchecked && type.is(Primitive::kInt)) {
    if (left->kind == Expr::Kind::kInt && (expr.op == Operator::kAdd || expr.op == Operator::kMultiply))
      std::swap(left, right);
    if (const auto immediate = immediate_form(expr.op, *right))
      return code_.emit(immediate->first, to, operand(*left), immediate->second);
  }
  const int x = operand(*left);
  const int y = operand(*right);
  const Instructions choices = instructions_for(expr.op);
  Op op = type.is(Primitive::kInt) ? choices.on_ints : choices.any;
  if (type.is(Primitive::kFloat)) op = choices.on_floats;
  at(expr.span);
  code_.emit(unchecked ? op : choices.any, to, x, y);
}

}  // namespace warrant::lang::ail
