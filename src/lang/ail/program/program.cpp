// Loading, running and calling: the parts of Program that need no prover and no generated input.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "lang/ail/ail.h"
#include "lang/ail/codegen/linker.h"
#include "lang/ail/limits.h"
#include "lang/ail/program/interface.h"
#include "lang/ail/program/load.h"
#include "lang/ail/runtime/interchange.h"
#include "lang/ail/runtime/show.h"
#include "lang/ail/syntax/parse.h"

namespace warrant::lang::ail {
namespace {

Failure failure_from(const Diagnostic& error) {
  return fail_with(error.code == "LIMIT" ? kLimitExceeded : std::string_view(error.code), "{}:{}:{}: {}", error.file,
                   error.position.line, error.position.column, error.message);
}

Status require_checked(const CheckedProgram& program) {
  const auto error = std::ranges::find(program.diagnostics, Severity::kError, &Diagnostic::severity);
  if (error != program.diagnostics.end()) return failure_from(*error);
  return {};
}

Result<const Global*> find_function(const CheckedProgram& program, std::string_view name) {
  WARRANT_TRY(require_checked(program));
  if (const Global* global = program.find(name); global != nullptr && global->is_function()) return global;
  std::vector<std::string> names;
  for (const Global& global : program.main().globals) {
    if (global.is_function()) names.push_back(global.name());
  }
  const std::vector<std::string> near = near_names(name, names, 1);
  return fail("{} has no function `{}`{}", program.main().source.name(), name,
              near.empty() ? "" : "; did you mean `" + near[0] + "`?");
}

// Null stands for the file's bare expressions.
Result<const Global*> choose_entry(const CheckedProgram& program, std::string_view name) {
  WARRANT_TRY(require_checked(program));
  const std::deque<Global>& globals = program.main().globals;
  if ((!name.empty() && name != "main") || program.find("main") != nullptr)
    return find_function(program, name.empty() ? "main" : name);
  if (std::ranges::any_of(globals, &Global::is_bare_expression)) return nullptr;
  std::vector<const Global*> thunks;
  for (const Global& global : globals) {
    if (global.is_function() && global.definition->exported && global.arity() == 0) thunks.push_back(&global);
  }
  if (name.empty() && thunks.size() == 1) return thunks[0];
  return fail(
      "{} has no function `main`: write `export func main() -> () ! {{IO}} {{ ... }}`, or name another with --entry",
      program.main().source.name());
}

Entry describe_entry(const CheckedProgram& program, const Global* function) {
  if (function != nullptr)
    return {function->name(), capability_names(function->effects->all()), function->definition->name.span};
  EffectSet effects = 0;
  for (const Global& global : program.main().globals) effects |= global.is_function() ? 0 : global.effects->all();
  return {"main", capability_names(effects)};
}

bool may_start(const std::string& effect) { return is_offered(effect) || effect == kEffectRefusedOnUse; }

Result<JsonArray> spread_argument(const Global& function, const std::optional<Json>& argument) {
  const std::size_t arity = function.arity();
  const bool is_empty = !argument || argument->is_null() || *argument == JsonArray() || *argument == JsonObject();
  if (arity == 0 && is_empty) return JsonArray();
  if (!argument) return fail("`{}` takes {}: give JSON with --args-json", function.name(), count_of(arity, "argument"));
  JsonArray arguments;
  if (arity <= 1 || !argument->is_structured()) {
    arguments.push_back(*argument);
    return arguments;
  }
  if (argument->is_array()) return argument->get_array();
  for (const Parameter& parameter : function.definition->function->parameters) {
    const Json* member = argument->get_object().if_contains(parameter.pattern->name.text);
    if (member == nullptr)
      return fail("the arguments of `{}` lack `{}`", function.name(), parameter.pattern->name.text);
    arguments.push_back(*member);
  }
  if (argument->get_object().size() > arity)
    return fail("`{}` takes only {}", function.name(), count_of(arity, "argument"));
  return arguments;
}

// A misfit of the arguments is left in `refusal`, and the function is not called.
Value call_with_json(Linker& linker, const Global& function, std::span<const Json> arguments, Status& refusal) {
  if (arguments.size() != function.arity()) {
    refusal = fail("`{}` takes {}, not {}", function.name(), count_of(function.arity(), "argument"), arguments.size());
    return {};
  }
  const Value callee = linker.link(function);
  const Result<ValueList> values = arguments_from_json(linker.machine(), *function.definition->function, arguments);
  if (values) return linker.machine().call(callee, values->span());
  refusal = fail(values.error());
  return {};
}

}  // namespace

Result<Program> Program::load(const std::string& path, const Loader& loader, const LoadOptions& options) {
  return Program(WARRANT_TRY(load_program(path, loader, options)));
}

const std::vector<Diagnostic>& Program::diagnostics() const { return checked_->diagnostics; }

Result<Interface> Program::interface() const {
  WARRANT_TRY(require_checked(*checked_));
  return interface_of(checked_->main());
}

Result<Entry> Program::entry(std::string_view name) const {
  return describe_entry(*checked_, WARRANT_TRY(choose_entry(*checked_, name)));
}

Result<RunOutcome> Program::run(const RunOptions& options, const EffectHandler& handler) const {
  const Global* function = WARRANT_TRY(choose_entry(*checked_, options.entry));
  const Entry start = describe_entry(*checked_, function);
  if (const auto outside = std::ranges::find_if_not(start.effects, may_start); outside != start.effects.end()) {
    return fail_with(kEffectNotOffered,
                     "`{}` declares the effect {}, which is never granted: programs get IO, FS, Env, Clock and Rand",
                     start.name, *outside);
  }
  JsonArray arguments;
  if (function != nullptr) arguments = WARRANT_TRY(spread_argument(*function, options.argument));

  Linker linker(*checked_, {.check_contracts = options.verify_contracts, .enforce_budgets = options.enforce_budgets},
                {options.capabilities, &handler}, options.limits);
  RunOutcome outcome;
  Status refusal;
  const machine::Outcome ended = linker.protect([&] {
    const Value value =
        function == nullptr ? linker.run_script() : call_with_json(linker, *function, arguments, refusal);
    if (!value.is_nil()) outcome.value = show(linker.machine(), value);
    return Value();
  });
  WARRANT_TRY(refusal);
  if (ended) return outcome;
  const machine::Fault& failure = ended.error();
  if (failure.kind == machine::FaultKind::kExit) {
    outcome.exit_code = static_cast<int>(failure.value.bits() & UINT8_MAX);
    return outcome;
  }
  outcome.exit_code = 1;
  outcome.failure = linker.describe(failure, function == nullptr ? Span{} : function->definition->name.span);
  if (failure.kind >= machine::FaultKind::kDepthLimit) outcome.limit = failure.code;
  return outcome;
}

Result<Symbol> Program::pure_function(std::string_view name) const {
  Symbol symbol = symbol_of(*WARRANT_TRY(find_function(*checked_, name)));
  if (symbol.effect != "Pure") return fail("`{}` is not pure: it declares {}", name, symbol.effect);
  return symbol;
}

Result<Json> Program::call(std::string_view name, std::span<const Json> arguments, const RunLimits& limits) const {
  WARRANT_TRY(pure_function(name));
  const Global& function = *checked_->find(name);
  Linker linker(*checked_, {.check_contracts = true}, {}, limits);
  Json result;
  Status refusal;
  const machine::Outcome ended = linker.protect([&] {
    result = value_to_json(linker.machine(), call_with_json(linker, function, arguments, refusal));
    return Value();
  });
  WARRANT_TRY(refusal);
  if (!ended) return failure_from(linker.describe(ended.error(), function.definition->name.span));
  return result;
}

Formatted format(const SourceFile& source) {
  Formatted formatted{source.text(), {}};
  if (source.text().size() > kSourceSize.value) return {source.text(), {limit_diagnostic(source, kSourceSize, {})}};
  Problems problems(source, formatted.errors);
  SyntaxTree tree;
  const std::vector<Token> tokens = parse_module(source.text(), tree, problems);
  if (formatted.errors.empty()) formatted.text = format_tokens(source.text(), tokens);
  return formatted;
}

}  // namespace warrant::lang::ail
