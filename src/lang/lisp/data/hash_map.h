// Unordered persistent maps. Up to eight entries lie in an array, in the order of insertion; more go
// into a hash trie whose nodes keep entries and children apart (Steindorfer and Vinju's CHAMP).
//
// Counting would copy a path for each step. So a map that was made by replacing a number owns the nodes that it copied,
// and the next replacement changes them in place. That leaves the older map outdated: it keeps only a link to the newer
// and what it had at that key, and gets a trie again if it is ever used. A map gives up its nodes before it shares
// them.
#pragma once

#include "lang/lisp/data/types.h"
#include "lang/lisp/data/vector.h"

namespace warrant::lang::lisp {

// An array map is its metadata followed by keys and values in turn.
inline std::span<Value> array_map_pairs(Value map) { return map.slots().subspan(1); }

struct HashMap : Object {
  static constexpr Type kType = Type::kHashMap;
  Value meta, root, count;  // In an outdated map, `root` is the newer map.
  // The edit that owns its nodes, and from bit 32 how many maps it has outdated. In an outdated map, the key's hash.
  Value lineage;
  Value index_or_key;    // A MapIndex or nil. In an outdated map, the key.
  Value reads_or_value;  // How often it was read without an index. In an outdated map, what the key had.
};

// The keys must be distinct.
Value make_array_map(Runtime& rt, Values pairs, Value meta = {});

// These take either kind of map. The pointer is to the key, which its value follows; null if absent.
const Value* hash_map_find(Runtime& rt, Value map, Value key);
Value hash_map_assoc(Runtime& rt, Value map, Value key, Value value, Edit edit);
Value hash_map_dissoc(Runtime& rt, Value map, Value key, Edit edit);
// Must precede any copy of the map itself, or of its root.
void share_hash_map(Runtime& rt, Value map);
Value hash_map_seq(Runtime& rt, Value map, MapPart part);

}  // namespace warrant::lang::lisp
