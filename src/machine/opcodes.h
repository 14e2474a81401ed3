// The instruction set, declared once for the builder, validator and interpreter.
//
// An instruction has operands a, b (16 bits) and c (24 bits, signed). Below, a bare letter is the
// register that the operand names. A call takes the function in register a and its arguments in
// the registers after it, leaves its result in a, and destroys every register above a.
#pragma once

#include <cstdint>
#include <string_view>

namespace warrant::machine {

enum class Operand : std::uint8_t {
  kNone,
  kRegister,
  kNumber,  // signed
  kCount,   // of the consecutive registers that the instruction reads
  kIndex,
  kConstant,
  kCapture,
  kGlobal,
  kShape,
  kField,
  kTarget,
};

// clang-format off
#define WARRANT_OPCODES(X) \
  X(Move,           Register, Register, None)     /* a = b */ \
  X(LoadNil,        Register, None,     None) \
  X(LoadBool,       Register, None,     Number)   /* a = (c != 0) */ \
  X(LoadInt,        Register, None,     Number) \
  X(LoadEmpty,      Register, None,     None)     /* a = the empty list */ \
  X(LoadConstant,   Register, None,     Constant) \
  X(LoadSelf,       Register, None,     None)     /* a = the running closure */ \
  X(GetCapture,     Register, None,     Capture) \
  X(SetCapture,     Register, Register, Index)    /* capture c of closure a = b; ties a knot */ \
  X(GetGlobal,      Register, None,     Global) \
  X(SetGlobal,      Register, None,     Global) \
  X(Closure,        Register, Register, Constant) /* a = function c, capturing b, b+1... */ \
  /* Any numbers. Overflow and mixed or other kinds go to Dialect::arithmetic. */ \
  X(Add,            Register, Register, Register) /* a = b + c */ \
  X(Subtract,       Register, Register, Register) \
  X(Multiply,       Register, Register, Register) \
  X(Divide,         Register, Register, Register) /* integers: towards zero */ \
  X(Remainder,      Register, Register, Register) /* has the sign of b */ \
  X(Modulo,         Register, Register, Register) /* has the sign of c */ \
  X(Negate,         Register, Register, None) \
  X(AddImm,         Register, Register, Number) \
  X(MultiplyImm,    Register, Register, Number) \
  X(ModuloImm,      Register, Register, Number)   /* c > 0 */ \
  X(BitAnd,         Register, Register, Register) \
  X(BitOr,          Register, Register, Register) \
  X(BitXor,         Register, Register, Register) \
  X(ShiftLeft,      Register, Register, Register) /* counts outside 0..63 go to the dialect */ \
  X(ShiftRight,     Register, Register, Register) /* keeps the sign */ \
  /* Operands known to be integers, unchecked; results wrap. */ \
  X(AddInt,         Register, Register, Register) \
  X(SubtractInt,    Register, Register, Register) \
  X(MultiplyInt,    Register, Register, Register) \
  X(AddIntImm,      Register, Register, Number) \
  X(MultiplyIntImm, Register, Register, Number) \
  X(DivideIntImm,   Register, Register, Number)   /* c > 0 */ \
  X(RemainderIntImm,Register, Register, Number)   /* c > 0 */ \
  /* Operands known to be floats, unchecked. */ \
  X(AddFloat,       Register, Register, Register) \
  X(SubtractFloat,  Register, Register, Register) \
  X(MultiplyFloat,  Register, Register, Register) \
  X(DivideFloat,    Register, Register, Register) \
  /* Any values: two integers or two floats at once, others through the dialect. */ \
  X(Equal,          Register, Register, Register) \
  X(Less,           Register, Register, Register) \
  X(LessEqual,      Register, Register, Register) \
  X(Not,            Register, Register, None) \
  X(Jump,           None,     None,     Target) \
  X(Loop,           None,     None,     Target)   /* the only jump backwards; costs a step */ \
  X(JumpIfTrue,     Register, None,     Target) \
  X(JumpIfFalse,    Register, None,     Target)   /* nil or false */ \
  X(JumpIfNil,      Register, None,     Target) \
  X(JumpUnlessNil,  Register, None,     Target) \
  X(JumpIfEmpty,    Register, None,     Target) \
  X(JumpUnlessEmpty,Register, None,     Target) \
  X(JumpUnlessShape,Register, Shape,    Target) \
  X(JumpIfEqual,         Register, Register, Target) \
  X(JumpUnlessEqual,     Register, Register, Target) \
  X(JumpIfLess,          Register, Register, Target) /* a < b */ \
  X(JumpUnlessLess,      Register, Register, Target) \
  X(JumpIfLessEqual,     Register, Register, Target) \
  X(JumpUnlessLessEqual, Register, Register, Target) \
  X(JumpIfEqualImm,      Register, Number,   Target) \
  X(JumpUnlessEqualImm,  Register, Number,   Target) \
  X(JumpIfLessImm,       Register, Number,   Target) \
  X(JumpUnlessLessImm,   Register, Number,   Target) \
  X(JumpIfLessEqualImm,  Register, Number,   Target) \
  X(JumpUnlessLessEqualImm, Register, Number, Target) \
  X(JumpIfGreaterImm,    Register, Number,   Target) /* NaN is neither greater nor less */ \
  X(JumpUnlessGreaterImm, Register, Number,  Target) \
  X(Cons,           Register, Register, Register) /* a = b :: c */ \
  X(Head,           Register, Register, None) \
  X(Tail,           Register, Register, None) \
  X(Uncons,         Register, Register, Register) /* a = head of c, b = tail of c */ \
  X(Append,         Register, Register, Register) /* two strings or two lists */ \
  X(Concat,         Register, Register, Count)    /* a = the c strings from b on */ \
  X(Record,         Register, Register, Shape)    /* a = shape c with the fields from b on */ \
  X(Field,          Register, Register, Index)    /* a = field number c of b */ \
  X(FieldNamed,     Register, Register, Field)    /* the same where the shape is not known */ \
  X(WithField,      Register, Register, Field)    /* a = a copy of a whose field c is b */ \
  X(Call,           Register, Count,    None) \
  X(CallGlobal,     Register, Count,    Global)   /* loads a from the global first */ \
  X(CallBuiltin,    Register, Count,    Constant) /* the validator checks the count */ \
  X(TailCall,       Register, Count,    None) \
  X(TailCallGlobal, Register, Count,    Global) \
  X(Return,         Register, None,     None) \
  X(Throw,          Register, None,     None) \
  X(Halt,           None,     None,     None)     /* returns to C++; no function contains it */
// clang-format on

enum class Op : std::uint8_t {
#define WARRANT_ENUMERATOR(name, a, b, c) k##name,
  WARRANT_OPCODES(WARRANT_ENUMERATOR)
#undef WARRANT_ENUMERATOR
};

struct OpInfo {
  std::string_view name;
  Operand a, b, c;
};

[[nodiscard]] const OpInfo& info(Op op);

// A register operand is stored doubled, so that one scaled address reaches its 16 bytes.
// A target is stored relative to the next instruction.
struct Instruction {
  std::int32_t op_and_c;
  std::uint16_t a;
  std::uint16_t b;

  [[nodiscard]] constexpr Op op() const { return static_cast<Op>(op_and_c & 0xFF); }
  [[nodiscard]] constexpr std::int32_t c() const { return op_and_c >> 8; }
  [[nodiscard]] constexpr std::int16_t signed_b() const { return static_cast<std::int16_t>(b); }
};

[[nodiscard]] constexpr bool fits_b(std::int64_t number) { return number >= INT16_MIN && number <= INT16_MAX; }
[[nodiscard]] constexpr bool fits_c(std::int64_t number) { return number >= -(1 << 23) && number < (1 << 23); }

}  // namespace warrant::machine
