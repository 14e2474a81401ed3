// What the machine needs to know about AILANG: the shapes of its values, equality, and the way out for effects.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "lang/ail/ail.h"
#include "lang/ail/runtime/caches.h"
#include "machine/dialect.h"
#include "machine/effects.h"
#include "machine/machine.h"

namespace warrant::lang::ail {

using machine::Args;
using machine::Kind;
using machine::Machine;
using machine::Value;
using machine::ValueList;

// The shapes that builtins make. They have these numbers in every machine.
enum class Known : std::uint8_t {
  kNone,
  kSome,
  kOk,
  kErr,
  kJNull,
  kJBool,
  kJInt,
  kJNumber,
  kJString,
  kJArray,
  kJObject,
  kPair,
  kMember,
};

struct Permissions {
  std::vector<std::string> capabilities{};
  const EffectHandler* handler = nullptr;
};

class Runtime final : public machine::Dialect, public machine::Effects {
 public:
  Runtime(Permissions permissions, const RunLimits& limits);

  static Runtime& of(Machine& machine) { return static_cast<Runtime&>(machine.dialect()); }
  [[nodiscard]] Machine& machine() { return machine_; }
  [[nodiscard]] Caches& caches() { return caches_; }

  // Each gives the same shape for the same arguments.
  int constructor_shape(std::string_view module, std::string_view name, std::size_t size);
  int tuple_shape(std::size_t size);
  int record_shape(const std::vector<std::string>& sorted_labels);

  // Faults unless the capability is granted and every open budget has room, and then charges them.
  void authorize(std::string_view capability);
  // Asks the handler, without authorising.
  Result<std::vector<std::string>> request(std::string_view capability, std::string_view operation,
                                           std::span<const Value> arguments);
  // A call of a function that bounds its use of an effect.
  void open_budget(std::string_view capability, std::optional<std::int64_t> limit);
  void close_budget(std::string_view capability, std::int64_t minimum);

  // 64 bits from a generator that is fit for secrets, unless it was given a seed.
  std::uint64_t random_bits();
  void seed_random(std::string seed);

  // Makes a fault of what departs from mathematics: an int that wraps (with the code kOverflow), a float divided by
  // zero, and sqrt or log outside its domain. The code must use the checked instructions.
  void use_exact_arithmetic() { exact_ = true; }
  void check_domain(bool inside, std::string_view function, double x);

  Value arithmetic(Machine& machine, machine::Op op, Value left, Value right) override;
  bool equal(Machine& machine, Value left, Value right) override;
  void drop_unmarked(const machine::Tracer& tracer) override { caches_.drop_unmarked(tracer); }
  Result<Json> perform(std::string_view effect, std::string_view operation, const Json& arguments) override;

 private:
  // Counters are kept as marks on one running total, so that a charge costs the same at any depth.
  struct Budget {
    std::int64_t opened_at;
    std::int64_t ceiling;  // The tightest of this budget and those around it.
    std::int64_t limit;    // Of that tightest one.
  };
  struct Account {
    std::int64_t used = 0;
    std::vector<Budget> budgets;
  };

  int shape(std::string key, std::string_view name, std::size_t size, std::vector<std::string> labels = {});

  Permissions permissions_;
  Caches caches_;
  std::map<std::string, int> shapes_;
  std::map<std::string, Account, std::less<>> accounts_;
  std::string random_seed_;
  std::uint64_t random_draws_ = 0;
  bool exact_ = false;
  Machine machine_;
};

inline constexpr std::string_view kOverflow = "RT006";

// Ends the run with a run-time error.
[[noreturn]] void fault(Machine& machine, std::string message, std::string code = "RT004");

inline Value make(Machine& machine, Known shape, std::initializer_list<Value> fields = {}) {
  return machine.record(static_cast<int>(shape), {fields.begin(), fields.size()});
}
inline bool has_shape(Value record, Known shape) {
  return record.as<machine::Object>()->tag == static_cast<int>(shape);
}
inline Value some(Machine& machine, Value value) { return make(machine, Known::kSome, {value}); }
inline Value none(Machine& machine) { return make(machine, Known::kNone); }
inline Value ok(Machine& machine, Value value = {}) { return make(machine, Known::kOk, {value}); }
inline Value err(Machine& machine, std::string_view why) {
  return make(machine, Known::kErr, {machine.heap().string(why)});
}
inline Value result_value(Machine& machine, const Result<Value>& result) {
  return result ? ok(machine, *result) : err(machine, result.error().message);
}
inline Value count_value(std::size_t count) { return Value::integer(static_cast<std::int64_t>(count)); }

// Charges the steps for reading or writing this many bytes.
inline void charge_bytes(Machine& machine, std::size_t bytes) { machine.poll(static_cast<std::int64_t>(bytes / 8)); }

inline Value make_string(Machine& machine, std::string_view text, Kind kind = Kind::kString) {
  charge_bytes(machine, text.size());
  return machine.heap().string(text, kind);
}

// Appends to a string outside the heap, which must also stay within the memory limit.
inline void append_checked(Machine& machine, std::string& out, std::string_view text) {
  machine.heap().require_room(out.size() + text.size());
  out += text;
}

// Calls `visit` with each item of a list, for a step each.
template <typename Visit>
void for_each_item(Machine& machine, Value list, const Visit& visit) {
  for (const machine::Cons* cell = list.as_list(); cell != nullptr; cell = cell->tail) {
    machine.poll();
    visit(cell->head());
  }
}

// Builds a list from its first item to its last. It must be a local variable.
class ListBuilder {
 public:
  explicit ListBuilder(Machine& machine) : machine_(machine) {}

  void add(Value item) {
    machine::Cons* cell = machine_.heap().cons(item, nullptr);
    (last_ == nullptr ? first_ : last_->tail) = cell;
    last_ = cell;
    machine_.poll();
  }
  [[nodiscard]] Value list() const { return Value::list(first_); }

 private:
  Machine& machine_;
  const machine::Cons* first_ = nullptr;
  machine::Cons* last_ = nullptr;
};

}  // namespace warrant::lang::ail
