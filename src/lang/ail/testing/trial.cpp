#include "lang/ail/testing/trial.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/unicode.h"
#include "lang/ail/runtime/interchange.h"
#include "lang/ail/runtime/show.h"

namespace warrant::lang::ail {
namespace {

constexpr std::size_t kLongestShownResult = 200;

}  // namespace

ShownInputs show_inputs(Linker& linker, const Function& function, const JsonArray& inputs) {
  ShownInputs shown;
  // The inputs have been read once already, so this meets no fault.
  std::ignore = linker.protect([&] {
    const ValueList values =
        arguments_from_json(linker.machine(), function, inputs).value_or(ValueList(linker.machine().heap()));
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!values[i].is_nil())
        shown.emplace_back(parameter_name(function, i), show_quoted(linker.machine(), values[i]));
    }
    return Value();
  });
  return shown;
}

std::string describe_inputs(const ShownInputs& inputs) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : inputs) pairs.push_back(fmt::format("{} = {}", name, value));
  return join(pairs, ", ");
}

std::string Breach::describe() const {
  return fmt::format("{}{}{}", inputs.empty() ? "" : "for " + describe_inputs(inputs) + ": ", failure.message,
                     result.empty() ? "" : ", but the result is " + result);
}

ContractTrial::ContractTrial(const CheckedProgram& program, const Global& function, const RunLimits& limits)
    : program_(program),
      function_(function),
      limits_(limits),
      linker_(program, {.check_contracts = true, .only_postconditions_of = &function, .exact_arithmetic = true}, {},
              limits) {
  const machine::Outcome linked = linker_.protect([&] {
    precondition_ = linker_.link_precondition(function);
    return linker_.link(function);
  });
  if (linked) body_ = *linked;
}

machine::Outcome ContractTrial::call(Linker& linker, Value callee, const JsonArray& inputs) {
  machine::Outcome outcome = linker.protect([&] {
    const Result<ValueList> arguments = arguments_from_json(linker.machine(), *function_.definition->function, inputs);
    if (!arguments) fault(linker.machine(), arguments.error().message);
    return linker.machine().call(callee, arguments->span());
  });
  steps_ += linker.machine().meter().steps_used();
  return outcome;
}

CaseOutcome ContractTrial::attempt(const JsonArray& inputs) {
  if (body_.is_nil() || !call(linker_, precondition_, inputs).value_or(Value()).truthy())
    return CaseOutcome::kDiscarded;
  const machine::Outcome outcome = call(linker_, body_, inputs);
  if (outcome) return CaseOutcome::kHolds;
  last_fault_ = outcome.error();
  const bool is_limit = last_fault_.kind >= machine::FaultKind::kDepthLimit || last_fault_.code == "LIMIT";
  return is_limit || last_fault_.code == kOverflow ? CaseOutcome::kDiscarded : CaseOutcome::kFails;
}

Breach ContractTrial::explain(const JsonArray& inputs) {
  attempt(inputs);
  Breach breach{show_inputs(linker_, *function_.definition->function, inputs),
                linker_.describe(last_fault_, function_.definition->name.span),
                {}};
  if (breach.failure.code != "CON002" || last_fault_.trace.size() != 1) return breach;
  Linker unchecked(program_, {}, {}, limits_);
  std::ignore = unchecked.protect([&] {
    const machine::Outcome result = call(unchecked, unchecked.link(function_), inputs);
    const std::string text = result ? show_quoted(unchecked.machine(), *result) : "";
    breach.result =
        text.size() > kLongestShownResult ? fmt::format("{}...", utf8_prefix(text, kLongestShownResult)) : text;
    return Value();
  });
  return breach;
}

}  // namespace warrant::lang::ail
