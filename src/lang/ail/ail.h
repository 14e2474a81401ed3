// AILANG: check, prove, run, test and format programs. Nothing here touches the operating system: source files come
// from a Loader and effects go to an EffectHandler, so all of it can run in a sandbox and be replayed.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/json.h"
#include "base/result.h"
#include "base/terminal.h"

namespace warrant::lang::ail {

// Gives the bytes of a source file. Imports are asked for relative to the same place as the first path.
using Loader = std::function<Result<std::string>(const std::string& path)>;

// One request of a running program. Capabilities and budgets have been checked by then. Strings are raw bytes.
//
//   capability  operation   arguments     reply
//   IO          print       text
//   IO, Debug   eprint      text
//   IO          flush
//   IO          read_line                 the line without its line break; nothing at the end of input
//   FS          read        path          content
//   FS          write       path content
//   FS          append      path content
//   FS          kind        path          "file", "directory" or "none"
//   FS          list        path          the names in the folder, in any order
//   FS          mkdir       path
//   FS          mkdir_all   path
//   FS          remove      path          (a file, or an empty folder)
//   FS          rename      from to
//   Env         get         name          the value; nothing if it is not set
//   Env         args                      the program's arguments
//   Clock       now                       milliseconds since 1970, in decimal
//   Clock       sleep       milliseconds
//   Rand        bytes       count         that many random bytes
struct Effect {
  std::string_view capability;
  std::string_view operation;
  std::vector<std::string_view> arguments;
};

// A failure ends the run, except in functions such as readFileResult, which hand it to the program. A failure with the
// code kLimitExceeded always ends the run.
using EffectHandler = std::function<Result<std::vector<std::string>>(const Effect&)>;

// Zero leaves the machine's default in force.
struct RunLimits {
  std::uint64_t steps = 0;
  std::uint64_t depth = 0;
  std::uint64_t memory_bytes = 0;
  std::chrono::milliseconds time{0};
};

struct RunOptions {
  std::string entry{};             // By default `main`, else the file's bare expressions, else its only exported thunk.
  std::optional<Json> argument{};  // For several parameters, an array or an object keyed by their names.
  std::vector<std::string> capabilities{};
  bool verify_contracts = false;
  bool enforce_budgets = true;
  RunLimits limits{};
};

struct RunOutcome {
  int exit_code = 0;                 // 1 after a failure; otherwise 0, or what the program passed to exit.
  std::optional<std::string> value;  // The entry's result as `show` gives it, unless that is unit. Not yet printed.
  std::optional<Diagnostic> failure;
  std::string limit;  // The name of the machine's limit that stopped the run, if one did.
};

// The code of the failure for an entry that declares an effect such as Net.
inline constexpr std::string_view kEffectNotOffered = "CAP002";
// An entry may declare this effect, though it is never granted: the run stops only if it gets to a call.
inline constexpr std::string_view kEffectRefusedOnUse = "AI";

struct Entry {
  std::string name;
  std::vector<std::string> effects;  // All that running it may need to be granted.
  Span span{};                       // Of its name.
};

enum class ContractStatus : std::uint8_t { kProved, kCounterexample, kUnknown };

struct ContractResult {
  std::string function;
  ContractStatus status = ContractStatus::kUnknown;
  std::string reason;                                       // What failed, or why nothing is known.
  std::vector<std::pair<std::string, std::string>> inputs;  // Of a counterexample: parameter and value.
  std::vector<std::string> notes;                           // What a proof assumes.
  Position position;

  // The reason and the notes, in one line.
  [[nodiscard]] std::string detail() const;
  // {function, status, line}, and where they apply reason, counterexample, notes and detail.
  [[nodiscard]] JsonObject json() const;
};

struct CheckOptions {
  bool prove = true;
  std::chrono::milliseconds goal_time{5000};
  // Each function first runs on this many generated inputs, which also finds what rounding breaks.
  int random_cases = 100;
  // The prover stops starting goals after this long, and reports the rest as unknown.
  std::chrono::milliseconds total_time{60000};
};

struct CheckReport {
  std::string file;
  std::vector<Diagnostic> diagnostics;  // A counterexample is among the errors.
  std::vector<ContractResult> contracts;

  [[nodiscard]] bool passed() const { return !has_errors(diagnostics); }
  // {file, passed, error_count, errors, warnings, contracts}
  [[nodiscard]] JsonObject json() const;
  // The same in the shape of AILANG's `ai-check`: {file, check: {...}, verify: {outcome, results, ...}}.
  [[nodiscard]] JsonObject ai_check_json() const;
  [[nodiscard]] std::string text(const Painter& paint = {}) const;
};

struct TestOptions {
  std::int64_t seed = 0;
  RunLimits limits{};  // For each test, and for each case of a property.
};

struct TestResult {
  enum class Status : std::uint8_t { kPassed, kFailed, kSkipped };
  std::string name;
  Status status = Status::kPassed;
  bool is_property = false;
  int cases = 1;
  std::string detail;
  Position position;
};

struct TestReport {
  std::string file;
  std::int64_t seed = 0;
  std::vector<Diagnostic> diagnostics;  // With an error here, nothing ran.
  std::vector<TestResult> results;

  [[nodiscard]] int count(TestResult::Status status) const;
  // Nothing failed and, unless `allow_skips`, not everything was skipped.
  [[nodiscard]] bool passed(bool allow_skips = false) const;
  // {file, success, total_tests, passed_tests, failed_tests, skipped_tests, seed, errors, tests, properties}
  [[nodiscard]] JsonObject json(bool allow_skips = false) const;
  [[nodiscard]] std::string text(const Painter& paint = {}) const;
};

// A function, value or type that a module exports.
struct Symbol {
  std::string name;
  std::string module;
  std::string kind;       // "func", "let" or "type"
  std::string type;       // For a type, its declaration.
  std::string signature;  // As it would be declared, with the names of its parameters.
  std::string effect;     // "IO", "IO,FS", or "Pure"
  std::string doc;
  int arity = 0;  // 0 also for a function that is called as f().

  [[nodiscard]] JsonObject json() const;
};

struct Interface {
  std::string module;
  std::string doc;
  std::vector<Symbol> symbols;

  [[nodiscard]] JsonObject json() const;
  // One line a symbol, after its documentation unless `compact`.
  [[nodiscard]] std::string text(bool compact = false) const;
};

struct LoadOptions {
  bool relax_modules = false;  // A module name that differs from the file's path is only a warning.
};

struct CheckedProgram;

// A file with all that it imports, parsed and type-checked. Cheap to copy, and safe to use from several threads.
class Program {
 public:
  // Fails only if `path` itself cannot be read as text. Anything else that is wrong is among the diagnostics.
  static Result<Program> load(const std::string& path, const Loader& loader, const LoadOptions& options = {});

  [[nodiscard]] bool ok() const { return !has_errors(diagnostics()); }
  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const;

  // Z3 is loaded only if there is a contract to prove.
  [[nodiscard]] CheckReport check(const CheckOptions& options = {}) const;
  [[nodiscard]] TestReport test(const TestOptions& options = {}) const;

  // The rest fail, naming the first error, unless ok().
  [[nodiscard]] Result<Interface> interface() const;
  // What `run` would start.
  [[nodiscard]] Result<Entry> entry(std::string_view name = {}) const;
  // Fails if the entry or its argument will not do, or if it declares an effect, such as Net, that is never offered.
  [[nodiscard]] Result<RunOutcome> run(const RunOptions& options, const EffectHandler& handler) const;
  // Fails unless the file defines `name` as a function without effects. It need not be exported.
  [[nodiscard]] Result<Symbol> pure_function(std::string_view name) const;
  // Calls a pure function, checking its contracts. Records are objects, lists and tuples arrays, None is null, and
  // another constructor is {"tag": name, "fields": [...]} or, without fields, its name.
  [[nodiscard]] Result<Json> call(std::string_view name, std::span<const Json> arguments,
                                  const RunLimits& limits = {}) const;

 private:
  explicit Program(std::shared_ptr<const CheckedProgram> checked) : checked_(std::move(checked)) {}

  std::shared_ptr<const CheckedProgram> checked_;
};

// Load the shared libraries that running may need, or running and proving, for a process that is about to lose access
// to files.
void preload_for_running();
void preload_libraries();

struct Formatted {
  std::string text;
  std::vector<Diagnostic> errors;  // If there are any, `text` is the input.
};

[[nodiscard]] Formatted format(const SourceFile& source);

}  // namespace warrant::lang::ail
