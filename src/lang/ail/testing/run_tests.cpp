// Inline tests, properties, and contracts tried as properties.
#include <string>
#include <utility>

#include <fmt/core.h>

#include "lang/ail/ail.h"
#include "lang/ail/codegen/linker.h"
#include "lang/ail/runtime/interchange.h"
#include "lang/ail/runtime/show.h"
#include "lang/ail/testing/samples.h"
#include "lang/ail/testing/trial.h"

namespace warrant::lang::ail {
namespace {

constexpr int kCasesPerProperty = 100;
// A contract is tried on inputs that its author never meant to run, such as the 1000th Fibonacci number.
constexpr std::uint64_t kStepsPerContractCase = 200'000;

class TestRunner {
 public:
  TestRunner(const CheckedProgram& program, const TestOptions& options)
      : program_(program), source_(program.main().source), options_(options) {}

  TestResult run(const Test& test) {
    TestResult result = result_for(test.name.text, test.name.span);
    result.is_property = test.kind == Test::Kind::kProperty;
    Linker linker(program_, {}, {}, options_.limits);
    const machine::Outcome outcome = linker.protect([&] {
      const Value function = linker.link(*test.function, test.name.text);
      if (!result.is_property) judge(test, linker.machine(), linker.machine().invoke(function, Value()), result);
      return function;
    });
    if (!outcome) fail_test(result, linker.describe(outcome.error(), test.name.span).message);
    if (outcome && result.is_property) try_property(test, linker, *outcome, result);
    return result;
  }

  TestResult run_contract(const Global& function) {
    TestResult result = result_for(function.name() + "_contract", function.definition->name.span);
    result.is_property = true;
    RunLimits limits = options_.limits;
    limits.steps = kStepsPerContractCase;
    ContractTrial trial(program_, function, limits);
    const Search search = search_inputs(*function.definition->function, seed(), kCasesPerProperty,
                                        [&](const JsonArray& inputs) { return trial.attempt(inputs); });
    conclude(search, result);
    if (search.failing) fail_test(result, trial.explain(*search.failing).describe());
    return result;
  }

 private:
  [[nodiscard]] std::uint64_t seed() const { return static_cast<std::uint64_t>(options_.seed); }

  [[nodiscard]] TestResult result_for(std::string name, Span span) const {
    return {.name = std::move(name), .position = source_.position(span.begin)};
  }

  static void fail_test(TestResult& result, std::string why) {
    result.status = TestResult::Status::kFailed;
    result.detail = std::move(why);
  }

  static void conclude(const Search& search, TestResult& result) {
    result.cases = search.held + (search.failing ? 1 : 0);
    if (result.cases > 0 && search.obstacle.empty()) return;
    result.status = TestResult::Status::kSkipped;
    result.detail = search.obstacle.empty() ? "no generated input met `requires` and ran to its end" : search.obstacle;
  }

  void judge(const Test& test, Machine& machine, Value value, TestResult& result) const {
    if (test.kind == Test::Kind::kChecks) {
      if (value.as_int() == 0) return;
      const Span check = test.checks[value.bits() - 1];
      result.position = source_.position(check.begin);
      return fail_test(result, fmt::format("this is false: {}", source_.text(check)));
    }
    const Value actual = value.as_list()->head();
    const Value expected = value.as_list()->tail->head();
    if (Runtime::of(machine).equal(machine, actual, expected)) return;
    fail_test(result, fmt::format("expected {}, got {}", show_quoted(machine, expected), show_quoted(machine, actual)));
  }

  void try_property(const Test& test, Linker& linker, Value function, TestResult& result) const {
    std::string why;
    bool met_limit = false;
    const auto attempt = [&](const JsonArray& inputs) {
      // Shrinking towards a limit would meet it again at every step.
      if (met_limit) return CaseOutcome::kDiscarded;
      const machine::Outcome outcome = linker.protect([&] {
        const Result<ValueList> arguments = arguments_from_json(linker.machine(), *test.function, inputs);
        return arguments ? linker.machine().call(function, arguments->span()) : Value();
      });
      if (outcome && outcome->is_nil()) return CaseOutcome::kDiscarded;
      if (outcome && outcome->truthy()) return CaseOutcome::kHolds;
      why = outcome ? "" : ": " + outcome.error().message;
      met_limit = !outcome && outcome.error().kind >= machine::FaultKind::kDepthLimit;
      return CaseOutcome::kFails;
    };
    const Search search = search_inputs(*test.function, seed(), kCasesPerProperty, attempt);
    conclude(search, result);
    if (!search.failing) return;
    fail_test(result, fmt::format("fails for {}{}",
                                  describe_inputs(show_inputs(linker, *test.function, *search.failing)), why));
  }

  const CheckedProgram& program_;
  const SourceFile& source_;
  const TestOptions& options_;
};

}  // namespace

TestReport Program::test(const TestOptions& options) const {
  TestReport report{checked_->main().source.name(), options.seed, diagnostics(), {}};
  if (!ok()) return report;
  TestRunner runner(*checked_, options);
  for (const Test& test : checked_->main().tree.tests) report.results.push_back(runner.run(test));
  for (const Global& global : checked_->main().globals) {
    if (!global.definition->postconditions.empty() && global.is_pure())
      report.results.push_back(runner.run_contract(global));
  }
  return report;
}

}  // namespace warrant::lang::ail
