// The dispatch loop. Before editing it, know that:
// - `pc` and `base` live in processor registers. Anything that may unwind, collect or call back
//   must come after SAVE(), which tells the frame where it is.
// - Operands were validated by the builder, but the kinds of values were not. An instruction that
//   follows a pointer checks the kind first.
// - The collector clears registers that no instruction will read. liveness.cpp must know what a new
//   instruction reads beyond the registers that its operands name, and whether it reads `a`.
// - Each instruction ends in its own indirect jump, which the processor predicts far better than
//   the single jump of a switch. That is why this is one long function.
#include <array>
#include <compare>
#include <cstdint>
#include <span>

#include "machine/machine.h"
#include "machine/opcodes.h"

namespace warrant::machine {
namespace {

[[gnu::always_inline]] inline Value& register_at(Value* base, std::size_t doubled) {
  return *reinterpret_cast<Value*>(reinterpret_cast<std::uint64_t*>(base) + doubled);
}

// A plain copy loads the kind as a whole word, and so stalls on the byte that the last instruction stored there.
[[gnu::always_inline]] inline Value read_fields(const Value& value) { return {value.kind(), value.bits()}; }

// Division of 32-bit numbers is several times faster on many processors.
[[gnu::always_inline]] inline bool both_small(std::int64_t x, std::int64_t y) {
  return static_cast<std::uint64_t>(x | y) >> 32U == 0;
}

// These three need a positive divisor.
[[gnu::always_inline]] inline std::int64_t quotient_of(std::int64_t x, std::int64_t y) {
  return both_small(x, y) ? std::int64_t{static_cast<std::uint32_t>(x) / static_cast<std::uint32_t>(y)} : x / y;
}

[[gnu::always_inline]] inline std::int64_t remainder_of(std::int64_t x, std::int64_t y) {
  return both_small(x, y) ? std::int64_t{static_cast<std::uint32_t>(x) % static_cast<std::uint32_t>(y)} : x % y;
}

[[gnu::always_inline]] inline std::int64_t modulo_of(std::int64_t x, std::int64_t y) {
  const std::int64_t remainder = remainder_of(x, y);
  return remainder < 0 ? remainder + y : remainder;
}

}  // namespace

// NOLINTBEGIN
// clang-format off
#define RA register_at(base, pc[-1].a)
#define RB register_at(base, pc[-1].b)
#define RC register_at(base, static_cast<std::size_t>(pc[-1].c()))
#define C (pc[-1].c())
#define INDEX (static_cast<std::size_t>(pc[-1].c()))
#define SAVE() (frame->pc = pc)
#define NEXT() goto* targets[static_cast<std::size_t>((pc++)->op())]
#define JUMP_IF(condition) if (condition) { pc += C; NEXT(); } NEXT()
#define EXPECT(condition, what) if (!(condition)) [[unlikely]] { SAVE(); fail_type(what); }
#define SLOW_ARITHMETIC(op, x, y) SAVE(); RA = dialect_.arithmetic(*this, Op::op, x, y); NEXT()

#define CHECKED(op, overflows, symbol, right) { \
  const Value x = read_fields(RB); \
  const Value y = read_fields(right); \
  std::int64_t n; \
  if (x.is_int() && y.is_int() && !overflows(x.as_int(), y.as_int(), &n)) [[likely]] { RA = Value::integer(n); NEXT(); } \
  if (x.is_float() && y.is_float()) { RA = Value::real(x.as_float() symbol y.as_float()); NEXT(); } \
  SLOW_ARITHMETIC(op, x, y); }

#define ON_INTEGERS(op, right, condition, result) { \
  const Value x = read_fields(RB); \
  const Value y = read_fields(right); \
  if (x.is_int() && y.is_int() && (condition)) [[likely]] { RA = Value::integer(result); NEXT(); } \
  SLOW_ARITHMETIC(op, x, y); }

// Runs `then(truth)`, which must end in a dispatch, on the outcome of a comparison.
#define COMPARE(left, symbol, right, slow, then) { \
  const Value x = read_fields(left); \
  const Value y = read_fields(right); \
  if (x.is_int() && y.is_int()) [[likely]] { then(x.as_int() symbol y.as_int()); } \
  if (x.is_float() && y.is_float()) { then(x.as_float() symbol y.as_float()); } \
  SAVE(); \
  then(slow); }
#define EQUAL(left, right, then) COMPARE(left, ==, right, dialect_.equal(*this, x, y), then)
#define LESS(left, right, then) COMPARE(left, <, right, std::is_lt(dialect_.order(*this, x, y)), then)
#define LESS_EQUAL(left, right, then) COMPARE(left, <=, right, std::is_lteq(dialect_.order(*this, x, y)), then)
#define GREATER(left, right, then) COMPARE(left, >, right, std::is_gt(dialect_.order(*this, x, y)), then)
#define JUMP_UNLESS(condition) JUMP_IF(!(condition))
#define STORE(condition) RA = Value::boolean(condition); NEXT()
#define IMM Value::integer(pc[-1].signed_b())

#define LOAD_GLOBAL() \
  if (globals_[INDEX].is(Kind::kUnbound)) [[unlikely]] { SAVE(); dialect_.bind_global(*this, C); } \
  RA.assign(globals_[INDEX])

#define START(function) \
  pc = function->code.data(); \
  if (!meter_.spend()) [[unlikely]] { SAVE(); pause(); } \
  NEXT()

#define CALL() { \
  Value* const callee = &RA; \
  const std::size_t count = pc[-1].b; \
  SAVE(); \
  if (!callee->is(Kind::kClosure)) { *callee = call_native(read_fields(*callee), {callee + 1, count}); NEXT(); } \
  const Function* function = callee->as<Closure>()->function; \
  base = callee + 1; \
  if (function->arity != count) [[unlikely]] function = &adapt_arguments(base, count); \
  if (frame == last_frame_) [[unlikely]] fail_too_deep(); \
  if (base + function->registers > stack_limit_) [[unlikely]] make_room(base + function->registers); \
  frame_ = ++frame; \
  frame->base = base; \
  frame->function = function; \
  START(function); }

#define RETURN(value) \
  base[-1].assign(value); \
  frame_ = --frame; \
  base = frame->base; \
  pc = frame->pc; \
  NEXT()

#define TAIL_CALL() { \
  Value* const callee = &RA; \
  std::size_t count = pc[-1].b; \
  SAVE(); \
  if (!callee->is(Kind::kClosure)) { RETURN(call_native(read_fields(*callee), {callee + 1, count})); } \
  const Function* function = callee->as<Closure>()->function; \
  if (function->arity != count) [[unlikely]] { \
    function = &adapt_arguments(callee + 1, count); \
    if (function->arity != count) count = function->parameters + 1; \
  } \
  if (base + function->registers > stack_limit_) [[unlikely]] make_room(base + function->registers); \
  for (std::size_t i = 0; i <= count; ++i) (base - 1)[i].assign(callee[i]); \
  frame->function = function; \
  START(function); }

#if !defined(__clang__)
// These passes merge the jumps that end each instruction back into one.
__attribute__((optimize("no-crossjumping", "no-gcse", "no-tree-vectorize")))
#endif
void Machine::interpret() {
#define WARRANT_TARGET(name, a, b, c) &&name,
  static const void* const targets[] = {WARRANT_OPCODES(WARRANT_TARGET)};
#undef WARRANT_TARGET

  Frame* frame = frame_;
  Value* base = frame->base;
  const Instruction* pc = frame->pc;
  NEXT();

Move:         RA.assign(RB); NEXT();
LoadNil:      RA = Value(); NEXT();
LoadBool:     RA = Value::boolean(C != 0); NEXT();
LoadInt:      RA = Value::integer(C); NEXT();
LoadEmpty:    RA = Value::list(nullptr); NEXT();
LoadConstant: RA = frame->function->constants[INDEX]; NEXT();
LoadSelf:     RA.assign(base[-1]); NEXT();
GetCapture:   RA = base[-1].as<machine::Closure>()->captures()[INDEX]; NEXT();
SetCapture:
  EXPECT(RA.is(Kind::kClosure) && INDEX < RA.as<Object>()->size, "a closure");
  RA.as<machine::Closure>()->captures()[INDEX] = RB;
  NEXT();
GetGlobal:    LOAD_GLOBAL(); NEXT();
SetGlobal:    globals_[INDEX] = RA; NEXT();
Closure: {
  SAVE();
  const Function& inner = frame->function->constants[INDEX].host<Function>();
  RA = heap_.closure(inner, {&RB, inner.captures});
  NEXT();
}

Add:         CHECKED(kAdd, __builtin_add_overflow, +, RC)
Subtract:    CHECKED(kSubtract, __builtin_sub_overflow, -, RC)
Multiply:    CHECKED(kMultiply, __builtin_mul_overflow, *, RC)
AddImm:      CHECKED(kAdd, __builtin_add_overflow, +, Value::integer(C))
MultiplyImm: CHECKED(kMultiply, __builtin_mul_overflow, *, Value::integer(C))
Divide:      ON_INTEGERS(kDivide, RC, y.as_int() > 0, quotient_of(x.as_int(), y.as_int()))
Remainder:   ON_INTEGERS(kRemainder, RC, y.as_int() > 0, remainder_of(x.as_int(), y.as_int()))
Modulo:      ON_INTEGERS(kModulo, RC, y.as_int() > 0, modulo_of(x.as_int(), y.as_int()))
ModuloImm:   ON_INTEGERS(kModulo, Value::integer(C), true, modulo_of(x.as_int(), y.as_int()))
Negate:      ON_INTEGERS(kNegate, RB, x.as_int() != INT64_MIN, -x.as_int())
BitAnd:      ON_INTEGERS(kBitAnd, RC, true, x.as_int() & y.as_int())
BitOr:       ON_INTEGERS(kBitOr, RC, true, x.as_int() | y.as_int())
BitXor:      ON_INTEGERS(kBitXor, RC, true, x.as_int() ^ y.as_int())
ShiftLeft:   ON_INTEGERS(kShiftLeft, RC, y.bits() < 64, static_cast<std::int64_t>(x.bits() << y.bits()))
ShiftRight:  ON_INTEGERS(kShiftRight, RC, y.bits() < 64, x.as_int() >> y.bits())

AddInt:          RA = Value(Kind::kInt, RB.bits() + RC.bits()); NEXT();
SubtractInt:     RA = Value(Kind::kInt, RB.bits() - RC.bits()); NEXT();
MultiplyInt:     RA = Value(Kind::kInt, RB.bits() * RC.bits()); NEXT();
AddIntImm:       RA = Value(Kind::kInt, RB.bits() + static_cast<std::uint64_t>(C)); NEXT();
MultiplyIntImm:  RA = Value(Kind::kInt, RB.bits() * static_cast<std::uint64_t>(C)); NEXT();
DivideIntImm:    RA = Value::integer(quotient_of(RB.as_int(), C)); NEXT();
RemainderIntImm: RA = Value::integer(remainder_of(RB.as_int(), C)); NEXT();
AddFloat:        RA = Value::real(RB.as_float() + RC.as_float()); NEXT();
SubtractFloat:   RA = Value::real(RB.as_float() - RC.as_float()); NEXT();
MultiplyFloat:   RA = Value::real(RB.as_float() * RC.as_float()); NEXT();
DivideFloat:     RA = Value::real(RB.as_float() / RC.as_float()); NEXT();

Equal:     EQUAL(RB, RC, STORE)
Less:      LESS(RB, RC, STORE)
LessEqual: LESS_EQUAL(RB, RC, STORE)
Not:       STORE(!RB.truthy());

Loop:
  if (!meter_.spend()) [[unlikely]] { SAVE(); pause(); }
  pc += C;
  NEXT();
Jump:                   pc += C; NEXT();
JumpIfTrue:             JUMP_IF(RA.truthy());
JumpIfFalse:            JUMP_UNLESS(RA.truthy());
JumpIfNil:              JUMP_IF(RA.is_nil());
JumpUnlessNil:          JUMP_UNLESS(RA.is_nil());
JumpIfEmpty:            JUMP_IF(RA.bits() == 0);
JumpUnlessEmpty:        JUMP_UNLESS(RA.bits() == 0);
JumpUnlessShape:        JUMP_UNLESS(RA.is(Kind::kRecord) && RA.as<Object>()->tag == pc[-1].b);
JumpIfEqual:            EQUAL(RA, RB, JUMP_IF)
JumpUnlessEqual:        EQUAL(RA, RB, JUMP_UNLESS)
JumpIfLess:             LESS(RA, RB, JUMP_IF)
JumpUnlessLess:         LESS(RA, RB, JUMP_UNLESS)
JumpIfLessEqual:        LESS_EQUAL(RA, RB, JUMP_IF)
JumpUnlessLessEqual:    LESS_EQUAL(RA, RB, JUMP_UNLESS)
JumpIfEqualImm:         EQUAL(RA, IMM, JUMP_IF)
JumpUnlessEqualImm:     EQUAL(RA, IMM, JUMP_UNLESS)
JumpIfLessImm:          LESS(RA, IMM, JUMP_IF)
JumpUnlessLessImm:      LESS(RA, IMM, JUMP_UNLESS)
JumpIfLessEqualImm:     LESS_EQUAL(RA, IMM, JUMP_IF)
JumpUnlessLessEqualImm: LESS_EQUAL(RA, IMM, JUMP_UNLESS)
JumpIfGreaterImm:       GREATER(RA, IMM, JUMP_IF)
JumpUnlessGreaterImm:   GREATER(RA, IMM, JUMP_UNLESS)

Cons:
  EXPECT(RC.is(Kind::kList), "a list");
  SAVE();
  RA = Value::list(heap_.cons(RB, RC.as_list()));
  NEXT();
Head:
  EXPECT(RB.is(Kind::kList) && RB.bits() != 0, "a list with an item");
  RA = RB.as_list()->head();
  NEXT();
Tail:
  EXPECT(RB.is(Kind::kList) && RB.bits() != 0, "a list with an item");
  RA = Value::list(RB.as_list()->tail);
  NEXT();
Uncons: {
  EXPECT(RC.is(Kind::kList) && RC.bits() != 0, "a list with an item");
  const machine::Cons* cell = RC.as_list();
  RA = cell->head();
  RB = Value::list(cell->tail);
  NEXT();
}
Append: SAVE(); RA = append(RB, RC); NEXT();
Concat:
  for (std::size_t i = 0; i < INDEX; ++i) EXPECT((&RB)[i].is(Kind::kString), "a string");
  SAVE();
  RA = heap_.concat({&RB, INDEX});
  NEXT();
Record: SAVE(); RA = record(C, {&RB, shapes_[INDEX].size}); NEXT();
Field:
  EXPECT(RB.is(Kind::kRecord) && INDEX < RB.as<Object>()->size, "a record with that field");
  RA.assign(RB.slot(INDEX));
  NEXT();
FieldNamed: SAVE(); RA = named_field(RB, C); NEXT();
WithField: {
  EXPECT(RA.is(Kind::kRecord), "a record");
  SAVE();
  const Value copy = record(RA.as<Object>()->tag, RA.slots());
  named_field(copy, C) = RB;
  RA = copy;
  NEXT();
}

Call:           CALL()
CallGlobal:     LOAD_GLOBAL(); CALL()
TailCall:       TAIL_CALL()
TailCallGlobal: LOAD_GLOBAL(); TAIL_CALL()
CallBuiltin:
  SAVE();
  RA = frame->function->constants[INDEX].as<const Builtin>()->function(*this, {&RA + 1, pc[-1].b});
  NEXT();
Return: RETURN(RA);
Throw:  SAVE(); raise(RA);
Halt:   return;
}

#undef RA
#undef RB
#undef RC
#undef C
#undef INDEX
#undef IMM
// clang-format on
// NOLINTEND

}  // namespace warrant::machine
