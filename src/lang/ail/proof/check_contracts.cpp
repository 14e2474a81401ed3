// Program::check: what the prover finds, as results and diagnostics.
#include <algorithm>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "lang/ail/ail.h"
#include "lang/ail/limits.h"
#include "lang/ail/proof/prover.h"

namespace warrant::lang::ail {
namespace {

constexpr RunLimits kConstantCallLimits{.steps = 100'000, .depth = 100'000, .memory_bytes = 16 * kMiB};

std::string advice_for_breach(const std::string& code) {
  if (code == "CON002") return "correct the function or its `ensures`, or rule these inputs out with `requires`";
  return code == "CON001" ? "test that condition before the call, or add it to this function's `requires`"
                          : "handle this case, or rule it out with `requires`";
}

bool uses_a_local(const Expr& expr) {
  bool found = expr.local != nullptr || expr.kind == Expr::Kind::kTry;
  for_each_child(expr, [&](const Expr& child) { found = found || uses_a_local(child); });
  return found;
}

void collect_guarded_calls(const Expr& expr, std::vector<const Expr*>& calls) {
  const Global* callee = expr.kind == Expr::Kind::kCall ? expr.parts[0]->global : nullptr;
  if (callee != nullptr && !callee->definition->preconditions.empty()) calls.push_back(&expr);
  for_each_child(expr, [&](const Expr& child) { collect_guarded_calls(child, calls); });
}

class ContractChecker {
 public:
  ContractChecker(const CheckedProgram& program, const CheckOptions& options, CheckReport& report)
      : program_(program), source_(program.main().source), prover_(program, options), report_(report) {}

  void check(const Global& function) {
    const Finding& finding = prover_.examine(function);
    const Span name = function.definition->name.span;
    ContractResult result{.function = function.name(),
                          .reason = finding.obstacle,
                          .notes = finding.notes,
                          .position = source_.position(name.begin)};
    if (finding.proved) result.status = ContractStatus::kProved;
    if (const std::optional<Breach>& breach = finding.breach) {
      result.status = ContractStatus::kCounterexample;
      result.reason = breach->describe();
      result.inputs = breach->inputs;
      const bool is_own_clause = breach->failure.code == "CON002" && breach->failure.file == source_.name();
      report_.diagnostics.push_back(
          source_.error(is_own_clause ? breach->failure.span : name, "CON003",
                        fmt::format("counterexample to `{}`, {}", function.name(), result.reason),
                        advice_for_breach(breach->failure.code)));
    }
    report_.contracts.push_back(std::move(result));
  }

  // Code that is not proved promises nothing, so a precondition that it can break earns a warning only.
  void check_calls_in(const Global& caller) {
    const Definition& definition = *caller.definition;
    std::vector<const Expr*> calls;
    collect_guarded_calls(caller.is_function() ? *definition.function->body : *definition.statement.value, calls);
    if (calls.empty()) return;
    if (caller.is_function() && caller.is_pure()) {
      const std::optional<Breach>& breach = prover_.examine(caller).breach;
      if (breach && breach->failure.code == "CON001") warn(definition.name.span, breach->describe());
      return;
    }
    for (const Expr* call : calls) {
      if (!uses_a_local(*call) && constant_calls_++ < kErrorCount.value) try_constant_call(*call);
    }
  }

 private:
  void warn(Span span, const std::string& what) {
    report_.diagnostics.push_back(
        source_.warning(span, "CON004", "a precondition is broken here: " + what, advice_for_breach("CON001")));
  }

  // Nothing is granted, so a call that has effects ends at the first of them.
  void try_constant_call(Expr call) {
    Linker linker(program_, {.check_contracts = true}, {}, kConstantCallLimits);
    const Function thunk{.body = &call};
    const machine::Outcome outcome =
        linker.protect([&] { return linker.machine().invoke(linker.link(thunk, "call")); });
    if (!outcome && outcome.error().code == "CON001") warn(call.span, outcome.error().message);
  }

  const CheckedProgram& program_;
  const SourceFile& source_;
  Prover prover_;
  CheckReport& report_;
  std::uint64_t constant_calls_ = 0;
};

}  // namespace

void preload_libraries() {
  preload_for_running();
  std::ignore = Smt::load_library();  // A failure is reported by the first proof.
}

CheckReport Program::check(const CheckOptions& options) const {
  CheckReport report{checked_->main().source.name(), diagnostics(), {}};
  if (!ok() || !options.prove) return report;
  ContractChecker checker(*checked_, options, report);
  for (const Global& global : checked_->main().globals) {
    if (global.has_contract()) checker.check(global);
  }
  for (const Global& global : checked_->main().globals) {
    if (!global.has_contract() || !global.is_pure()) checker.check_calls_in(global);
  }
  return report;
}

}  // namespace warrant::lang::ail
