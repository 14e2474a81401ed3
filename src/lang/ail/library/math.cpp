// The builtins of std/math.
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "lang/ail/library/library.h"
#include "lang/ail/runtime/runtime.h"

namespace warrant::lang::ail {
namespace {

template <double (*kFunction)(double)>
constexpr machine::Builtin of_one_float(std::string_view name, std::string_view doc) {
  return builtin("std/math", name, "(x: float) -> float", doc,
                 [](Machine&, Args a) { return Value::real(kFunction(a[0].as_float())); });
}

template <double (*kFunction)(double)>
constexpr machine::Builtin logarithm(std::string_view name, std::string_view doc) {
  return builtin("std/math", name, "(x: float) -> float", doc, [](Machine& m, Args a) {
    Runtime::of(m).check_domain(a[0].as_float() > 0, "the logarithm", a[0].as_float());
    return Value::real(kFunction(a[0].as_float()));
  });
}

Value truncate_float(Machine& /*m*/, Args a) {
  constexpr double kTwoToThe63 = 0x1p63;
  const double x = a[0].as_float();
  if (std::isnan(x)) return Value::integer(0);
  if (x >= kTwoToThe63) return Value::integer(std::numeric_limits<std::int64_t>::max());
  return Value::integer(x < -kTwoToThe63 ? std::numeric_limits<std::int64_t>::min() : static_cast<std::int64_t>(x));
}

constexpr std::array kMathBuiltins = {
    of_one_float<::floor>("floor", "Rounds down."),
    of_one_float<::ceil>("ceil", "Rounds up."),
    of_one_float<::round>("round", "Rounds to the nearest whole number, and halves away from zero."),
    of_one_float<::fabs>("absFloat", "The distance from zero."),
    builtin("std/math", "sqrt", "(x: float) -> float", "The square root; NaN below zero.",
            [](Machine& m, Args a) {
              Runtime::of(m).check_domain(a[0].as_float() >= 0, "sqrt", a[0].as_float());
              return Value::real(std::sqrt(a[0].as_float()));
            }),
    of_one_float<::exp>("exp", "e to the power of x."),
    logarithm<::log>("log", "The natural logarithm."),
    logarithm<::log10>("log10", "The logarithm to base 10."),
    logarithm<::log2>("log2", "The logarithm to base 2."),
    of_one_float<::sin>("sin", "The sine of an angle in radians."),
    of_one_float<::cos>("cos", "The cosine of an angle in radians."),
    of_one_float<::tan>("tan", "The tangent of an angle in radians."),
    of_one_float<::asin>("asin", "The angle whose sine is x."),
    of_one_float<::acos>("acos", "The angle whose cosine is x."),
    of_one_float<::atan>("atan", "The angle whose tangent is x."),
    builtin("std/math", "atan2", "(y: float, x: float) -> float", "The angle of the point (x, y).",
            [](Machine&, Args a) { return Value::real(std::atan2(a[0].as_float(), a[1].as_float())); }),
    builtin("std/math", "pow", "(x: float, y: float) -> float", "x to the power of y.",
            [](Machine&, Args a) { return Value::real(std::pow(a[0].as_float(), a[1].as_float())); }),
    builtin("std/math", "isNaN", "(x: float) -> bool", "Whether x is not a number.",
            [](Machine&, Args a) { return Value::boolean(std::isnan(a[0].as_float())); }),
    builtin("std/math", "intToFloat", "(n: int) -> float", "The nearest float.",
            [](Machine&, Args a) { return Value::real(static_cast<double>(a[0].as_int())); }),
    builtin("std/math", "floatToInt", "(x: float) -> int",
            "Rounds towards zero. NaN gives 0, and what is too large gives the nearest int.", truncate_float),
    builtin("std/math", "bitwiseOr", "(a: int, b: int) -> int", "The bits that are set in either.",
            [](Machine&, Args a) { return Value(Kind::kInt, a[0].bits() | a[1].bits()); }),
    builtin("std/math", "shiftRightLogical", "(a: int, count: int) -> int", "Shifts right, filling with zeros.",
            [](Machine&, Args a) { return Value(Kind::kInt, a[1].bits() < 64 ? a[0].bits() >> a[1].bits() : 0); }),
};

}  // namespace

std::span<const machine::Builtin> math_builtins() { return kMathBuiltins; }

}  // namespace warrant::lang::ail
