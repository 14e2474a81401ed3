// The numeric tower: longs, big integers, ratios, decimals and doubles.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/limit.h"
#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

// One operation on a larger number would keep the meter waiting for seconds.
inline constexpr Limit kNumberSize{"number-size", 1U << 20U, "bits", "work modulo something, or with doubles"};

// The tag of a big integer that stands for a java.math.BigInteger, and so is printed without N.
inline constexpr std::uint16_t kWithoutSuffix = 1;

enum class Overflow : std::uint8_t { kThrow, kPromote };

// All of these throw when given something that is not a number.
Value add(Runtime& rt, Value left, Value right, Overflow overflow = Overflow::kThrow);
Value subtract(Runtime& rt, Value left, Value right, Overflow overflow = Overflow::kThrow);
Value multiply(Runtime& rt, Value left, Value right, Overflow overflow = Overflow::kThrow);
Value divide(Runtime& rt, Value left, Value right);
Value quotient(Runtime& rt, Value left, Value right);
Value remainder(Runtime& rt, Value left, Value right);
Value modulo(Runtime& rt, Value left, Value right);
std::partial_ordering compare_numbers(Runtime& rt, Value left, Value right);

double double_of(Runtime& rt, Value number);
// Truncates, and throws if the result does not fit.
std::int64_t long_of(Runtime& rt, Value number);
// Takes only a long.
std::int64_t bits_of(Runtime& rt, Value number);
Value to_bigint(Runtime& rt, Value number);
Value to_decimal(Runtime& rt, Value number);
Value rationalize(Runtime& rt, Value number);
Value numerator(Runtime& rt, Value ratio);
Value denominator(Runtime& rt, Value ratio);
// A decimal with that many places; halves go away from zero.
Value round_to_scale(Runtime& rt, Value number, std::int64_t scale);

// Numbers are equal only within a category: 1 and 1N are, 1 and 1.0 are not.
bool equal_numbers(Value left, Value right);
std::uint32_t hash_number(Value number);

// As Java prints it, without the N or M of a literal.
std::string number_text(Value number);
// Any literal that the reader takes.
std::optional<Value> parse_number(Runtime& rt, std::string_view text);

}  // namespace warrant::lang::lisp
