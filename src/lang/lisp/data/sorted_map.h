// Ordered persistent maps, as AVL trees.
#pragma once

#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

// A nil comparator stands for `compare`.
struct SortedMap : Object {
  static constexpr Type kType = Type::kSortedMap;
  Value meta, comparator, root, count;
};

// The pointer is to the key, which its value follows; null if absent.
const Value* sorted_map_find(Runtime& rt, Value map, Value key);
Value sorted_map_assoc(Runtime& rt, Value map, Value key, Value value);
Value sorted_map_dissoc(Runtime& rt, Value map, Value key);
// Starts at the first key that does not come before `from`, if that is given.
Value sorted_map_seq(Runtime& rt, Value map, MapPart part, bool ascending = true, Value from = kAbsent);

}  // namespace warrant::lang::lisp
