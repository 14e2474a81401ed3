#include "machine/machine.h"

#include <algorithm>
#include <new>
#include <unordered_map>

#include <fmt/core.h>

#include "machine/liveness.h"

namespace warrant::machine {
namespace {

// Room for this many registers in each of the deepest run's frames, on average.
constexpr std::size_t kRegistersPerFrame = 8;
constexpr std::size_t kSpareRegisters = std::size_t{1} << 17;
constexpr std::size_t kRegistersPerGrowth = 1024;
// In a smaller heap, dead registers keep too little alive to be worth finding.
constexpr std::size_t kHeapWorthTrimming = std::size_t{4} << 20;
constexpr std::size_t kTraceEntries = 16;
constexpr Instruction kHaltInstruction{static_cast<std::int32_t>(Op::kHalt), 0, 0};

// calloc leaves pages untouched until they are used, so a deep limit costs a shallow run nothing.
template <typename T>
T* reserve_zeroed(std::size_t count) {
  void* memory = std::calloc(count, sizeof(T));  // NOLINT(*-no-malloc)
  if (memory == nullptr) throw std::bad_alloc();
  return static_cast<T*>(memory);
}

std::size_t last_instruction(const Function& function, const Instruction* pc) {
  return pc == function.code.data() ? 0 : static_cast<std::size_t>(pc - function.code.data()) - 1;
}

// `last` is the running frame. Of each other, the registers from the next frame's closure on are that frame's.
template <typename Frame>
void clear_dead_registers(const Machine& machine, const Frame* first, const Frame* last) {
  std::unordered_map<const Function*, std::vector<RegisterSet>> known;
  for (const Frame* frame = first; frame <= last; ++frame) {
    const Function& function = *frame->function;
    if (function.code.empty()) continue;
    std::vector<RegisterSet>& live = known[&function];
    if (live.empty()) live = live_registers(machine, function);
    const RegisterSet wanted = live[last_instruction(function, frame->pc)];
    const std::ptrdiff_t own = frame == last ? std::ptrdiff_t{function.registers} : frame[1].base - 1 - frame->base;
    for (std::ptrdiff_t i = 0; i < std::min<std::ptrdiff_t>(own, kTrackedRegisters); ++i) {
      if (((wanted >> i) & 1U) == 0) frame->base[i] = {};
    }
  }
}

}  // namespace

Machine::Machine(Dialect& dialect, const Limits& limits, Effects* effects)
    : dialect_(dialect), effects_(effects), limits_(limits), heap_(meter_, limits.memory) {
  const std::size_t registers = (limits.depth * kRegistersPerFrame) + kSpareRegisters;
  stack_.reset(reserve_zeroed<Value>(registers));
  stack_limit_ = stack_.get();
  stack_end_ = stack_.get() + registers;
  // One frame stands for the outside, and one more for its call into the machine.
  frames_.reset(reserve_zeroed<Frame>(limits.depth + 2));
  frame_ = frames_.get();
  last_frame_ = frame_ + limits.depth + 1;
  *frame_ = {&kHaltInstruction, stack_.get(), &outside_};
}

Machine::~Machine() = default;

void Machine::set_budget(std::uint64_t steps, std::chrono::milliseconds time) {
  limits_.steps = steps;
  limits_.time = time;
}

int Machine::add_global(std::string name) {
  globals_.push_back(Value::unbound());
  global_names_.push_back(std::move(name));
  return static_cast<int>(globals_.size() - 1);
}

int Machine::add_shape(std::string name, std::size_t size, std::vector<std::string> field_names) {
  std::vector<int> fields;
  fields.reserve(field_names.size());
  for (const std::string& field_name : field_names) fields.push_back(field(field_name));
  shapes_.push_back({std::move(name), size, std::move(field_names), std::move(fields)});
  return static_cast<int>(shapes_.size() - 1);
}

int Machine::field(std::string_view name) {
  return field_numbers_.emplace(name, static_cast<int>(field_numbers_.size())).first->second;
}

Outcome Machine::run(Value callee, std::span<const Value> args) {
  return protect([&] {
    ValueList copies(heap_);
    for (const Value arg : args) copies.push_back(arg);
    return call(callee, copies.span());
  });
}

[[gnu::noinline]] Outcome Machine::protect(const std::function<Value()>& body) {
  const bool outermost = native_base_ == nullptr;
  if (outermost) {
    native_base_ = __builtin_frame_address(0);
    native_floor_ = reinterpret_cast<std::uintptr_t>(native_base_) - limits_.native_stack;
    meter_.start(limits_.steps, limits_.time);
    heap_.begin_run();
  }
  Frame* const caller = frame_;
  Outcome outcome;
  try {
    outcome = body();
  } catch (Unwind& unwind) {
    add_trace(unwind.fault);
    outcome = tl::make_unexpected(std::move(unwind.fault));
  } catch (const std::bad_alloc&) {
    outcome = tl::make_unexpected(limit_fault(FaultKind::kMemoryLimit, limits_.memory));
  }
  frame_ = caller;
  last_outcome_ = outcome ? *outcome : outcome.error().value;
  if (outermost) {
    if (heap_.collection_due() || (!outcome && outcome.error().kind == FaultKind::kMemoryLimit)) collect();
    native_base_ = nullptr;
    native_floor_ = 0;
  }
  return outcome;
}

Value Machine::call(Value callee, Args args) {
  check_native_stack();
  if (!callee.is(Kind::kClosure)) {
    poll();
    return call_native(callee, args);
  }
  const Function& first = *callee.as<Closure>()->function;
  if (first.arity == args.size()) [[likely]]
    return enter(callee, first, args);
  const Function& function = choose_overload(first, args.size());
  if (function.arity != Function::kVariadic) return enter(callee, function, args);
  ValueList packed(heap_);
  for (const Value arg : args.first(function.parameters)) packed.push_back(arg);
  packed.push_back(dialect_.rest(*this, args.subspan(function.parameters)));
  return enter(callee, function, packed.span());
}

Value Machine::call_with_rest(Value closure, const Function& overload, Args args) {
  check_native_stack();
  return enter(closure, overload, args);
}

Value Machine::call_native(Value callee, Args args) {
  if (!callee.is(Kind::kBuiltin)) return dialect_.call(*this, callee, args);
  const Builtin& builtin = *callee.as<const Builtin>();
  if (!builtin.accepts(args.size())) fail_arity(builtin.name, args.size());
  return builtin.function(*this, args);
}

// Runs a closure above a frame whose one instruction returns here.
Value Machine::enter(Value closure, const Function& function, Args args) {
  Value* const base = stack_top() + 1;
  if (last_frame_ - frame_ < 2) [[unlikely]]
    fail_too_deep();
  if (base + function.registers > stack_limit_) [[unlikely]]
    make_room(base + function.registers);
  base[-1] = closure;
  for (std::size_t i = 0; i < args.size(); ++i) base[i].assign(args[i]);
  Frame* const entry = frame_ + 1;
  entry[0] = {&kHaltInstruction, base, &outside_};
  entry[1] = {function.code.data(), base, &function};
  frame_ = entry + 1;
  poll();
  for (;;) {
    try {
      interpret();
      frame_ = entry - 1;
      return base[-1];
    } catch (Unwind& unwind) {
      if (!find_handler(entry, unwind.fault)) throw;
    }
  }
}

bool Machine::find_handler(const Frame* entry, Fault& fault) {
  add_trace(fault);
  if (!fault.catchable()) return false;
  for (Frame* frame = frame_; frame > entry; --frame) {
    const Function& function = *frame->function;
    for (const Handler& handler : function.handlers) {
      const std::size_t at = last_instruction(function, frame->pc);
      if (at < handler.begin || at >= handler.end) continue;
      frame_ = frame;
      const std::optional<Value> exception = dialect_.exception(*this, fault);
      if (!exception) return false;
      frame->base[handler.destination] = *exception;
      frame->pc = &function.code[handler.target];
      return true;
    }
  }
  frame_ -= frame_ - entry + 1;  // so that the handlers further out search only their own frames
  return false;
}

const Function& Machine::choose_overload(const Function& first, std::size_t count) {
  const Function* variadic = nullptr;
  for (const Function* function = &first; function != nullptr; function = function->overload) {
    if (function->arity == count) return *function;
    if (function->arity == Function::kVariadic && function->parameters <= count) variadic = function;
  }
  if (variadic == nullptr) fail_arity(first.name, count);
  return *variadic;
}

const Function& Machine::adapt_arguments(Value* base, std::size_t count) {
  const Function& function = choose_overload(*base[-1].as<Closure>()->function, count);
  if (function.arity == Function::kVariadic) {
    if (base + function.registers > stack_limit_) make_room(base + function.registers);
    base[function.parameters] = dialect_.rest(*this, {base + function.parameters, base + count});
  }
  return function;
}

void Machine::make_room(const Value* needed) {
  if (needed > stack_end_) fail_too_deep();
  stack_limit_ +=
      std::min<std::ptrdiff_t>(needed - stack_limit_ + std::ptrdiff_t{kRegistersPerGrowth}, stack_end_ - stack_limit_);
}

Value Machine::append(Value left, Value right) {
  if (left.is(Kind::kString) && right.is(Kind::kString)) return heap_.concat(std::array{left, right});
  if (!left.is(Kind::kList) || !right.is(Kind::kList)) fail_type("two strings or two lists");
  if (left.as_list() == nullptr) return right;
  Cons* const first = heap_.cons(left.as_list()->head(), right.as_list());
  Cons* last = first;
  for (const Cons* cell = left.as_list()->tail; cell != nullptr; cell = cell->tail) {
    Cons* const copy = heap_.cons(cell->head(), right.as_list());
    last->tail = copy;
    last = copy;
    poll();
  }
  return Value::list(first);
}

Value& Machine::named_field(Value record, int field) {
  if (!record.is(Kind::kRecord)) fail_type("a record");
  const std::vector<int>& fields = shape_of(record).fields;
  const auto index = static_cast<std::size_t>(std::ranges::find(fields, field) - fields.begin());
  if (index >= fields.size() || index >= record.slots().size()) fail_type("a record with that field");
  return record.slot(index);
}

void Machine::pause() {
  meter_.refuel();
  if (native_base_ != nullptr && heap_.collection_due() && !collect()) {
    raise(limit_fault(FaultKind::kMemoryLimit, limits_.memory));
  }
}

bool Machine::collect() {
  // A frame's registers are not cleared on entry, so whatever is not marked now must not linger.
  Value* const top = stack_top();
  std::fill(top, stack_limit_, Value());
  if (heap_.used() > kHeapWorthTrimming) clear_dead_registers(*this, frames_.get(), frame_);
  const Value* highest = top;
  for (const Frame* frame = frames_.get(); frame != frame_; ++frame) {
    highest = std::max<const Value*>(highest, frame->base + frame->function->registers);
  }
  stack_limit_ -= stack_limit_ - highest;
  return heap_.collect(
      native_base_,
      [&](Tracer& tracer) {
        for (const Value value : std::span(stack_.get(), top)) tracer.mark(value);
        for (const Value value : globals_) tracer.mark(value);
        tracer.mark(last_outcome_);
        dialect_.mark_roots(tracer);
      },
      [&](const Tracer& tracer) { dialect_.drop_unmarked(tracer); });
}

void Machine::add_trace(Fault& fault) const {
  if (!fault.trace.empty()) return;
  for (const Frame* frame = frame_; frame != frames_.get() && fault.trace.size() < kTraceEntries; --frame) {
    const Function& function = *frame->function;
    if (&function == &outside_) continue;
    fault.trace.push_back({function.name, function.source, function.positions[last_instruction(function, frame->pc)]});
  }
}

void Machine::raise(Fault fault) {
  add_trace(fault);
  throw Unwind{std::move(fault)};
}

void Machine::raise(Value exception) { raise(Fault{FaultKind::kThrown, {}, {}, exception, {}}); }

void Machine::fail(FaultKind kind, std::string message, std::string code) {
  raise(Fault{kind, std::move(code), std::move(message), {}, {}});
}

void Machine::fail_too_deep() {
  Fault fault = limit_fault(FaultKind::kDepthLimit, limits_.depth);
  if (last_frame_ - frame_ >= 2) {
    fault.code = "max-stack";
    fault.message = "over the max-stack limit: calls or data are nested too deeply; look for recursion that never ends";
  }
  raise(std::move(fault));
}

void Machine::fail_arity(std::string_view name, std::size_t count) {
  fail(FaultKind::kArity, fmt::format("Wrong number of args ({}) passed to: {}", count, name));
}

void Machine::fail_type(const char* expected) { fail(FaultKind::kType, fmt::format("expected {}", expected)); }

}  // namespace warrant::machine
