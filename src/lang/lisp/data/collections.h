// The operations that work on every kind of collection, with Clojure's rules for each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "lang/lisp/data/types.h"
#include "lang/lisp/data/vector.h"

namespace warrant::lang::lisp {

// From keys and values in turn; a later key wins.
Value make_map(Runtime& rt, Values pairs);
Value make_set(Runtime& rt, Values items);
// A map with keywords for keys.
Value keyword_map(Runtime& rt, std::initializer_list<std::pair<std::string_view, Value>> entries);

// Throws once the transient has been made persistent.
Value transient_content(Runtime& rt, Value transient);

std::size_t count(Runtime& rt, Value collection);
Value get(Runtime& rt, Value collection, Value key, Value fallback = {});
bool contains(Runtime& rt, Value collection, Value key);
// Throws for an index out of range, unless there is a fallback.
Value nth(Runtime& rt, Value collection, std::int64_t index, Value fallback = kAbsent);

Value conj(Runtime& rt, Value collection, Value item, Edit edit = Edit::kNone);
Value assoc(Runtime& rt, Value collection, Value key, Value value, Edit edit = Edit::kNone);
// Of a map or a set.
Value without(Runtime& rt, Value collection, Value key, Edit edit = Edit::kNone);
Value into(Runtime& rt, Value collection, Value items);
Value empty(Runtime& rt, Value collection);
Value with_meta(Runtime& rt, Value value, Value meta);

// These take any map. The pointer is to the key, which its value follows; null if absent.
const Value* map_find(Runtime& rt, Value map, Value key);
Value map_seq(Runtime& rt, Value map, MapPart part);

// The byte offset of a string's character; its size for any index past the end.
std::size_t byte_offset(Value string, std::size_t index);

}  // namespace warrant::lang::lisp
