// Clojure's =, hash and compare.
#pragma once

#include <cstdint>

#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

namespace detail {
bool equal_objects(Runtime& rt, Value left, Value right);
std::uint32_t hash_object(Runtime& rt, Value value);
}  // namespace detail

inline bool equal(Runtime& rt, Value left, Value right) {
  if (left.kind() == right.kind()) {
    if (left.is_int() || is(left, Type::kKeyword)) return left.bits() == right.bits();
  }
  return detail::equal_objects(rt, left, right);
}

constexpr std::uint32_t hash_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93U;
  bits = (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93U;
  return static_cast<std::uint32_t>(bits >> 32U);
}

inline std::uint32_t hash(Runtime& rt, Value value) {
  return value.is_int() ? hash_bits(value.bits()) : detail::hash_object(rt, value);
}

// Negative, zero or positive. Throws for values that have no order.
int compare(Runtime& rt, Value left, Value right);
// The comparator gives a number, or says whether its first argument comes first. Nil means `compare`.
int compare_with(Runtime& rt, Value comparator, Value left, Value right);

}  // namespace warrant::lang::lisp
