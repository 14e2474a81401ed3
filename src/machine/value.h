// What a register holds: a kind and 64 bits, and the layouts of the objects those bits may name.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace warrant::machine {

struct Builtin;
class Function;
class Tracer;

enum class Kind : std::uint8_t {
  kNil,  // also unit; zeroed memory is nil
  kBool,
  kInt,
  kFloat,
  kChar,
  kBuiltin,
  kUnbound,            // what a global holds before it is defined
  kList,               // Cons, or null for the empty list; this and every later kind point into the heap
  kString,             // String, in UTF-8
  kBytes,              // String, of any bytes
  kRecord,             // Slots with a shape: a tuple, a constructor or a record
  kArray,              // Slots
  kClosure,            // Closure
  kHost,               // HostBox
  kFirstLanguageKind,  // from here on, a language gives the meaning and picks any layout
};

// Tells the collector where an object keeps its references.
enum class Layout : std::uint8_t { kFree, kBytes, kSlots, kCons, kClosure, kHost };

struct Object {
  Layout layout;
  std::uint8_t mark;
  std::uint16_t tag;   // a record's shape; free for a language's own objects
  std::uint32_t size;  // bytes of a string, slots, or captures of a closure
};

struct Cons;
struct String;
struct Slots;
struct Closure;

class Value {
 public:
  constexpr Value() = default;
  constexpr Value(Kind kind, std::uint64_t bits) : bits_(bits), kind_(kind) {}

  // For hot paths. `=` copies 16 bytes at once, which stalls on a value just written field by field.
  [[gnu::always_inline]] constexpr void assign(const Value& other) {
    bits_ = other.bits_;
    kind_ = other.kind_;
  }

  static constexpr Value boolean(bool truth) { return {Kind::kBool, truth ? 1U : 0U}; }
  static constexpr Value integer(std::int64_t n) { return {Kind::kInt, static_cast<std::uint64_t>(n)}; }
  static constexpr Value real(double x) { return {Kind::kFloat, std::bit_cast<std::uint64_t>(x)}; }
  static constexpr Value character(char32_t code) { return {Kind::kChar, code}; }
  static constexpr Value unbound() { return {Kind::kUnbound, 0}; }
  static Value list(const Cons* first) { return object(Kind::kList, first); }
  static Value builtin(const Builtin& entry) { return object(Kind::kBuiltin, &entry); }
  static Value object(Kind kind, const void* target) { return {kind, reinterpret_cast<std::uintptr_t>(target)}; }

  [[nodiscard]] constexpr Kind kind() const { return kind_; }
  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }
  [[nodiscard]] constexpr bool is(Kind kind) const { return kind_ == kind; }
  [[nodiscard]] constexpr bool is_nil() const { return kind_ == Kind::kNil; }
  [[nodiscard]] constexpr bool is_int() const { return kind_ == Kind::kInt; }
  [[nodiscard]] constexpr bool is_float() const { return kind_ == Kind::kFloat; }
  [[nodiscard]] constexpr bool is_object() const { return kind_ >= Kind::kList && bits_ != 0; }
  // Everything but nil and false.
  [[nodiscard]] constexpr bool truthy() const { return kind_ > Kind::kBool || bits_ != 0; }
  [[nodiscard]] constexpr bool identical(Value other) const { return kind_ == other.kind_ && bits_ == other.bits_; }

  // The accessors below do not check the kind.
  [[nodiscard]] constexpr std::int64_t as_int() const { return static_cast<std::int64_t>(bits_); }
  [[nodiscard]] constexpr double as_float() const { return std::bit_cast<double>(bits_); }
  [[nodiscard]] constexpr char32_t as_char() const { return static_cast<char32_t>(bits_); }
  template <typename T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(bits_);  // NOLINT(performance-no-int-to-ptr)
  }
  [[nodiscard]] const Cons* as_list() const { return as<Cons>(); }
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::span<Value> slots() const;
  [[nodiscard]] Value& slot(std::size_t index) const;
  template <typename T>
  [[nodiscard]] T& host() const;

 private:
  std::uint64_t bits_ = 0;
  Kind kind_ = Kind::kNil;
};

// A list cell of 24 bytes: the head's kind lives in the header's tag.
struct Cons : Object {
  std::uint64_t head_bits;
  const Cons* tail;

  [[nodiscard]] Value head() const { return {static_cast<Kind>(tag), head_bits}; }
};

struct String : Object {
  static constexpr std::uint32_t kNotCounted = UINT32_MAX;

  std::uint32_t hash;         // a cache for the language; 0 at first
  std::uint32_t code_points;  // a cache for length()

  [[nodiscard]] char* data() { return reinterpret_cast<char*>(this + 1); }
  [[nodiscard]] std::string_view view() { return {data(), size}; }
  // In code points. Equal to `size` exactly when the text is ASCII.
  [[nodiscard]] std::size_t length();
};

struct Slots : Object {
  [[nodiscard]] Value* data() { return reinterpret_cast<Value*>(this + 1); }
};

// Captures are copies, since neither language assigns to a local.
struct Closure : Object {
  const Function* function;

  [[nodiscard]] Value* captures() { return reinterpret_cast<Value*>(this + 1); }
};

// A C++ object that the heap owns, such as a compiled regular expression.
class HostObject {
 public:
  HostObject() = default;
  HostObject(const HostObject&) = delete;
  HostObject& operator=(const HostObject&) = delete;
  virtual ~HostObject() = default;

  // Marks every value that the object holds.
  virtual void trace(Tracer& /*tracer*/) const {}
};

struct HostBox : Object {
  HostObject* host;
};

inline std::string_view Value::text() const { return as<String>()->view(); }
inline std::span<Value> Value::slots() const { return {as<Slots>()->data(), as<Slots>()->size}; }
inline Value& Value::slot(std::size_t index) const { return as<Slots>()->data()[index]; }

template <typename T>
T& Value::host() const {
  return static_cast<T&>(*as<HostBox>()->host);
}

}  // namespace warrant::machine
