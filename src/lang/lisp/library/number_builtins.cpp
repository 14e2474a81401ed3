#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "lang/lisp/data/equality.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/printer.h"

namespace warrant::lang::lisp {
namespace {

using Arithmetic = Value (*)(Runtime&, Value, Value, Overflow);
constexpr Value kZero = Value::integer(0);
constexpr Value kOne = Value::integer(1);

Value checked_number(Runtime& rt, Value value) {
  if (!is_number(value)) rt.throw_cast(value, "a number");
  return value;
}

Value fold(Runtime& rt, Arithmetic operation, Value unit, Args a, Overflow overflow = Overflow::kThrow) {
  if (a.size() == 2) return operation(rt, a[0], a[1], overflow);
  Value result = a.empty() ? unit : checked_number(rt, a[0]);
  for (std::size_t i = 1; i < a.size(); ++i) result = operation(rt, result, a[i], overflow);
  return result;
}

Value minus(Runtime& rt, Args a, Overflow overflow) {
  return a.size() == 1 ? multiply(rt, a[0], Value::integer(-1), overflow) : fold(rt, subtract, {}, a, overflow);
}

Value chain(Runtime& rt, Args a, bool (*holds)(std::partial_ordering)) {
  for (std::size_t i = 1; i < a.size(); ++i) {
    if (!holds(compare_numbers(rt, a[i - 1], a[i]))) return truth(false);
  }
  return truth(true);
}

bool all_equal(Runtime& rt, Args a) {
  return std::ranges::all_of(a.subspan(1), [&](Value other) { return equal(rt, a[0], other); });
}
bool is_nan(Value value) { return value.is_float() && std::isnan(value.as_float()); }

Value extreme(Runtime& rt, Args a, bool (*stays)(std::partial_ordering)) {
  Value best = a[0];
  for (const Value other : a.subspan(1)) best = is_nan(best) || stays(compare_numbers(rt, best, other)) ? best : other;
  return best;
}

bool is_even(Runtime& rt, Value n) {
  if (n.is_int()) return n.bits() % 2 == 0;
  if (!is_integer(n)) rt.throw_new("IllegalArgumentException", "Argument must be an integer: {}", describe(rt, n));
  return equal(rt, remainder(rt, n, Value::integer(2)), kZero);
}

std::uint64_t word(Runtime& rt, Value n) { return static_cast<std::uint64_t>(bits_of(rt, n)); }
constexpr Value from_word(std::uint64_t bits) { return {machine::Kind::kInt, bits}; }

template <typename Operation>
Value fold_bits(Runtime& rt, Args a, Operation operation) {
  std::uint64_t result = word(rt, a[0]);
  for (const Value other : a.subspan(1)) result = operation(result, word(rt, other));
  return from_word(result);
}

template <typename Operation>
Value wrapping(Runtime& rt, Args a, Operation operation, Arithmetic otherwise) {
  return a[0].is_int() && a[1].is_int() ? from_word(operation(a[0].bits(), a[1].bits()))
                                        : otherwise(rt, a[0], a[1], Overflow::kThrow);
}

template <typename Narrow>
Value narrow(Runtime& rt, Value value, std::string_view name) {
  const std::int64_t n = is(value, Type::kChar) ? std::int64_t{value.as_char()} : long_of(rt, value);
  if (!std::in_range<Narrow>(n)) {
    rt.throw_new(name == "int" && value.is_int() ? "ArithmeticException" : "IllegalArgumentException",
                 "Value out of range for {}: {}", name, n);
  }
  return Value::integer(n);
}

int radix_of(Runtime& rt, Value radix) {
  if (long_of(rt, radix) < 2 || long_of(rt, radix) > 36)
    rt.throw_new("NumberFormatException", "A radix must be from 2 to 36");
  return static_cast<int>(long_of(rt, radix));
}

Value parse_long(std::string_view text, int radix) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::int64_t n = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), n, radix);
  return error == std::errc() && end == text.end() ? Value::integer(n) : Value();
}

Value parse_java_double(std::string_view text) {
  text = trim(text);
  const std::string_view digits = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  if (digits.empty() || !(is_digit(digits[0]) || digits[0] == '.' || digits == "NaN" || digits == "Infinity"))
    return {};
  const std::string terminated(text);
  char* end = nullptr;
  const double x = std::strtod(terminated.c_str(), &end);
  const std::string_view suffix(end, terminated.c_str() + terminated.size());
  return end != terminated.c_str() && (suffix.empty() || (suffix.size() == 1 && warrant::contains("dDfF", suffix)))
             ? Value::real(x)
             : Value();
}

std::string_view text_to_parse(Runtime& rt, Value value) {
  if (!is(value, Type::kString))
    rt.throw_new("IllegalArgumentException", "Expected string, got {}", describe(rt, value));
  return value.text();
}

Value number_from(Runtime& rt, Value value, std::string_view suffix) {
  if (!is(value, Type::kString)) return value;
  const std::optional<Value> parsed = parse_number(rt, fmt::format("{}{}", value.text(), suffix));
  if (!parsed) rt.throw_new("NumberFormatException", "For input string: {}", describe(rt, value));
  return *parsed;
}

template <typename Integer>
Value digits_of(Runtime& rt, Integer n, Value radix) {
  std::array<char, 66> buffer{};
  return rt.string({buffer.data(), std::to_chars(buffer.begin(), buffer.end(), n, radix_of(rt, radix)).ptr});
}

constexpr std::array kNumberBuiltins{
    native("+", "[& xs]", "The sum. Throws if longs overflow.",
           [](Runtime& rt, Args a) { return fold(rt, add, kZero, a); }),
    native("-", "[x & ys]", "x less the ys, or the negation of x alone.",
           [](Runtime& rt, Args a) { return minus(rt, a, Overflow::kThrow); }),
    native("*", "[& xs]", "The product. Throws if longs overflow.",
           [](Runtime& rt, Args a) { return fold(rt, multiply, kOne, a); }),
    native("+'", "[& xs]", "The sum, as a big integer if need be.",
           [](Runtime& rt, Args a) { return fold(rt, add, kZero, a, Overflow::kPromote); }),
    native("-'", "[x & ys]", "Like -, giving a big integer if need be.",
           [](Runtime& rt, Args a) { return minus(rt, a, Overflow::kPromote); }),
    native("*'", "[& xs]", "The product, as a big integer if need be.",
           [](Runtime& rt, Args a) { return fold(rt, multiply, kOne, a, Overflow::kPromote); }),
    native("/", "[x & ys]", "x divided by the ys, or the reciprocal of x alone. Integers give ratios.",
           [](Runtime& rt, Args a) {
             if (a.size() == 1) return divide(rt, kOne, a[0]);
             for (const Value divisor : a.subspan(1)) a[0] = divide(rt, a[0], divisor);
             return a[0];
           }),
    native("inc", "[x]", "x plus one.", [](Runtime& rt, Args a) { return add(rt, a[0], kOne); }),
    native("dec", "[x]", "x less one.", [](Runtime& rt, Args a) { return subtract(rt, a[0], kOne); }),
    native("quot", "[x y]", "The quotient, rounded towards zero.",
           [](Runtime& rt, Args a) { return quotient(rt, a[0], a[1]); }),
    native("rem", "[x y]", "The remainder, with the sign of x.",
           [](Runtime& rt, Args a) { return remainder(rt, a[0], a[1]); }),
    native("mod", "[x y]", "The modulus, with the sign of y.",
           [](Runtime& rt, Args a) { return modulo(rt, a[0], a[1]); }),
    native("abs", "[x]", "The absolute value.",
           [](Runtime& rt, Args a) {
             if (a[0].is_float()) return Value::real(std::abs(a[0].as_float()));
             if (a[0].is_int()) return a[0].as_int() < 0 ? from_word(0 - a[0].bits()) : a[0];
             return std::is_lt(compare_numbers(rt, a[0], kZero)) ? minus(rt, a, Overflow::kThrow) : a[0];
           }),
    native("max", "[x & more]", "The greatest number.",
           [](Runtime& rt, Args a) { return extreme(rt, a, [](auto order) { return std::is_gt(order); }); }),
    native("min", "[x & more]", "The least number.",
           [](Runtime& rt, Args a) { return extreme(rt, a, [](auto order) { return std::is_lt(order); }); }),

    native("=", "[x & more]", "Whether all are equal as values.",
           [](Runtime& rt, Args a) { return truth(all_equal(rt, a)); }),
    native("not=", "[x & more]", "The opposite of =.", [](Runtime& rt, Args a) { return truth(!all_equal(rt, a)); }),
    native("==", "[x & more]", "Whether the numbers are equal, whatever their types.",
           [](Runtime& rt, Args a) { return chain(rt, a, [](auto order) { return std::is_eq(order); }); }),
    native("<", "[x & more]", "Whether the numbers increase.",
           [](Runtime& rt, Args a) { return chain(rt, a, [](auto order) { return std::is_lt(order); }); }),
    native("<=", "[x & more]", "Whether the numbers never decrease.",
           [](Runtime& rt, Args a) { return chain(rt, a, [](auto order) { return std::is_lteq(order); }); }),
    native(">", "[x & more]", "Whether the numbers decrease.",
           [](Runtime& rt, Args a) { return chain(rt, a, [](auto order) { return std::is_gt(order); }); }),
    native(">=", "[x & more]", "Whether the numbers never increase.",
           [](Runtime& rt, Args a) { return chain(rt, a, [](auto order) { return std::is_gteq(order); }); }),
    native("compare", "[x y]", "A negative number, zero or a positive number as x comes before, with or after y.",
           [](Runtime& rt, Args a) { return Value::integer(compare(rt, a[0], a[1])); }),
    native("hash", "[x]", "A hash code consistent with =. It differs from Clojure's.",
           [](Runtime& rt, Args a) { return Value::integer(static_cast<std::int32_t>(hash(rt, a[0]))); }),
    native("zero?", "[x]", "Whether x is zero.",
           [](Runtime& rt, Args a) { return truth(std::is_eq(compare_numbers(rt, a[0], kZero))); }),
    native("pos?", "[x]", "Whether x is above zero.",
           [](Runtime& rt, Args a) { return truth(std::is_gt(compare_numbers(rt, a[0], kZero))); }),
    native("neg?", "[x]", "Whether x is below zero.",
           [](Runtime& rt, Args a) { return truth(std::is_lt(compare_numbers(rt, a[0], kZero))); }),
    native("even?", "[n]", "Whether the integer is even.",
           [](Runtime& rt, Args a) { return truth(is_even(rt, a[0])); }),
    native("odd?", "[n]", "Whether the integer is odd.", [](Runtime& rt, Args a) { return truth(!is_even(rt, a[0])); }),

    native("bit-and", "[x y & more]", "Bitwise and.",
           [](Runtime& rt, Args a) { return fold_bits(rt, a, std::bit_and()); }),
    native("bit-or", "[x y & more]", "Bitwise or.",
           [](Runtime& rt, Args a) { return fold_bits(rt, a, std::bit_or()); }),
    native("bit-xor", "[x y & more]", "Bitwise exclusive or.",
           [](Runtime& rt, Args a) { return fold_bits(rt, a, std::bit_xor()); }),
    native("bit-shift-left", "[x n]", "x shifted left by n bits.",
           [](Runtime& rt, Args a) { return from_word(word(rt, a[0]) << (word(rt, a[1]) % 64)); }),
    native("bit-shift-right", "[x n]", "x shifted right by n bits, keeping its sign.",
           [](Runtime& rt, Args a) { return Value::integer(bits_of(rt, a[0]) >> (word(rt, a[1]) % 64)); }),
    native("unsigned-bit-shift-right", "[x n]", "x shifted right by n bits, filling with zeros.",
           [](Runtime& rt, Args a) { return from_word(word(rt, a[0]) >> (word(rt, a[1]) % 64)); }),
    native("unchecked-add", "[x y]", "The sum; longs wrap.",
           [](Runtime& rt, Args a) { return wrapping(rt, a, std::plus(), add); }),
    native("unchecked-subtract", "[x y]", "The difference; longs wrap.",
           [](Runtime& rt, Args a) { return wrapping(rt, a, std::minus(), subtract); }),
    native("unchecked-multiply", "[x y]", "The product; longs wrap.",
           [](Runtime& rt, Args a) { return wrapping(rt, a, std::multiplies(), multiply); }),

    native("long", "[x]", "A number or character as a long, rounded towards zero.",
           [](Runtime& rt, Args a) { return narrow<std::int64_t>(rt, a[0], "long"); }),
    native("int", "[x]", "Like long, and throws beyond 32 bits.",
           [](Runtime& rt, Args a) { return narrow<std::int32_t>(rt, a[0], "int"); }),
    native("short", "[x]", "Like long, and throws beyond 16 bits.",
           [](Runtime& rt, Args a) { return narrow<std::int16_t>(rt, a[0], "short"); }),
    native("byte", "[x]", "Like long, and throws beyond 8 bits.",
           [](Runtime& rt, Args a) { return narrow<std::int8_t>(rt, a[0], "byte"); }),
    native("double", "[x]", "The number as a double.",
           [](Runtime& rt, Args a) { return Value::real(double_of(rt, a[0])); }),
    native("float", "[x]", "The double that prints as the nearest 32-bit float does.",
           [](Runtime& rt, Args a) {
             if (std::abs(double_of(rt, a[0])) > std::numeric_limits<float>::max())
               rt.throw_new("IllegalArgumentException", "Value out of range for float");
             return Value::real(
                 std::strtod(fmt::format("{}", static_cast<float>(double_of(rt, a[0]))).c_str(), nullptr));
           }),
    native("bigint", "[x]", "A number or string as a big integer.",
           [](Runtime& rt, Args a) { return to_bigint(rt, number_from(rt, a[0], "M")); }),
    native("without-suffix", "[x]", "",
           [](Runtime& rt, Args a) {
             if (!is_integer(a[0])) return a[0];
             const Value copy = to_bigint(rt, a[0]);
             copy.as<Object>()->tag = kWithoutSuffix;
             return copy;
           }),
    native("bigdec", "[x]", "A number or string as an exact decimal.",
           [](Runtime& rt, Args a) { return to_decimal(rt, number_from(rt, a[0], "M")); }),
    native("rationalize", "[x]", "The number as an integer or ratio.",
           [](Runtime& rt, Args a) { return rationalize(rt, a[0]); }),
    native("numerator", "[ratio]", "The numerator.", [](Runtime& rt, Args a) { return numerator(rt, a[0]); }),
    native("denominator", "[ratio]", "The denominator.", [](Runtime& rt, Args a) { return denominator(rt, a[0]); }),
    native("round-to-scale", "[x places]", "",
           [](Runtime& rt, Args a) { return round_to_scale(rt, a[0], long_of(rt, a[1])); }),
    native("parse-long", "[s] [s radix]", "The long that the string spells, or nil.",
           [](Runtime& rt, Args a) {
             return parse_long(text_to_parse(rt, a[0]), a.size() == 2 ? radix_of(rt, a[1]) : 10);
           }),
    native("parse-double", "[s]", "The double that the string spells, or nil.",
           [](Runtime& rt, Args a) { return parse_java_double(text_to_parse(rt, a[0])); }),
    native("Long/toString", "[n] [n radix]", "The digits of n.",
           [](Runtime& rt, Args a) {
             return digits_of(rt, long_of(rt, a[0]), a.size() == 2 ? a[1] : Value::integer(10));
           }),
    native("Long/toUnsignedString", "[n radix]", "The digits of n, read as unsigned.",
           [](Runtime& rt, Args a) { return digits_of(rt, word(rt, a[0]), a[1]); }),
    native("Long/bitCount", "[n]", "The number of one bits.",
           [](Runtime& rt, Args a) { return Value::integer(std::popcount(word(rt, a[0]))); }),
    native("Long/numberOfLeadingZeros", "[n]", "The zero bits above the highest one.",
           [](Runtime& rt, Args a) { return Value::integer(std::countl_zero(word(rt, a[0]))); }),
    native("Long/numberOfTrailingZeros", "[n]", "The zero bits below the lowest one.",
           [](Runtime& rt, Args a) { return Value::integer(std::countr_zero(word(rt, a[0]))); }),
    native("rand", "[] [n]", "A random double from 0 up to n, or up to 1.",
           [](Runtime& rt, Args a) {
             return Value::real(static_cast<double>(rt.random() >> 11U) * 0x1p-53 *
                                (a.empty() ? 1 : double_of(rt, a[0])));
           }),
};

template <double (*Function)(double)>
constexpr machine::Builtin of_double(std::string_view name, std::string_view doc) {
  return native(name, "[x]", doc, [](Runtime& rt, Args a) { return Value::real(Function(double_of(rt, a[0]))); });
}

template <double (*Function)(double, double)>
constexpr machine::Builtin of_doubles(std::string_view name, std::string_view doc) {
  return native(name, "[x y]", doc,
                [](Runtime& rt, Args a) { return Value::real(Function(double_of(rt, a[0]), double_of(rt, a[1]))); });
}

// The C library may be one unit off even for a perfect cube.
double exact_cube_root(double x) {
  const double whole = std::round(std::cbrt(x));
  return whole * whole * whole == x ? whole : std::cbrt(x);
}

constexpr std::array kMathBuiltins{
    of_double<::sqrt>("Math/sqrt", "The square root."),
    of_double<exact_cube_root>("Math/cbrt", "The cube root."),
    of_double<::exp>("Math/exp", "e to the power x."),
    of_double<::expm1>("Math/expm1", "e to the power x, less one."),
    of_double<::log>("Math/log", "The natural logarithm."),
    of_double<::log10>("Math/log10", "The logarithm to base 10."),
    of_double<::log1p>("Math/log1p", "The natural logarithm of 1 + x."),
    of_double<::sin>("Math/sin", "The sine of x radians."),
    of_double<::cos>("Math/cos", "The cosine of x radians."),
    of_double<::tan>("Math/tan", "The tangent of x radians."),
    of_double<::asin>("Math/asin", "The arc sine."),
    of_double<::acos>("Math/acos", "The arc cosine."),
    of_double<::atan>("Math/atan", "The arc tangent."),
    of_double<::sinh>("Math/sinh", "The hyperbolic sine."),
    of_double<::cosh>("Math/cosh", "The hyperbolic cosine."),
    of_double<::tanh>("Math/tanh", "The hyperbolic tangent."),
    of_double<::floor>("Math/floor", "The greatest whole double not above x."),
    of_double<::ceil>("Math/ceil", "The least whole double not below x."),
    of_double<::rint>("Math/rint", "The nearest whole double; halves go to the even one."),
    of_doubles<::pow>("Math/pow", "x to the power y."),
    of_doubles<::atan2>("Math/atan2", "The angle of the point whose ordinate is the first argument."),
    of_doubles<::hypot>("Math/hypot", "The length of the hypotenuse."),
    of_doubles<::copysign>("Math/copySign", "x with the sign of y."),
    native("Math/round", "[x]", "The nearest long; halves go up.",
           [](Runtime& rt, Args a) {
             const double x = double_of(rt, a[0]);
             if (a[0].is_int() || std::abs(x) >= 0x1p63)
               return a[0].is_int() ? a[0] : Value::integer(x > 0 ? INT64_MAX : INT64_MIN);
             return Value::integer(long_of(rt, Value::real(std::floor(x))) + (x - std::floor(x) >= 0.5 ? 1 : 0));
           }),
};

}  // namespace

BuiltinTable number_builtins() { return kNumberBuiltins; }
BuiltinTable math_builtins() { return kMathBuiltins; }

}  // namespace warrant::lang::lisp
