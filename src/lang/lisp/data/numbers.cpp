#include "lang/lisp/data/numbers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include <boost/multiprecision/cpp_int.hpp>

#include "base/text.h"
#include "lang/lisp/data/equality.h"
#include "lang/lisp/runtime.h"

// g++ 12 wrongly warns about copies inside Boost's integers.
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

namespace warrant::lang::lisp {
namespace {

using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

// Every exact number is a fraction with a positive denominator. A decimal's is ten to its scale.
struct Fraction {
  Big top;
  Big bottom = 1;
  std::int64_t scale = 0;
};

struct ExactNumber final : machine::HostObject {
  explicit ExactNumber(Fraction value) : fraction(std::move(value)) {}
  Fraction fraction;
};

std::size_t bit_length(const Big& n) { return n.backend().size() * 64; }

Big power_of_ten(Runtime& rt, std::int64_t exponent) {
  if (static_cast<std::uint64_t>(exponent) > kNumberSize.value / 3) rt.refuse(kNumberSize);
  return pow(Big(10), static_cast<unsigned>(exponent));
}

Value box(Runtime& rt, Type type, Fraction fraction) {
  const std::size_t bits = std::max(bit_length(fraction.top), bit_length(fraction.bottom));
  if (bits > kNumberSize.value) rt.refuse(kNumberSize);
  const Value boxed = rt.heap().adopt(std::make_unique<ExactNumber>(std::move(fraction)),
                                      sizeof(ExactNumber) + (bits / 4), kind_of(type));
  rt.poll(static_cast<std::int64_t>(bits / 64));
  return boxed;
}

Value box_integer(Runtime& rt, Big n) { return box(rt, Type::kBigInt, {std::move(n)}); }
bool fits_long(const Big& n) { return n >= INT64_MIN && n <= INT64_MAX; }
Value shrink(Runtime& rt, Big n) {
  return fits_long(n) ? Value::integer(static_cast<std::int64_t>(n)) : box_integer(rt, std::move(n));
}

Fraction fraction_of(Value exact) {
  return exact.is_int() ? Fraction{exact.as_int()} : exact.host<ExactNumber>().fraction;
}

Fraction lowest_terms(const Fraction& fraction) {
  const Big divisor = gcd(fraction.top, fraction.bottom) * fraction.bottom.sign();
  return {fraction.top / divisor, fraction.bottom / divisor};
}

Value box_ratio(Runtime& rt, const Fraction& fraction) {
  if (fraction.bottom == 1) return box_integer(rt, fraction.top);
  Fraction reduced = lowest_terms(fraction);
  const Type type = reduced.bottom == 1 ? Type::kBigInt : Type::kRatio;
  return box(rt, type, std::move(reduced));
}

// With the fewest places, from `scale` on, that hold it exactly.
Value box_decimal(Runtime& rt, const Fraction& fraction, std::int64_t scale) {
  const Fraction reduced = lowest_terms(fraction);
  Big remaining = reduced.bottom;
  for (const int prime : {2, 5}) {
    std::int64_t times = 0;
    for (; remaining % prime == 0; ++times) {
      remaining /= prime;
      rt.poll(static_cast<std::int64_t>(bit_length(remaining) / 64));
    }
    scale = std::max(scale, times);
  }
  if (remaining != 1)
    rt.throw_new("ArithmeticException", "Non-terminating decimal expansion; no exact representable decimal result.");
  const Big unit = power_of_ten(rt, scale);
  return box(rt, Type::kDecimal, {reduced.top * unit / reduced.bottom, unit, scale});
}

// The result of arithmetic, which with-precision may round.
Value decimal_result(Runtime& rt, const Fraction& fraction, std::int64_t scale) {
  if (rt.namespaces.value(rt.namespaces.core("*math-context*")).is_nil()) return box_decimal(rt, fraction, scale);
  return rt.invoke(rt.namespaces.value(rt.namespaces.core("round-to-context")), box_ratio(rt, fraction),
                   Value::integer(scale));
}

void require_numbers(Runtime& rt, Value left, Value right) {
  if (!is_number(left) || !is_number(right)) rt.throw_cast(is_number(left) ? right : left, "a number");
}

bool either_is(Value left, Value right, Type type) { return is(left, type) || is(right, type); }

Value exact_result(Runtime& rt, Value left, Value right, const Fraction& result, Overflow overflow) {
  if (either_is(left, right, Type::kDecimal)) return decimal_result(rt, result, result.scale);
  if (left.is_int() && right.is_int()) {
    if (overflow == Overflow::kThrow && !fits_long(result.top)) rt.throw_new("ArithmeticException", "long overflow");
    return shrink(rt, result.top);
  }
  return box_ratio(rt, result);
}

Value add_with_sign(Runtime& rt, Value left, Value right, int sign, Overflow overflow) {
  require_numbers(rt, left, right);
  if (either_is(left, right, Type::kFloat)) return Value::real(double_of(rt, left) + (sign * double_of(rt, right)));
  const Fraction x = fraction_of(left);
  const Fraction y = fraction_of(right);
  return exact_result(rt, left, right,
                      {(x.top * y.bottom) + (sign * y.top * x.bottom), x.bottom * y.bottom, std::max(x.scale, y.scale)},
                      overflow);
}

void require_divisor(Runtime& rt, Value divisor) {
  if (std::is_eq(compare_numbers(rt, divisor, Value::integer(0))))
    rt.throw_new("ArithmeticException", "Divide by zero");
}

std::string double_text(double x) {
  if (std::isnan(x)) return "NaN";
  if (std::isinf(x)) return x > 0 ? "Infinity" : "-Infinity";
  const bool plain = x == 0 || (std::abs(x) >= 1e-3 && std::abs(x) < 1e7);
  std::array<char, 48> buffer{};
  const char* end =
      std::to_chars(buffer.begin(), buffer.end(), x, plain ? std::chars_format::fixed : std::chars_format::scientific)
          .ptr;
  const std::string_view text(buffer.data(), end);
  std::string digits(text.substr(0, text.find('e')));
  if (!warrant::contains(digits, ".")) digits += ".0";
  return plain ? digits : fmt::format("{}E{}", digits, std::strtol(&buffer.at(text.find('e') + 1), nullptr, 10));
}

std::optional<Big> parse_digits(Runtime& rt, std::string_view digits, int radix) {
  if (digits.size() > kNumberSize.value / 3) rt.refuse(kNumberSize);
  if (digits.empty() || radix < 2 || radix > 36) return std::nullopt;
  constexpr std::size_t kDigitsPerWord = 12;
  Big n;
  for (; !digits.empty(); digits.remove_prefix(std::min(kDigitsPerWord, digits.size()))) {
    const std::string_view piece = digits.substr(0, kDigitsPerWord);
    std::uint64_t value = 0;
    if (std::from_chars(piece.begin(), piece.end(), value, radix).ptr != piece.end()) return std::nullopt;
    n = (n * pow(Big(radix), static_cast<unsigned>(piece.size()))) + value;
  }
  return n;
}

std::optional<Big> parse_whole(Runtime& rt, std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) return parse_digits(rt, text.substr(2), 16);
  if (const std::size_t r = text.find_first_of("rR"); r <= 2) {
    return parse_digits(rt, text.substr(r + 1), static_cast<int>(parse_integer(text.substr(0, r)).value_or(0)));
  }
  return parse_digits(rt, text, text.starts_with('0') ? 8 : 10);
}

// Digits with an optional point and exponent.
std::optional<Fraction> parse_decimal(Runtime& rt, std::string_view text) {
  const std::size_t e = text.find_first_of("eE");
  std::string_view power = e == std::string_view::npos ? "0" : text.substr(e + 1);
  if (power.starts_with('+')) power.remove_prefix(1);
  const std::optional<std::int64_t> exponent = parse_integer(power);
  std::string digits(text.substr(0, e));
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  const std::optional<Big> top = parse_digits(rt, digits, 10);
  if (!exponent || !top || *exponent < INT32_MIN || *exponent > INT32_MAX) return std::nullopt;
  const std::int64_t scale = static_cast<std::int64_t>(digits.size() - point) - *exponent;
  return scale < 0 ? Fraction{*top * power_of_ten(rt, -scale)} : Fraction{*top, power_of_ten(rt, scale), scale};
}

// A double counts as the decimal that it prints as.
Fraction exact_value(Runtime& rt, Value number) {
  require_numbers(rt, number, number);
  if (!number.is_float()) return fraction_of(number);
  std::optional<Fraction> fraction = parse_decimal(rt, double_text(std::abs(number.as_float())));
  if (!fraction) rt.throw_new("NumberFormatException", "Infinite or NaN");
  if (number.as_float() < 0) fraction->top = -fraction->top;
  return *fraction;
}

}  // namespace

Value add(Runtime& rt, Value left, Value right, Overflow overflow) {
  std::int64_t sum = 0;
  if (left.is_int() && right.is_int() && !__builtin_add_overflow(left.as_int(), right.as_int(), &sum))
    return Value::integer(sum);
  return add_with_sign(rt, left, right, 1, overflow);
}

Value subtract(Runtime& rt, Value left, Value right, Overflow overflow) {
  std::int64_t difference = 0;
  if (left.is_int() && right.is_int() && !__builtin_sub_overflow(left.as_int(), right.as_int(), &difference))
    return Value::integer(difference);
  return add_with_sign(rt, left, right, -1, overflow);
}

Value multiply(Runtime& rt, Value left, Value right, Overflow overflow) {
  std::int64_t product = 0;
  if (left.is_int() && right.is_int() && !__builtin_mul_overflow(left.as_int(), right.as_int(), &product))
    return Value::integer(product);
  require_numbers(rt, left, right);
  if (either_is(left, right, Type::kFloat)) return Value::real(double_of(rt, left) * double_of(rt, right));
  const Fraction x = fraction_of(left);
  const Fraction y = fraction_of(right);
  return exact_result(rt, left, right, {x.top * y.top, x.bottom * y.bottom, x.scale + y.scale}, overflow);
}

Value divide(Runtime& rt, Value left, Value right) {
  require_numbers(rt, left, right);
  if (either_is(left, right, Type::kFloat)) return Value::real(double_of(rt, left) / double_of(rt, right));
  require_divisor(rt, right);
  if (left.is_int() && right.is_int() && remainder(rt, left, right).bits() == 0) return quotient(rt, left, right);
  const Fraction x = fraction_of(left);
  const Fraction y = fraction_of(right);
  const Fraction result{x.top * y.bottom, x.bottom * y.top};
  return either_is(left, right, Type::kDecimal) ? decimal_result(rt, result, x.scale - y.scale) : box_ratio(rt, result);
}

Value quotient(Runtime& rt, Value left, Value right) {
  require_numbers(rt, left, right);
  require_divisor(rt, right);
  if (left.is_int() && right.is_int() && right.as_int() != -1) return Value::integer(left.as_int() / right.as_int());
  if (either_is(left, right, Type::kFloat)) {
    const double whole = std::trunc(double_of(rt, left) / double_of(rt, right));
    if (!std::isfinite(whole)) rt.throw_new("NumberFormatException", "Infinite or NaN");
    return Value::real(whole + 0.0);
  }
  const Fraction x = fraction_of(left);
  const Fraction y = fraction_of(right);
  return exact_result(rt, left, right, {(x.top * y.bottom) / (x.bottom * y.top), 1, x.scale - y.scale},
                      Overflow::kPromote);
}

Value remainder(Runtime& rt, Value left, Value right) {
  if (left.is_int() && right.is_int() && right.bits() != 0)
    return Value::integer(right.as_int() == -1 ? 0 : left.as_int() % right.as_int());
  return subtract(rt, left, multiply(rt, quotient(rt, left, right), right));
}

Value modulo(Runtime& rt, Value left, Value right) {
  const Value rest = remainder(rt, left, right);
  const std::partial_ordering sign = compare_numbers(rt, rest, Value::integer(0));
  return std::is_eq(sign) || sign == compare_numbers(rt, right, Value::integer(0)) ? rest : add(rt, rest, right);
}

std::partial_ordering compare_numbers(Runtime& rt, Value left, Value right) {
  if (left.is_int() && right.is_int()) return left.as_int() <=> right.as_int();
  require_numbers(rt, left, right);
  if (either_is(left, right, Type::kFloat)) return double_of(rt, left) <=> double_of(rt, right);
  const Fraction x = fraction_of(left);
  const Fraction y = fraction_of(right);
  return (x.top * y.bottom).compare(y.top * x.bottom) <=> 0;
}

double double_of(Runtime& rt, Value number) {
  if (number.is_float()) return number.as_float();
  if (number.is_int()) return static_cast<double>(number.as_int());
  require_numbers(rt, number, number);
  if (!is(number, Type::kRatio)) return std::strtod(number_text(number).c_str(), nullptr);
  // Clojure divides to 16 significant digits, so (double 2/3) is 0.6666666666666667.
  const Fraction x = fraction_of(number);
  const auto places = static_cast<std::int64_t>(x.bottom.str().size()) + 20;
  const std::string digits = Big(abs(x.top) * power_of_ten(rt, places) / x.bottom).str();
  const std::int64_t leading = parse_integer(digits.substr(0, 16)).value_or(0) + (digits[16] >= '5' ? 1 : 0);
  return x.top.sign() *
         std::strtod(fmt::format("{}e{}", leading, static_cast<std::int64_t>(digits.size()) - 16 - places).c_str(),
                     nullptr);
}

std::int64_t long_of(Runtime& rt, Value number) {
  if (number.is_int()) return number.as_int();
  if (number.is_float() && std::isnan(number.as_float())) return 0;
  if (number.is_float() && std::abs(number.as_float()) < 0x1p63) return static_cast<std::int64_t>(number.as_float());
  require_numbers(rt, number, number);
  if (!number.is_float()) {
    const Fraction x = fraction_of(number);
    if (const Big whole = x.top / x.bottom; fits_long(whole)) return static_cast<std::int64_t>(whole);
  }
  rt.throw_new("IllegalArgumentException", "Value out of range for long: {}", number_text(number));
}

std::int64_t bits_of(Runtime& rt, Value number) {
  if (number.is_int()) return number.as_int();
  rt.throw_new(number.is_nil() ? "NullPointerException" : "IllegalArgumentException",
               "bit operation not supported for: {}", rt.classes.of(number).name);
}

Value to_bigint(Runtime& rt, Value number) {
  const Fraction x = exact_value(rt, number);
  return box_integer(rt, x.top / x.bottom);
}

Value to_decimal(Runtime& rt, Value number) {
  const Fraction x = exact_value(rt, number);
  return box_decimal(rt, x, x.scale);
}

Value rationalize(Runtime& rt, Value number) {
  return is_integer(number) ? number : box_ratio(rt, exact_value(rt, number));
}
Value numerator(Runtime& rt, Value ratio) {
  return shrink(rt, fraction_of(expect(rt, ratio, Type::kRatio, "a ratio")).top);
}
Value denominator(Runtime& rt, Value ratio) {
  return shrink(rt, fraction_of(expect(rt, ratio, Type::kRatio, "a ratio")).bottom);
}

Value round_to_scale(Runtime& rt, Value number, std::int64_t scale) {
  const Fraction x = exact_value(rt, number);
  const Big unit = power_of_ten(rt, scale);
  return box(rt, Type::kDecimal, {x.top.sign() * (((2 * abs(x.top) * unit) + x.bottom) / (2 * x.bottom)), unit, scale});
}

bool equal_numbers(Value left, Value right) {
  if (left.kind() != right.kind() && !(is_integer(left) && is_integer(right))) return false;
  if (left.is_float()) return left.as_float() == right.as_float();
  const Fraction x = fraction_of(left);
  const Fraction y = fraction_of(right);
  return x.top * y.bottom == y.top * x.bottom;
}

std::uint32_t hash_number(Value number) {
  if (number.is_float()) return hash_bits(number.as_float() == 0 ? 0 : number.bits());
  const Fraction x = lowest_terms(fraction_of(number));
  if (x.bottom == 1 && fits_long(x.top)) return hash_bits(static_cast<std::uint64_t>(static_cast<std::int64_t>(x.top)));
  return hash_bits(static_cast<std::uint64_t>(((abs(x.top) * 31) + x.bottom) % INT64_MAX));
}

std::string number_text(Value number) {
  if (number.is_int()) return std::to_string(number.as_int());
  if (number.is_float()) return double_text(number.as_float());
  const Fraction& x = number.host<ExactNumber>().fraction;
  if (is(number, Type::kRatio)) return x.top.str() + "/" + x.bottom.str();
  std::string digits = abs(x.top).str();
  if (const auto places = static_cast<std::size_t>(x.scale); places > 0) {
    if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
    digits.insert(digits.size() - places, 1, '.');
  }
  return x.top < 0 ? "-" + digits : digits;
}

std::optional<Value> parse_number(Runtime& rt, std::string_view text) {
  const int sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || !is_digit(text[0])) return std::nullopt;
  if (const std::optional<std::int64_t> small = parse_integer(text); small && (text[0] != '0' || text.size() == 1))
    return Value::integer(sign * *small);
  if (const std::optional<Big> whole = parse_whole(rt, text)) return shrink(rt, sign * *whole);
  const std::string_view stem = text.substr(0, text.size() - 1);
  if (const std::optional<Big> whole = text.ends_with('N') ? parse_whole(rt, stem) : std::nullopt)
    return box_integer(rt, sign * *whole);
  if (const std::optional<Fraction> x = text.ends_with('M') ? parse_decimal(rt, stem) : std::nullopt) {
    return box(rt, Type::kDecimal, {sign * x->top, x->bottom, x->scale});
  }
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const std::optional<Big> top = parse_digits(rt, text.substr(0, slash), 10);
    const std::optional<Big> bottom = parse_digits(rt, text.substr(slash + 1), 10);
    if (!top || !bottom) return std::nullopt;
    return divide(rt, shrink(rt, sign * *top), shrink(rt, *bottom));
  }
  if (text.find_first_of(".eE") == std::string_view::npos || text.find_first_of("xX") != std::string_view::npos)
    return std::nullopt;
  const std::string terminated(text);
  char* end = nullptr;
  const double x = std::strtod(terminated.c_str(), &end);
  return *end == '\0' ? std::optional(Value::real(sign * x)) : std::nullopt;
}

}  // namespace warrant::lang::lisp
