// check, run, test and fmt for .ail files.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "base/file.h"
#include "base/text.h"
#include "cli/ail/host_effects.h"
#include "cli/language.h"
#include "lang/ail/ail.h"
#include "lang/ail/limits.h"
#include "lang/ail/types/effects.h"

namespace warrant::cli {
namespace {

namespace ail = lang::ail;

constexpr std::uint64_t kLongestTimeLimit = 1'000'000'000;  // In milliseconds; more would overflow the clock.

Result<ail::Program> load_ail(const SourceFile& source, bool relax_modules) {
  const ail::Loader loader = [&](const std::string& path) -> Result<std::string> {
    if (path == source.name()) return source.text();
    return read_file(path, ail::kSourceSize);
  };
  return ail::Program::load(source.name(), loader, {relax_modules});
}

Result<std::chrono::milliseconds> milliseconds_option(const Arguments& arguments, std::string_view key,
                                                      std::chrono::milliseconds fallback) {
  return std::chrono::milliseconds(std::min(WARRANT_TRY(arguments.count_or(key, fallback.count())), kLongestTimeLimit));
}

std::vector<Option> with_ail_limit_options(std::vector<Option> options) {
  options.push_back(value_option("--max-steps", "N", "Stop after this many calls and turns of loops"));
  options.push_back(value_option("--max-depth", "N", "Stop at this many nested calls"));
  options.push_back(value_option("--max-memory", "BYTES", "Stop at this much live data"));
  options.push_back(value_option("--max-time", "MS", "Stop after computing for this long"));
  return options;
}

Result<ail::RunLimits> ail_limits(const Arguments& arguments) {
  ail::RunLimits limits;
  limits.steps = WARRANT_TRY(arguments.count_or("max-steps", 0));
  limits.depth = WARRANT_TRY(arguments.count_or("max-depth", 0));
  WARRANT_TRY(ail::kDepthSetting.check(limits.depth));
  limits.memory_bytes = WARRANT_TRY(arguments.count_or("max-memory", 0));
  limits.time = WARRANT_TRY(milliseconds_option(arguments, "max-time", {}));
  return limits;
}

Result<Checked> check_ail(const SourceFile& source, const Arguments& arguments) {
  ail::CheckOptions options{.prove = !arguments.has("no-prove")};
  options.goal_time = WARRANT_TRY(milliseconds_option(arguments, "goal-time", options.goal_time));
  options.total_time = std::max(options.total_time, options.goal_time);
  const ail::CheckReport report = WARRANT_TRY(load_ail(source, arguments.has("relax-modules"))).check(options);
  Checked checked{report.diagnostics, {}};
  for (const ail::ContractResult& contract : report.contracts) checked.contracts.emplace_back(contract.json());
  return checked;
}

Result<std::vector<std::string>> granted_capabilities(const Arguments& arguments) {
  const std::vector<std::string> known = ail::effect_spellings();
  const std::string listed = replace_all(join(arguments.list("caps"), " "), ",", " ");
  std::vector<std::string> granted;
  for (const std::string_view word : split_words(listed)) {
    const auto found =
        std::ranges::find_if(known, [&](const std::string& name) { return equals_ignoring_case(name, word); });
    if (found != known.end()) granted.push_back(*found);
    if (found == known.end() && word != "Debug")
      return fail("--caps: \"{}\" is not a capability; there are IO, FS, Env, Clock and Rand", word);
  }
  return granted;
}

Result<ail::RunOptions> ail_run_options(const Arguments& arguments) {
  ail::RunOptions options{.entry = arguments.value_or("entry", ""),
                          .verify_contracts = arguments.has("verify-contracts"),
                          .enforce_budgets = !arguments.has("no-budgets")};
  options.capabilities = WARRANT_TRY(granted_capabilities(arguments));
  options.limits = WARRANT_TRY(ail_limits(arguments));
  if (const std::optional<std::string> text = arguments.value("args-json")) {
    const Result<Json> json = parse_json(*text);
    if (!json) return fail("--args-json: {}", json.error().message);
    options.argument = *json;
  }
  return options;
}

int report_ail_run(const Arguments& arguments, const ail::RunOutcome& outcome, std::vector<Diagnostic> errors,
                   const std::string& output) {
  if (outcome.failure) errors.push_back(*outcome.failure);
  if (arguments.has("json")) {
    print_json({{"exit_code", outcome.exit_code},
                {"stdout", output},
                {"value", outcome.value ? Json(*outcome.value) : Json()},
                {"limit", outcome.limit.empty() ? Json() : Json(outcome.limit)},
                {"errors", diagnostics_json(errors, Severity::kError)}});
    return outcome.exit_code;
  }
  if (outcome.value) fmt::print("{}\n", *outcome.value);
  std::fflush(stdout);
  print_diagnostics(errors);
  return outcome.exit_code;
}

Result<int> run_ail(const SourceFile& source, const Arguments& arguments) {
  const ail::RunOptions options = WARRANT_TRY(ail_run_options(arguments));
  const ail::Program program = WARRANT_TRY(load_ail(source, true));
  if (!program.ok()) return report_ail_run(arguments, {.exit_code = kExitNegative}, program.diagnostics(), "");
  if (!arguments.has("json")) print_diagnostics(program.diagnostics());
  std::string output;
  const Result<ail::RunOutcome> outcome =
      program.run(options, host_effects(arguments.list("args"), arguments.has("json") ? &output : nullptr));
  if (outcome) return report_ail_run(arguments, *outcome, {}, output);
  if (outcome.error().code != ail::kEffectNotOffered) return fail(outcome.error());
  const Diagnostic refusal = source.error(WARRANT_TRY(program.entry(options.entry)).span, outcome.error().code,
                                          outcome.error().message, "remove the effect, and the calls that need it");
  return report_ail_run(arguments, {.exit_code = kExitNegative}, {refusal}, "");
}

Result<int> test_ail(const SourceFile& source, const Arguments& arguments) {
  ail::TestOptions options;
  options.seed = static_cast<std::int64_t>(WARRANT_TRY(arguments.count_or("seed", 0)));
  options.limits = WARRANT_TRY(ail_limits(arguments));
  const ail::TestReport report = WARRANT_TRY(load_ail(source, true)).test(options);
  if (arguments.has("json")) {
    print_json(report.json(arguments.has("allow-skips")));
  } else {
    print_diagnostics(report.diagnostics);
    if (!has_errors(report.diagnostics)) fmt::print("{}", report.text(Painter(stdout)));
  }
  return report.passed(arguments.has("allow-skips")) ? kExitSuccess : kExitNegative;
}

Result<Formatted> format_ail(const SourceFile& source, const Arguments& /*arguments*/) {
  ail::Formatted formatted = ail::format(source);
  return Formatted{std::move(formatted.errors), std::move(formatted.text)};
}

const LanguageRegistration kAilLanguage([] {
  return Language{
      .extensions = {".ail"},
      .check = {{flag_option("--no-prove", "Check types and effects, but leave the contracts"),
                 value_option("--goal-time", "MS", "Give up on a contract after this long; by default 5000"),
                 flag_option("--relax-modules", "Only warn if a module's name differs from its path")},
                check_ail},
      .run = {with_ail_limit_options(
                  {list_option("--caps", "LIST", "Grant capabilities, such as IO,FS; also Env, Clock and Rand"),
                   value_option("--entry", "NAME", "The function to start; by default main"),
                   value_option("--args-json", "JSON", "Its argument, or an array or object of several"),
                   flag_option("--verify-contracts", "Check requires and ensures at every call"),
                   flag_option("--no-budgets", "Ignore @limit and @min")}),
              run_ail},
      .test = {with_ail_limit_options({value_option("--seed", "N", "Choose other inputs for the properties"),
                                       flag_option("--allow-skips", "Succeed even if every test was skipped")}),
               test_ail},
      .format = {{}, format_ail}};
});

}  // namespace
}  // namespace warrant::cli
