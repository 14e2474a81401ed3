#include "lang/lisp/watches.h"

#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/seq.h"

namespace warrant::lang::lisp {

void notify_watches(Runtime& rt, Value watches, Value reference, Value old, Value value) {
  for (const Value watch : Items(rt, watches)) rt.invoke(nth(rt, watch, 1), first(rt, watch), reference, old, value);
}

}  // namespace warrant::lang::lisp
