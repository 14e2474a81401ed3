// Persistent vectors: a trie of 32-item leaves, with the last leaf kept inside the vector itself,
// so that a short vector is one allocation. A vector is a window onto the trie, which makes subvec
// and pop cheap.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

// Nodes stamped with a transient's number may be changed in place by it.
enum class Edit : std::uint32_t { kNone };

struct Vector : Object {
  static constexpr std::size_t kFixedSlots = 3;
  static constexpr std::size_t kWidth = 32;
  static constexpr std::uint16_t kShiftMask = 0xFF;  // the tag holds the root's level
  static constexpr std::uint16_t kIsEntry = 0x100;

  Value meta, root, window;

  [[nodiscard]] std::size_t start() const { return window.bits() >> 32U; }
  [[nodiscard]] std::size_t stop() const { return window.bits() & UINT32_MAX; }
  [[nodiscard]] std::size_t count() const { return stop() - start(); }
  [[nodiscard]] std::size_t tail_start() const { return stop() == 0 ? 0 : (stop() - 1) & ~(kWidth - 1); }
  [[nodiscard]] unsigned shift() const { return tag & kShiftMask; }
  [[nodiscard]] Value* tail() { return reinterpret_cast<Value*>(this + 1); }

  // The leaf for a position of the trie that lies before the tail.
  [[nodiscard]] Value leaf(std::size_t position) const {
    Value node = root;
    for (unsigned level = shift(); level > 0; level -= 5) node = node.slot((position >> level) % kWidth);
    return node;
  }
  [[nodiscard]] Value at(std::size_t index) {
    const std::size_t position = start() + index;
    return position >= tail_start() ? tail()[position % kWidth] : leaf(position).slot(position % kWidth);
  }
};

inline bool is_map_entry(Value value) {
  return is(value, Type::kVector) && (value.as<Object>()->tag & Vector::kIsEntry) != 0;
}

Value make_vector(Runtime& rt, Values items);
Value make_entry(Runtime& rt, Value key, Value value);
Value vector_conj(Runtime& rt, Value vector, Value item);
// These do not check their indexes.
Value vector_assoc(Runtime& rt, Value vector, std::size_t index, Value item, Edit edit = Edit::kNone);
Value subvector(Runtime& rt, Value vector, std::size_t begin, std::size_t end);
Value vector_seq(Runtime& rt, Value vector, std::size_t from = 0);

// A private copy with room in its tail, which `vector_push` and an editing `vector_assoc` change in
// place. `subvector` of the whole turns it back into a value.
Value editable_vector(Runtime& rt, Value vector);
void vector_push(Runtime& rt, Value editable, Value item, Edit edit = Edit::kNone);

}  // namespace warrant::lang::lisp
