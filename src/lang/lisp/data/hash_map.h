// Unordered persistent maps. Up to eight entries lie in an array, in the order of insertion; more go
// into a hash trie whose nodes keep entries and children apart (Steindorfer and Vinju's CHAMP).
#pragma once

#include "lang/lisp/data/types.h"
#include "lang/lisp/data/vector.h"

namespace warrant::lang::lisp {

// An array map is its metadata followed by keys and values in turn.
inline std::span<Value> array_map_pairs(Value map) { return map.slots().subspan(1); }

struct HashMap : Object {
  static constexpr Type kType = Type::kHashMap;
  Value meta, root, count;
};

// The keys must be distinct.
Value make_array_map(Runtime& rt, Values pairs, Value meta = {});

// These take either kind of map. The pointer is to the key, which its value follows; null if absent.
const Value* hash_map_find(Runtime& rt, Value map, Value key);
Value hash_map_assoc(Runtime& rt, Value map, Value key, Value value, Edit edit);
Value hash_map_dissoc(Runtime& rt, Value map, Value key, Edit edit);
Value hash_map_seq(Runtime& rt, Value map, MapPart part);

}  // namespace warrant::lang::lisp
