// A metered register machine that knows no surface syntax. One thread uses it at a time.
//
// Code outside the machine starts work with run() or protect() and gets a result. Code inside it,
// such as a builtin, uses call() and fail(), which unwind on a fault. See heap.h for which values
// survive a collection.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tl/expected.hpp>

#include "machine/builtin.h"
#include "machine/dialect.h"
#include "machine/fault.h"
#include "machine/function.h"
#include "machine/heap.h"
#include "machine/meter.h"
#include "machine/value.h"

namespace warrant::machine {

class Effects;

// The value, or the fault's value, stays alive until the next run ends.
using Outcome = tl::expected<Value, Fault>;

// The form of a record. A tuple has neither a name nor field names; a constructor has a name.
struct Shape {
  std::string name;
  std::size_t size = 0;
  std::vector<std::string> field_names;
  std::vector<int> fields;  // Machine::field() of each name
};

class Machine {
 public:
  // The dialect, and any effects, must outlive the machine.
  explicit Machine(Dialect& dialect, const Limits& limits = {}, Effects* effects = nullptr);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  [[nodiscard]] Heap& heap() { return heap_; }
  [[nodiscard]] Meter& meter() { return meter_; }
  [[nodiscard]] Dialect& dialect() const { return dialect_; }
  [[nodiscard]] Effects* effects() const { return effects_; }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  // For the runs that follow. Depth and memory are fixed for the machine's life.
  void set_budget(std::uint64_t steps, std::chrono::milliseconds time);

  // Globals are numbered from 0, start unbound, and keep their values alive.
  [[nodiscard]] int add_global(std::string name);
  [[nodiscard]] Value& global(int number) { return globals_[static_cast<std::size_t>(number)]; }
  [[nodiscard]] const std::string& global_name(int number) const {
    return global_names_[static_cast<std::size_t>(number)];
  }
  [[nodiscard]] std::size_t global_count() const { return globals_.size(); }

  // Each call makes a new shape, numbered from 0. A builder refuses a number above 65,535.
  [[nodiscard]] int add_shape(std::string name, std::size_t size, std::vector<std::string> field_names = {});
  [[nodiscard]] const Shape& shape(int number) const { return shapes_[static_cast<std::size_t>(number)]; }
  [[nodiscard]] const Shape& shape_of(Value record) const { return shapes_[record.as<Object>()->tag]; }
  [[nodiscard]] std::size_t shape_count() const { return shapes_.size(); }
  // The same number for the same name.
  [[nodiscard]] int field(std::string_view name);
  [[nodiscard]] Value record(int shape, std::span<const Value> fields) {
    return heap_.slots(Kind::kRecord, fields, static_cast<std::uint16_t>(shape));
  }

  // From outside, these start a fresh budget of steps and time. From inside, they catch faults.
  [[nodiscard]] Outcome run(Value callee, std::span<const Value> args = {});
  // Values that `body` captures from outside need a Root.
  [[nodiscard]] Outcome protect(const std::function<Value()>& body);

  // The rest is for code inside the machine.
  Value call(Value callee, Args args);
  template <typename... Values>
  Value invoke(Value callee, Values... values) {
    std::array<Value, sizeof...(Values)> args{values...};
    return call(callee, args);
  }
  // Enters a closure's variadic overload with its rest parameter, the last of `args`, ready made.
  Value call_with_rest(Value closure, const Function& overload, Args args);

  // Charges steps, and may collect. A builtin calls it in each loop whose length its input decides.
  void poll(std::int64_t steps = 1) {
    if (!meter_.spend(steps)) [[unlikely]]
      pause();
  }
  // A builtin calls it in each function that recurses as deep as its input is nested.
  void check_native_stack() {
    const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    if (here < native_floor_) [[unlikely]]
      fail_too_deep();
  }

  [[noreturn]] void fail(FaultKind kind, std::string message, std::string code = {});
  [[noreturn]] void raise(Value exception);
  [[noreturn]] void raise(Fault fault);

 private:
  struct Frame {
    const Instruction* pc;  // the next instruction; saved before anything that may unwind
    Value* base;            // register 0; the running closure is just below it
    const Function* function;
  };
  struct Release {
    void operator()(void* memory) const { std::free(memory); }  // NOLINT(*-no-malloc)
  };

  Value enter(Value closure, const Function& function, Args args);
  void interpret();
  bool find_handler(const Frame* entry, Fault& fault);
  const Function& choose_overload(const Function& first, std::size_t count);
  const Function& adapt_arguments(Value* base, std::size_t count);
  Value call_native(Value callee, Args args);
  void make_room(const Value* needed);
  [[nodiscard]] Value* stack_top() const { return frame_->base + frame_->function->registers; }

  Value append(Value left, Value right);
  Value& named_field(Value record, int field);
  void pause();
  bool collect();
  void add_trace(Fault& fault) const;
  [[noreturn]] void fail_too_deep();
  [[noreturn]] void fail_arity(std::string_view name, std::size_t count);
  [[noreturn]] void fail_type(const char* expected);

  Meter meter_;
  Frame* frame_ = nullptr;
  Frame* last_frame_ = nullptr;
  Value* stack_limit_ = nullptr;  // registers from here on have never been written
  Value* stack_end_ = nullptr;
  std::uintptr_t native_floor_ = 0;
  const void* native_base_ = nullptr;  // null outside a run
  std::vector<Value> globals_;
  std::vector<Shape> shapes_;
  Dialect& dialect_;
  Effects* effects_;
  Limits limits_;
  Heap heap_;
  std::unique_ptr<Value, Release> stack_;
  std::unique_ptr<Frame, Release> frames_;
  Function outside_;  // what a frame runs while C++ has called into the machine
  Value last_outcome_;
  std::vector<std::string> global_names_;
  std::map<std::string, int, std::less<>> field_numbers_;
};

}  // namespace warrant::machine
