#include "lang/lisp/data/equality.h"

#include <algorithm>

#include "base/unicode.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/printer.h"
#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {
namespace {

bool equal_sequences(Runtime& rt, Value left, Value right) {
  if (is(left, Type::kVector) && is(right, Type::kVector) && count(rt, left) != count(rt, right)) return false;
  Items others(rt, right);
  Value other;
  for (const Value item : Items(rt, left)) {
    if (!others.next(other) || !equal(rt, item, other)) return false;
  }
  return !others.next(other);
}

bool equal_maps(Runtime& rt, Value left, Value right) {
  if (count(rt, left) != count(rt, right)) return false;
  for (const Value entry : Items(rt, left)) {
    const Value* pair = map_find(rt, right, as<Vector>(entry).at(0));
    if (pair == nullptr || !equal(rt, pair[1], as<Vector>(entry).at(1))) return false;
  }
  return true;
}

Value record_type(Value value) { return is(value, Type::kRecord) ? as<Record>(value).type : Value(); }

// As Java does: the difference of the first characters that differ, or else of the lengths.
int compare_text(std::string_view left, std::string_view right) {
  auto at = static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
  if (at == left.size() || at == right.size()) {
    return static_cast<int>(count_code_points(left.substr(at))) - static_cast<int>(count_code_points(right.substr(at)));
  }
  while (at > 0 && (left[at] & 0xC0) == 0x80) --at;
  std::size_t other = at;
  return static_cast<int>(next_code_point(left, at)) - static_cast<int>(next_code_point(right, other));
}

int compare_vectors(Runtime& rt, Vector& left, Vector& right) {
  if (left.count() != right.count()) return left.count() < right.count() ? -1 : 1;
  rt.check_native_stack();
  for (std::size_t i = 0; i < left.count(); ++i) {
    rt.poll();
    if (const int order = compare(rt, left.at(i), right.at(i)); order != 0) return order;
  }
  return 0;
}

int sign_of(std::partial_ordering order) { return std::is_lt(order) ? -1 : (std::is_gt(order) ? 1 : 0); }

}  // namespace

bool detail::equal_objects(Runtime& rt, Value left, Value right) {
  if (is_number(left)) return is_number(right) && equal_numbers(left, right);
  if (left.identical(right)) return true;
  if (!left.is_object() || !right.is_object()) return false;
  rt.check_native_stack();
  if (is_sequential(rt, left)) return is_sequential(rt, right) && equal_sequences(rt, left, right);
  if (is_map(left))
    return is_map(right) && record_type(left).identical(record_type(right)) && equal_maps(rt, left, right);
  if (is(left, Type::kInstance)) {
    const Value method = rt.classes.own_method(left, "equals");
    return !method.is_nil() && rt.invoke(method, left, right).truthy();
  }
  if (left.kind() != right.kind()) return false;
  switch (type_of(left)) {
    case Type::kString:
      return left.text() == right.text();
    case Type::kSymbol:
      return as<Symbol>(left).keyword.identical(as<Symbol>(right).keyword);
    case Type::kSet:
      return equal_maps(rt, as<Set>(left).map, as<Set>(right).map);
    case Type::kTagged:
      return equal(rt, as<Tagged>(left).name, as<Tagged>(right).name) &&
             equal(rt, as<Tagged>(left).form, as<Tagged>(right).form);
    default:
      return false;
  }
}

std::uint32_t detail::hash_object(Runtime& rt, Value value) {
  switch (type_of(value)) {
    case Type::kKeyword:
      return static_cast<std::uint32_t>(named(value).hash.bits());
    case Type::kSymbol:
      return ~static_cast<std::uint32_t>(named(value).hash.bits());
    case Type::kString: {
      std::uint32_t& cached = as<machine::String>(value).hash;
      if (cached == 0) cached = hash_bits(std::hash<std::string_view>{}(value.text()));
      return cached;
    }
    case Type::kTagged:
      rt.check_native_stack();
      return hash(rt, as<Tagged>(value).form);
    default:
      break;
  }
  if (is_number(value)) return hash_number(value);
  if (const bool ordered = is_sequential(rt, value); ordered || is_collection(value)) {
    rt.check_native_stack();
    std::uint64_t combined = ordered ? 1 : 0;
    for (const Value item : Items(rt, value))
      combined = (ordered ? combined * 0x100000001B3U : combined) + hash(rt, item);
    return hash_bits(combined);
  }
  const Value method = rt.classes.own_method(value, "hashCode");
  return hash_bits(method.is_nil() ? value.bits() : static_cast<std::uint64_t>(long_of(rt, rt.invoke(method, value))));
}

int compare(Runtime& rt, Value left, Value right) {
  if (left.is_int() && right.is_int()) return sign_of(left.as_int() <=> right.as_int());
  if (left.identical(right)) return 0;
  if (left.is_nil() || right.is_nil()) return left.is_nil() ? -1 : 1;
  if (is_number(left)) return sign_of(compare_numbers(rt, left, right));
  if (const Value method = rt.classes.own_method(left, "compareTo"); !method.is_nil()) {
    return sign_of(compare_numbers(rt, rt.invoke(method, left, right), Value::integer(0)));
  }
  switch (left.kind() == right.kind() ? type_of(left) : Type::kNil) {
    case Type::kBool:
    case Type::kChar:
      return static_cast<int>(left.as_int() - right.as_int());
    case Type::kString:
      return compare_text(left.text(), right.text());
    case Type::kKeyword:
    case Type::kSymbol: {
      const int order = compare(rt, named(left).space, named(right).space);
      return order != 0 ? order : compare_text(short_name(left), short_name(right));
    }
    case Type::kVector:
      return compare_vectors(rt, as<Vector>(left), as<Vector>(right));
    case Type::kTagged:
      rt.check_native_stack();
      return compare(rt, as<Tagged>(left).form, as<Tagged>(right).form);
    default:
      rt.throw_new("ClassCastException", "Cannot compare {} with {}", describe(rt, left), describe(rt, right));
  }
}

int compare_with(Runtime& rt, Value comparator, Value left, Value right) {
  if (comparator.is_nil()) return compare(rt, left, right);
  const Value method = rt.classes.own_method(comparator, "compare");
  const Value answer =
      method.is_nil() ? rt.invoke(comparator, left, right) : rt.invoke(method, comparator, left, right);
  if (!is(answer, Type::kBool)) return sign_of(compare_numbers(rt, answer, Value::integer(0)));
  if (answer.truthy()) return -1;
  return rt.invoke(comparator, right, left).truthy() ? 1 : 0;
}

}  // namespace warrant::lang::lisp
