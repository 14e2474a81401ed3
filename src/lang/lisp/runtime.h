// One Lisp world: a machine, with the keywords, classes and namespaces that live on its heap.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

#include "base/json.h"
#include "base/limit.h"
#include "lang/lisp/classes.h"
#include "lang/lisp/data/types.h"
#include "lang/lisp/namespaces.h"
#include "machine/machine.h"

namespace warrant::lang::lisp {

// Clojure's answers to what the machine leaves open.
class Clojure : public machine::Dialect {
 public:
  Value arithmetic(machine::Machine& machine, machine::Op op, Value left, Value right) override;
  bool equal(machine::Machine& machine, Value left, Value right) override;
  std::partial_ordering order(machine::Machine& machine, Value left, Value right) override;
  Value call(machine::Machine& machine, Value callee, Args args) override;
  void bind_global(machine::Machine& machine, int global) override;
  Value rest(machine::Machine& machine, Values items) override;
  std::optional<Value> exception(machine::Machine& machine, const machine::Fault& fault) override;
  void mark_roots(machine::Tracer& tracer) override;
  void drop_unmarked(const machine::Tracer& tracer) override;

  Runtime* runtime = nullptr;
  boost::unordered_flat_map<std::string_view, Value> keywords;  // weak; a key is its keyword's own text
};

namespace detail {
struct OwnsDialect {
  Clojure clojure;
};
}  // namespace detail

enum class Stream : std::uint8_t { kOutput, kErrors };

class Runtime : private detail::OwnsDialect, public machine::Machine {
 public:
  using Output = std::function<void(Stream, std::string_view)>;

  Runtime(const machine::Limits& limits, machine::Effects* effects);
  static Runtime& of(machine::Machine& machine) { return static_cast<Runtime&>(machine); }

  template <typename T, typename... Fields>
  Value make(Fields... fields) {
    return lisp::make<T>(heap(), fields...);
  }
  Value string(std::string_view text) { return heap().string(text); }
  Value keyword(std::string_view text);
  Value symbol(std::string_view text) { return make<Symbol>(Value(), keyword(text)); }
  Value gensym(std::string_view prefix, std::string_view suffix = {}) {
    return symbol(fmt::format("{}{}{}", prefix, ++gensyms_, suffix));
  }

  // Throws an exception of a built-in class, such as "IllegalArgumentException".
  template <typename... Parts>
  [[noreturn]] void throw_new(std::string_view class_name, fmt::format_string<Parts...> format, Parts&&... parts) {
    raise(exception(class_name, fmt::format(format, std::forward<Parts>(parts)...)));
  }
  Value exception(std::string_view class_name, std::string_view message, Value data = {});
  [[noreturn]] void throw_cast(Value value, std::string_view expected);
  // Ends the evaluation; no handler sees it.
  [[noreturn]] void refuse(const Limit& limit);

  // Writes to *out*.
  void write(std::string_view text);
  // Asks the outside. A failure's code is the kind of error, such as "file/not-found".
  Result<Json> perform(std::string_view operation, const Json& arguments);
  std::uint64_t random();

  // Notes a change that may outlive the evaluation, so that a saved session must repeat it.
  void touch() { changed = true; }
  // The same for a change to a mutable object, unless that was made since the last saved step:
  // nothing older can lead to it then. Its tag holds its generation.
  void touch(Value object) { changed = changed || generation == 0 || object.as<Object>()->tag != generation; }
  Value stamped(Value object) const {
    object.as<Object>()->tag = generation;
    return object;
  }
  void next_generation() { generation += generation == 0 ? 0 : 1; }

  Classes classes;
  Namespaces namespaces;
  Value empty_list;
  Output output;
  std::uint64_t random_state = 0;
  bool changed = false;
  bool checking = false;           // forms are compiled, and only declarations run
  bool replaying = false;          // a saved session is being restored
  std::uint16_t generation = 1;    // 0, once the numbers have run out, makes every change count
  std::uint64_t requests = 0;      // to the outside, in this evaluation
  std::uint32_t edits = 0;         // the newest transient's number
  std::uint64_t outside_uses = 0;  // effects and random numbers so far

 private:
  std::uint64_t gensyms_ = 0;
};

// Arguments of builtins: these throw on a value of the wrong type.
inline Value expect(Runtime& rt, Value value, Type type, std::string_view description) {
  if (!is(value, type)) [[unlikely]]
    rt.throw_cast(value, description);
  return value;
}
inline std::string_view text_of(Runtime& rt, Value value) {
  return expect(rt, value, Type::kString, "a string").text();
}

}  // namespace warrant::lang::lisp
