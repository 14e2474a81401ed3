// Lisp data to and from JSON.
#pragma once

#include <cstdint>

#include "base/json.h"
#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

// What to do with a value that JSON cannot hold, such as a function, or one nested too deeply.
enum class Unfit : std::uint8_t { kThrow, kPrint };

// Keywords and symbols become their names, and sets and sequences arrays.
Json json_of(Runtime& rt, Value value, Unfit unfit = Unfit::kThrow);
// `key` turns each key's string into the map's key; nil keeps the string.
Value from_json(Runtime& rt, const Json& json, Value key = {});

}  // namespace warrant::lang::lisp
