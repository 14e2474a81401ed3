// A flat copy of a large map's entries, made once the map has been read often enough to pay for it. A look-up in it
// misses the processor's cache once, where the trie misses it at each level.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lang/lisp/data/equality.h"
#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

// The collector takes it for bytes and does not look inside: the map's trie keeps the same keys and values alive.
class MapIndex {
 public:
  explicit MapIndex(Value bytes)
      : cells_(reinterpret_cast<Value*>(as<machine::String>(bytes).data()), bytes.text().size() / sizeof(Value)) {}

  // An empty one with room for that many entries, or nil if memory is too short for a mere convenience.
  static Value make(Runtime& rt, std::size_t entries);

  // Among themselves, these are compared without running any of the program's code.
  static bool takes(Value key) { return key.is_int() || is(key, Type::kKeyword) || is(key, Type::kString); }

  // The cell of the key, which that of its value follows, or else the absent cell where it would go.
  Value& place_of(Runtime& rt, Value key) const {
    const std::size_t mask = cells_.size() - 1;
    // Neighbouring numbers start in neighbouring cells, and part ways after a collision.
    const std::size_t place = (2 * (key.is_int() ? key.bits() : hash(rt, key))) & mask;
    if (settles(rt, cells_[place], key)) return cells_[place];
    return search_on(rt, place, key);
  }

 private:
  static bool settles(Runtime& rt, Value other, Value key) {
    if (other.identical(key) || is_absent(other)) return true;
    return is(key, Type::kString) && is(other, Type::kString) && hash(rt, key) == hash(rt, other) &&
           key.text() == other.text();
  }
  Value& search_on(Runtime& rt, std::size_t place, Value key) const;

  std::span<Value> cells_;
};

}  // namespace warrant::lang::lisp
