#include "machine/machine.h"

#include <array>
#include <atomic>

#include <gtest/gtest.h>

#include "machine/builder.h"
#include "machine/effects.h"
#include "machine/liveness.h"

namespace warrant::machine {
namespace {

class MachineTest : public testing::Test {
 protected:
  static Limits small_limits() {
    Limits limits;
    limits.steps = 5'000'000;
    limits.depth = 1000;
    limits.memory = std::size_t{4} << 20;
    return limits;
  }

  int define(FunctionBuilder& builder, int global = -1) {
    if (global < 0) global = machine.add_global("f");
    machine.global(global) = machine.heap().closure(*builder.finish().value());
    return global;
  }

  Outcome run(int global, std::int64_t argument) {
    return machine.run(machine.global(global), std::array{Value::integer(argument)});
  }

  // f(n) = n == 0 ? 0 : f(n - 1), plus one unless the call is a tail call.
  int countdown(bool tail) {
    const int self = machine.add_global("countdown");
    FunctionBuilder f(machine, "countdown", "test", 1);
    const Label more = f.label();
    f.branch(Op::kJumpUnlessEqualImm, 0, 0, more);
    f.emit(Op::kReturn, 0);
    f.bind(more);
    f.emit(Op::kAddIntImm, 2, 0, -1);
    f.at({7, 3});
    f.emit(tail ? Op::kTailCallGlobal : Op::kCallGlobal, 1, 1, self);
    f.emit(Op::kAddIntImm, 1, 1, 1);
    f.emit(Op::kReturn, 1);
    return define(f, self);
  }

  // Conses n cells, and keeps them all or only the last.
  int allocator(bool keep) {
    FunctionBuilder f(machine, "allocate", "test", 1);
    const Label again = f.label();
    const Label done = f.label();
    f.emit(Op::kLoadEmpty, 1);
    f.emit(Op::kLoadEmpty, 2);
    f.bind(again);
    f.branch(Op::kJumpIfEqualImm, 0, 0, done);
    f.emit(Op::kCons, 1, 0, keep ? 1 : 2);
    f.emit(Op::kAddIntImm, 0, 0, -1);
    f.jump(again);
    f.bind(done);
    f.emit(Op::kReturn, 1);
    return define(f);
  }

  Outcome binary(Op op, std::int64_t left, std::int64_t right) {
    FunctionBuilder f(machine, "binary", "test", 2);
    f.emit(op, 0, 0, 1);
    f.emit(Op::kReturn, 0);
    return machine.run(machine.global(define(f)), std::array{Value::integer(left), Value::integer(right)});
  }

  Dialect dialect;
  Machine machine{dialect, small_limits()};
};

TEST_F(MachineTest, DepthIsLimitedExactly) {
  const int f = countdown(false);
  EXPECT_EQ(run(f, 999)->as_int(), 999);
  const Fault fault = run(f, 1000).error();
  EXPECT_EQ(fault.code, "max-depth");
  EXPECT_EQ(fault.trace.at(0).position.line, 7U);
  EXPECT_EQ(run(f, 3)->as_int(), 3);
}

TEST_F(MachineTest, TailCallsUseStepsButNoDepth) {
  const int f = countdown(true);
  machine.set_budget(10'000, {});
  EXPECT_TRUE(run(f, 9'999).has_value());
  EXPECT_EQ(run(f, 10'000).error().code, "max-steps");
}

TEST_F(MachineTest, TimeAndInterruptsEndAnEndlessLoop) {
  const int f = countdown(true);
  machine.set_budget(UINT64_MAX / 2, std::chrono::milliseconds(5));
  EXPECT_EQ(run(f, -1).error().kind, FaultKind::kTimeLimit);
  std::atomic<bool> interrupt = true;
  machine.meter().watch(&interrupt);
  EXPECT_EQ(run(f, -1).error().kind, FaultKind::kInterrupted);
}

TEST_F(MachineTest, OnlyLiveDataCountsAgainstMemory) {
  EXPECT_TRUE(run(allocator(false), 1'000'000).has_value());
  const int keeper = allocator(true);
  EXPECT_EQ(run(keeper, 1'000'000).error().code, "max-memory");
  std::int64_t sum = 0;
  for (const Cons* cell = run(keeper, 150'000)->as_list(); cell != nullptr; cell = cell->tail)
    sum += cell->head().as_int();
  EXPECT_EQ(sum, 150'000LL * 150'001 / 2);
}

TEST_F(MachineTest, CollectsCyclesAndKeepsABuiltinsLocals) {
  const Outcome outcome = machine.protect([&] {
    const Value kept = machine.heap().string("kept");
    for (int i = 0; i < 20'000; ++i) {
      const Value cycle = machine.heap().nil_slots(Kind::kArray, 100);
      cycle.slot(0) = cycle;
      machine.heap().string("lost");
      machine.poll();
    }
    return kept;
  });
  EXPECT_EQ(outcome.value().text(), "kept");
}

TEST_F(MachineTest, RefusesAHugeAllocationAtOnce) {
  EXPECT_EQ(machine.protect([&] { return machine.heap().nil_slots(Kind::kArray, std::size_t{1} << 40); }).error().code,
            "max-memory");
}

TEST_F(MachineTest, IntegersWrapAndDivisionTruncates) {
  EXPECT_EQ(binary(Op::kAdd, INT64_MAX, 1)->as_int(), INT64_MIN);
  EXPECT_EQ(binary(Op::kDivide, -7, 2)->as_int(), -3);
  EXPECT_EQ(binary(Op::kRemainder, -7, 2)->as_int(), -1);
  EXPECT_EQ(binary(Op::kModulo, -7, 2)->as_int(), 1);
  EXPECT_EQ(binary(Op::kModulo, 7, -2)->as_int(), -1);
  EXPECT_EQ(binary(Op::kDivide, INT64_MIN, -1)->as_int(), INT64_MIN);
  EXPECT_EQ(binary(Op::kRemainder, INT64_MIN, -1)->as_int(), 0);
  EXPECT_EQ(binary(Op::kDivide, 1, 0).error().kind, FaultKind::kDivisionByZero);
}

TEST_F(MachineTest, AHandlerCatchesThroughABuiltin) {
  static constexpr Builtin kCallBack{
      "test", "call-back", "", "", "", 2, 2, [](Machine& m, Args args) { return m.invoke(args[0], args[1]); }};
  FunctionBuilder thrower(machine, "thrower", "test", 1);
  thrower.emit(Op::kThrow, 0);
  FunctionBuilder f(machine, "catcher", "test", 1);
  const Label begin = f.label();
  const Label caught = f.label();
  f.bind(begin);
  f.closure(2, *thrower.finish().value(), 0);
  f.emit(Op::kMove, 3, 0);
  f.call_builtin(1, 2, kCallBack);
  f.emit(Op::kReturn, 1);
  f.bind(caught);
  f.handler(begin, caught, caught, 1);
  f.emit(Op::kAddIntImm, 1, 1, 100);
  f.emit(Op::kReturn, 1);
  EXPECT_EQ(run(define(f), 5)->as_int(), 105);
}

TEST_F(MachineTest, RecordsAreReadAndCopiedByFieldName) {
  const int size = machine.add_shape("", 2, {"h", "w"});
  FunctionBuilder f(machine, "area", "test", 1);
  f.load(1, Value::integer(3));
  f.emit(Op::kRecord, 2, 0, size);
  f.emit(Op::kMove, 3, 2);
  f.emit(Op::kWithField, 3, 0, machine.field("w"));
  f.emit(Op::kFieldNamed, 0, 2, machine.field("w"));
  f.emit(Op::kField, 1, 3, 1);
  f.emit(Op::kMultiplyInt, 0, 0, 1);
  f.emit(Op::kReturn, 0);
  EXPECT_EQ(run(define(f), 7)->as_int(), 21);
  EXPECT_EQ(binary(Op::kAppend, 1, 2).error().kind, FaultKind::kType);
}

TEST_F(MachineTest, TheBuilderRefusesMalformedCode) {
  const auto builds = [&](Op op, int a, int b, int c) {
    FunctionBuilder f(machine, "f", "test", 0);
    f.emit(op, a, b, c);
    return f.finish().has_value();
  };
  EXPECT_TRUE(builds(Op::kLoadNil, 31'999, 0, 0));
  EXPECT_FALSE(builds(Op::kLoadNil, 32'000, 0, 0));
  EXPECT_FALSE(builds(Op::kLoadConstant, 0, 0, 0));
  EXPECT_FALSE(builds(Op::kGetCapture, 0, 0, 0));
  EXPECT_FALSE(builds(Op::kGetGlobal, 0, 0, 0));
  EXPECT_FALSE(builds(Op::kJump, 0, 0, 0));
  EXPECT_FALSE(builds(Op::kDivideIntImm, 0, 0, 0));
  EXPECT_FALSE(builds(Op::kHalt, 0, 0, 0));
}

TEST_F(MachineTest, ARegisterIsLiveWhileALoopOrAHandlerMayReadIt) {
  FunctionBuilder f(machine, "f", "test", 3);
  const Label again = f.label();
  const Label caught = f.label();
  f.emit(Op::kMove, 3, 0);
  f.bind(again);
  f.emit(Op::kAdd, 3, 3, 1);
  f.jump(again);
  f.bind(caught);
  f.handler(again, caught, caught, 4);
  f.emit(Op::kEqual, 0, 2, 4);
  f.emit(Op::kReturn, 0);
  EXPECT_EQ(live_registers(machine, *f.finish().value()),
            (std::vector<RegisterSet>{0b111, 0b1110, 0b1110, 0b10100, 0b1}));
}

TEST_F(MachineTest, AMachineWithoutEffectsRefusesThem) {
  EXPECT_FALSE(perform(machine, "FS", "readFile", "a.txt").has_value());
}

}  // namespace
}  // namespace warrant::machine
