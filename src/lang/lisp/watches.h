// What atoms and vars have in common: a validator that can refuse a value, and watches that hear of it.
#pragma once

#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {

inline void validate(Runtime& rt, Value validator, Value value) {
  if (!validator.is_nil() && !rt.invoke(validator, value).truthy())
    rt.throw_new("IllegalStateException", "Invalid reference state");
}

// `watches` is a map from keys to functions.
void notify_watches(Runtime& rt, Value watches, Value reference, Value old, Value value);

}  // namespace warrant::lang::lisp
