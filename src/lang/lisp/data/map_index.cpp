#include "lang/lisp/data/map_index.h"

#include <bit>
#include <memory>

#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {

Value MapIndex::make(Runtime& rt, std::size_t entries) {
  const std::size_t cells = 2 * std::bit_ceil(entries + (entries / 2) + 1);
  const std::size_t bytes = cells * sizeof(Value);
  if (bytes >= UINT32_MAX || rt.heap().used() + bytes > rt.limits().memory / 4) return {};
  machine::String* blank = rt.heap().blank_string(bytes);
  std::uninitialized_fill_n(reinterpret_cast<Value*>(blank->data()), cells, kAbsent);
  return Value::object(machine::Kind::kBytes, blank);
}

Value& MapIndex::search_on(Runtime& rt, std::size_t place, Value key) const {
  // An odd number of pairs, so that every one is reached.
  const std::size_t step = 2 * std::size_t{hash_bits(hash(rt, key)) | 1U};
  do {
    rt.poll();
    place = (place + step) & (cells_.size() - 1);
  } while (!settles(rt, cells_[place], key));
  return cells_[place];
}

}  // namespace warrant::lang::lisp
