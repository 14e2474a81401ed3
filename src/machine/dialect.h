// What a language decides where the machine's fast paths end. The defaults suit a typed language:
// integers wrap, equality and order are structural, and only functions can be called.
#pragma once

#include <compare>
#include <optional>
#include <span>

#include "machine/builtin.h"
#include "machine/fault.h"
#include "machine/opcodes.h"
#include "machine/value.h"

namespace warrant::machine {

class Dialect {
 public:
  Dialect() = default;
  Dialect(const Dialect&) = delete;
  Dialect& operator=(const Dialect&) = delete;
  virtual ~Dialect() = default;

  // `op` is one of kAdd to kNegate, or kBitAnd to kShiftRight.
  virtual Value arithmetic(Machine& machine, Op op, Value left, Value right);
  virtual bool equal(Machine& machine, Value left, Value right);
  // Constructors order by the number of their shape, then by their fields.
  virtual std::partial_ordering order(Machine& machine, Value left, Value right);
  // Calls something that is neither a closure nor a builtin.
  virtual Value call(Machine& machine, Value callee, Args args);
  // Called on reading an unbound global. Gives it a value, or faults.
  virtual void bind_global(Machine& machine, int global);
  // The value of a rest parameter.
  virtual Value rest(Machine& machine, std::span<const Value> items);
  // What a handler receives for a catchable fault, or nothing if handlers must not see it.
  virtual std::optional<Value> exception(Machine& machine, const Fault& fault);

  virtual void mark_roots(Tracer& /*tracer*/) {}
  // Called after marking, to forget entries of weak tables.
  virtual void drop_unmarked(const Tracer& /*tracer*/) {}
};

}  // namespace warrant::machine
