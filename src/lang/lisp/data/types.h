// The kinds of Lisp value, and the layouts of the plain ones. Each layout is a row of slots, which
// is all that the machine's collector needs to know.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "machine/builtin.h"
#include "machine/heap.h"
#include "machine/value.h"

namespace warrant::lang::lisp {

using machine::Args;
using machine::Object;
using machine::Value;
using machine::ValueList;
using Values = std::span<const Value>;

class Runtime;

// Continues machine::Kind. The predicates below rely on the order.
enum class Type : std::uint8_t {
  kNil = static_cast<int>(machine::Kind::kNil),
  kBool = static_cast<int>(machine::Kind::kBool),
  kInt = static_cast<int>(machine::Kind::kInt),
  kFloat = static_cast<int>(machine::Kind::kFloat),
  kChar = static_cast<int>(machine::Kind::kChar),
  kBuiltin = static_cast<int>(machine::Kind::kBuiltin),
  kUnbound = static_cast<int>(machine::Kind::kUnbound),
  kString = static_cast<int>(machine::Kind::kString),
  kArray = static_cast<int>(machine::Kind::kArray),
  kClosure = static_cast<int>(machine::Kind::kClosure),
  // From here to kAtom, the first slot holds metadata.
  kList = static_cast<int>(machine::Kind::kFirstLanguageKind),
  kCons,
  kChunk,
  kRange,
  kLazy,
  kVector,
  kSet,
  kArrayMap,
  kHashMap,
  kSortedMap,
  kRecord,
  kSymbol,
  kInstance,
  kMetaFn,
  kAtom,
  kKeyword,
  kVolatile,
  kReduced,
  kTransient,
  kException,
  kTagged,
  kNode,  // inside a collection; programs never see one
  // Host objects.
  kBigInt,
  kRatio,
  kDecimal,
  kRegex,
  kVar,
  kNamespace,
  kClass,
  kStringBuilder,
};

constexpr machine::Kind kind_of(Type type) { return static_cast<machine::Kind>(type); }
constexpr Type type_of(Value value) { return static_cast<Type>(value.kind()); }
constexpr bool is(Value value, Type type) { return type_of(value) == type; }
constexpr bool is_between(Value value, Type first, Type last) {
  return type_of(value) >= first && type_of(value) <= last;
}

constexpr bool is_seq(Value value) { return is_between(value, Type::kList, Type::kLazy); }
constexpr bool is_map(Value value) { return is_between(value, Type::kArrayMap, Type::kRecord); }
constexpr bool is_collection(Value value) { return is_between(value, Type::kList, Type::kRecord); }
constexpr bool has_meta_slot(Value value) { return is_between(value, Type::kList, Type::kAtom); }
constexpr bool is_integer(Value value) { return value.is_int() || is(value, Type::kBigInt); }
constexpr bool is_number(Value value) {
  return value.is_int() || value.is_float() || is_between(value, Type::kBigInt, Type::kDecimal);
}
constexpr bool is_function(Value value) {
  return is(value, Type::kClosure) || is(value, Type::kBuiltin) || is(value, Type::kMetaFn);
}
// Also what lookups give for "absent", since no program can hold it.
constexpr Value kAbsent = Value::unbound();
constexpr bool is_absent(Value value) { return is(value, Type::kUnbound); }

// Interned, so equal keywords are identical.
struct Keyword : Object {
  static constexpr Type kType = Type::kKeyword;
  Value text, space, name, hash;
};

// The reader keeps a source position, as an integer, in `meta` of symbols and lists that have no other.
struct Symbol : Object {
  static constexpr Type kType = Type::kSymbol;
  Value meta, keyword;
};

struct List : Object {
  static constexpr Type kType = Type::kList;
  Value meta, first, rest, count;
};

struct Cons : Object {
  static constexpr Type kType = Type::kCons;
  Value meta, first, rest;
};

// The slots [begin, end) of `array`, then `rest`. Never empty.
struct Chunk : Object {
  static constexpr Type kType = Type::kChunk;
  Value meta, array, begin, end, rest;
};

// Never empty.
struct Range : Object {
  static constexpr Type kType = Type::kRange;
  Value meta, start, count, step;
};

// The tag of a Chunk or Range whose items `map` and `filter` must realise one at a time, because
// Clojure does and side effects would show the difference.
inline constexpr std::uint16_t kOneByOne = 1;

// `step` is a closure of no arguments or a builtin of `a` and `b`. Once it has run it is nil, and
// `a` holds what it gave.
struct Lazy : Object {
  static constexpr Type kType = Type::kLazy;
  Value meta, step, a, b;
};

// The keys of `map` are the members.
struct Set : Object {
  static constexpr Type kType = Type::kSet;
  Value meta, map;
};

struct Record : Object {
  static constexpr Type kType = Type::kRecord;
  Value meta, type, map;
};

// From deftype or reify. `fields` is an array; `methods` is a map for reify, and otherwise nil.
struct Instance : Object {
  static constexpr Type kType = Type::kInstance;
  Value meta, type, fields, methods;
};

struct MetaFn : Object {
  static constexpr Type kType = Type::kMetaFn;
  Value meta, function;
};

struct Atom : Object {
  static constexpr Type kType = Type::kAtom;
  Value meta, value, validator, watches;
};

struct Volatile : Object {
  static constexpr Type kType = Type::kVolatile;
  Value value;
};

struct Reduced : Object {
  static constexpr Type kType = Type::kReduced;
  Value value;
};

// `edit` names the nodes that may change in place; it is nil after persistent!.
struct Transient : Object {
  static constexpr Type kType = Type::kTransient;
  Value collection, edit;
};

struct Exception : Object {
  static constexpr Type kType = Type::kException;
  Value type, message, data, cause;
};

// #uuid, #inst and other tagged literals.
struct Tagged : Object {
  static constexpr Type kType = Type::kTagged;
  Value name, form;
};

struct StringBuilder final : machine::HostObject {
  std::string text;
};

// What a sequence over a map gives.
enum class MapPart : std::uint8_t { kKey, kValue, kEntry };

template <typename T>
T& as(Value value) {
  return *value.as<T>();
}

template <typename T, typename... Fields>
Value make(machine::Heap& heap, Fields... fields) {
  static_assert(sizeof(T) == sizeof(Object) + (sizeof...(Fields) * sizeof(Value)));
  machine::Slots* object = heap.blank_slots(sizeof...(Fields));
  Value* slot = object->data();
  ((slot++)->assign(fields), ...);
  return Value::object(kind_of(T::kType), object);
}

inline Value shallow_copy(machine::Heap& heap, Value value) {
  return heap.slots(value.kind(), value.slots(), value.as<Object>()->tag);
}
constexpr Value from_size(std::size_t size) { return Value::integer(static_cast<std::int64_t>(size)); }

// These take a keyword or a symbol.
inline const Keyword& named(Value value) {
  return as<Keyword>(is(value, Type::kSymbol) ? as<Symbol>(value).keyword : value);
}
inline std::string_view full_name(Value value) { return named(value).text.text(); }
inline std::string_view short_name(Value value) { return named(value).name.text(); }

inline bool is_symbol(Value value, std::string_view text) {
  return is(value, Type::kSymbol) && full_name(value) == text;
}
inline bool is_keyword(Value value, std::string_view text) {
  return is(value, Type::kKeyword) && full_name(value) == text;
}
inline bool is_simple_symbol(Value value) { return is(value, Type::kSymbol) && named(value).space.is_nil(); }
inline Value meta_of(Value value) { return has_meta_slot(value) && !value.slot(0).is_int() ? value.slot(0) : Value(); }

}  // namespace warrant::lang::lisp
