#include "machine/dialect.h"

#include <cmath>

#include "machine/machine.h"

namespace warrant::machine {
namespace {

constexpr std::uint64_t kWordBits = 64;

Value wrapping_arithmetic(Machine& machine, Op op, Value left, Value right) {
  const auto wrapped = [](std::uint64_t bits) { return Value(Kind::kInt, bits); };
  switch (op) {
    case Op::kAdd:
      return wrapped(left.bits() + right.bits());
    case Op::kSubtract:
      return wrapped(left.bits() - right.bits());
    case Op::kMultiply:
      return wrapped(left.bits() * right.bits());
    case Op::kNegate:
      return wrapped(0 - left.bits());
    case Op::kBitAnd:
      return wrapped(left.bits() & right.bits());
    case Op::kBitOr:
      return wrapped(left.bits() | right.bits());
    case Op::kBitXor:
      return wrapped(left.bits() ^ right.bits());
    case Op::kShiftLeft:
      return wrapped(right.bits() < kWordBits ? left.bits() << right.bits() : 0);
    case Op::kShiftRight:
      return Value::integer(left.as_int() >> std::min(right.bits(), kWordBits - 1));
    default:
      break;
  }
  const std::int64_t divisor = right.as_int();
  if (divisor == 0) machine.fail(FaultKind::kDivisionByZero, "division by zero");
  if (op == Op::kDivide) return divisor == -1 ? wrapped(0 - left.bits()) : Value::integer(left.as_int() / divisor);
  const std::int64_t remainder = divisor == -1 ? 0 : left.as_int() % divisor;
  const bool flip = op == Op::kModulo && remainder != 0 && (remainder < 0) != (divisor < 0);
  return Value::integer(flip ? remainder + divisor : remainder);
}

Value float_arithmetic(Machine& machine, Op op, double left, double right) {
  switch (op) {
    case Op::kAdd:
      return Value::real(left + right);
    case Op::kSubtract:
      return Value::real(left - right);
    case Op::kMultiply:
      return Value::real(left * right);
    case Op::kDivide:
      return Value::real(left / right);
    case Op::kRemainder:
      return Value::real(std::fmod(left, right));
    case Op::kModulo:
      return Value::real(left - (std::floor(left / right) * right));
    case Op::kNegate:
      return Value::real(-left);
    default:
      machine.fail(FaultKind::kType, "expected two integers");
  }
}

// `parts` compares a pair of items, so that a dialect's own rules reach into containers.
template <typename CompareParts>
std::partial_ordering compare_structure(Machine& machine, Value left, Value right, const CompareParts& parts) {
  machine.check_native_stack();
  machine.poll();
  if (left.kind() != right.kind()) return std::partial_ordering::unordered;
  switch (left.kind()) {
    case Kind::kNil:
    case Kind::kBool:
    case Kind::kInt:
    case Kind::kChar:
      return left.as_int() <=> right.as_int();
    case Kind::kFloat:
      return left.as_float() <=> right.as_float();
    case Kind::kString:
    case Kind::kBytes:
      return left.text() <=> right.text();
    case Kind::kList: {
      const Cons* x = left.as_list();
      const Cons* y = right.as_list();
      for (; x != nullptr && y != nullptr; x = x->tail, y = y->tail) {
        if (const auto order = parts(x->head(), y->head()); order != 0) return order;
      }
      return static_cast<int>(x != nullptr) <=> static_cast<int>(y != nullptr);
    }
    case Kind::kRecord:
    case Kind::kArray: {
      if (const auto order = left.as<Object>()->tag <=> right.as<Object>()->tag; order != 0) return order;
      const std::span<Value> xs = left.slots();
      const std::span<Value> ys = right.slots();
      for (std::size_t i = 0; i < std::min(xs.size(), ys.size()); ++i) {
        if (const auto order = parts(xs[i], ys[i]); order != 0) return order;
      }
      return xs.size() <=> ys.size();
    }
    default:
      return left.identical(right) ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
  }
}

}  // namespace

Value Dialect::arithmetic(Machine& machine, Op op, Value left, Value right) {
  if (left.is_int() && right.is_int()) return wrapping_arithmetic(machine, op, left, right);
  if (left.is_float() && right.is_float()) return float_arithmetic(machine, op, left.as_float(), right.as_float());
  machine.fail(FaultKind::kType, "expected two integers or two floats");
}

bool Dialect::equal(Machine& machine, Value left, Value right) {
  return compare_structure(machine, left, right, [&](Value x, Value y) {
           return equal(machine, x, y) ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
         }) == 0;
}

std::partial_ordering Dialect::order(Machine& machine, Value left, Value right) {
  return compare_structure(machine, left, right, [&](Value x, Value y) { return order(machine, x, y); });
}

Value Dialect::call(Machine& machine, Value /*callee*/, Args /*args*/) {
  machine.fail(FaultKind::kType, "expected a function");
}

void Dialect::bind_global(Machine& machine, int global) {
  machine.fail(FaultKind::kUnbound, machine.global_name(global) + " is used before it has a value");
}

Value Dialect::rest(Machine& machine, std::span<const Value> items) { return machine.heap().list(items); }

std::optional<Value> Dialect::exception(Machine& /*machine*/, const Fault& fault) {
  return fault.kind == FaultKind::kThrown ? std::optional(fault.value) : std::nullopt;
}

}  // namespace warrant::machine
