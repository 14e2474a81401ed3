// Sequences: the one view that every collection offers.
#pragma once

#include <cstddef>
#include <iterator>
#include <utility>

#include "lang/lisp/data/types.h"
#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {

// Nil, or a non-empty List, Cons, Chunk or Range. Throws for what is no collection.
Value seq(Runtime& rt, Value collection);
Value first(Runtime& rt, Value collection);
Value rest(Runtime& rt, Value collection);
inline Value next(Runtime& rt, Value collection) { return seq(rt, rest(rt, collection)); }
Value cons(Runtime& rt, Value item, Value collection);
bool is_seqable(Runtime& rt, Value value);
bool is_sequential(Runtime& rt, Value value);

Value make_list(Runtime& rt, Values items);
template <typename... Parts>
Value list_of(Runtime& rt, Parts... items) {
  return make_list(rt, std::array<Value, sizeof...(Parts)>{items...});
}
// Over a copy of the items; nil if there are none.
Value array_seq(Runtime& rt, Values items);
Value make_chunk(Runtime& rt, Value array, std::size_t begin, std::size_t end, Value rest, std::uint16_t tag = 0);
// The empty list if `count` is not positive.
Value make_range(Runtime& rt, std::int64_t start, std::int64_t count, std::int64_t step, std::uint16_t tag = 0);

// The body of a lazy sequence written in C++, from a lambda of the runtime and two values of state.
template <typename Step>
constexpr machine::Builtin lazy_step(Step /*step*/) {
  return {kCore,
          "lazy-seq",
          "",
          "",
          "",
          2,
          2,
          [](machine::Machine& machine, Args args) -> Value { return Step{}(Runtime::of(machine), args[0], args[1]); }};
}
inline Value make_lazy(Runtime& rt, const machine::Builtin& step, Value a, Value b) {
  return rt.make<Lazy>(Value(), Value::builtin(step), a, b);
}

// The items at the front of a sequence that are ready together, and what follows them.
struct Batch {
  std::span<const Value> items;
  Value rest;
};
// Takes what `seq` gave, other than nil. `buffer` backs the items unless the sequence does.
Batch next_batch(Runtime& rt, Value sequence, std::span<Value> buffer);
inline constexpr std::size_t kBatchSize = 32;

// Walks any collection, charging a step for each item, without holding on to those it has passed.
//   for (const Value item : Items(rt, collection))
class Items {
 public:
  Items(Runtime& rt, Value collection);
  Items(const Items&) = delete;
  Items& operator=(const Items&) = delete;
  ~Items() = default;

  bool next(Value& item) {
    if (at_ == end_ && !advance()) return false;
    item = *at_++;
    return true;
  }

  struct Iterator {
    Items* items;
    Value item;
    bool valid;

    Value operator*() const { return item; }
    void operator++() { valid = items->next(item); }
    bool operator!=(std::default_sentinel_t /*end*/) const { return valid; }
  };
  Iterator begin() {
    Iterator iterator{this, {}, false};
    ++iterator;
    return iterator;
  }
  static std::default_sentinel_t end() { return {}; }

 private:
  bool advance();

  Runtime& rt_;
  Value current_;  // keeps the batch alive
  Value rest_;
  const Value* at_ = nullptr;
  const Value* end_ = nullptr;
  std::array<Value, 8> buffer_;
};

ValueList to_list(Runtime& rt, Value collection);
// Takes an argument out of its register, so that a long sequence can be collected as it is walked.
inline Value release(Value& argument) { return std::exchange(argument, Value()); }

}  // namespace warrant::lang::lisp
