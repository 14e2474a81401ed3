#include "tools/ailang/worker.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <new>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/sources/yaml_parser.h"
#include "lang/ail/ail.h"
#include "tools/ailang/wire.h"

namespace warrant::tools::ailang {
namespace {

namespace ail = lang::ail;

// The daemon's clock bounds a run, so the machine's count of steps must not end it first.
constexpr std::uint64_t kEndlessSteps = std::uint64_t{1} << 62U;
// The machine reserves its whole stack at the start, and that counts as used. This leaves the heap two thirds.
constexpr std::uint64_t kMemoryForEachCall = 512;

JsonObject check_report_json(const ail::CheckReport& report) {
  return {{"check", report.json()}, {"ai_check", report.ai_check_json()}, {"text", report.text()}};
}

JsonObject test_report_json(const ail::TestReport& report, bool allow_skips) {
  using Outcome = ail::TestResult::Status;
  JsonArray cases;
  for (const ail::TestResult& test : report.results) {
    const char* status = test.status == Outcome::kPassed    ? "passed"
                         : test.status == Outcome::kSkipped ? "skipped"
                                                            : "failed";
    cases.emplace_back(
        JsonObject{{"name", test.name}, {"suite", report.file}, {"file", report.file}, {"status", status}});
  }
  return {{"test", report.json(allow_skips)},
          {"text", report.text()},
          {"cases", std::move(cases)},
          {"complete", !has_errors(report.diagnostics)}};
}

JsonObject no_entry(std::string_view kind, std::string_view message, std::string_view text) {
  return {{"error_kind", kind}, {"message", message}, {"text", text}};
}

JsonObject entry_json(const Result<ail::Program>& program) {
  if (!program) return no_entry("read_failed", program.error().message, program.error().message + "\n");
  if (!program->ok()) {
    const Diagnostic& first = *std::ranges::find(program->diagnostics(), Severity::kError, &Diagnostic::severity);
    return no_entry("typecheck_failed",
                    fmt::format("{}:{}:{}: {}", first.file, first.position.line, first.position.column, first.message),
                    render(program->diagnostics()));
  }
  const Result<ail::Entry> entry = program->entry();
  if (!entry) return no_entry("missing_entry", entry.error().message, entry.error().message + "\n");
  return {{"function", entry->name}, {"effects", json_strings(entry->effects)}};
}

class Worker {
 public:
  explicit Worker(os::ParentChannel& parent) : parent_(parent), job_(parse_json(parent.receive())->as_object()) {}

  void work() const {
    using Task = Result<JsonObject> (Worker::*)() const;
    static constexpr std::array<std::pair<std::string_view, Task>, 6> kTasks{{{"check", &Worker::check},
                                                                              {"test", &Worker::test},
                                                                              {"format", &Worker::format},
                                                                              {"interface", &Worker::interface},
                                                                              {"entry", &Worker::entry},
                                                                              {"run", &Worker::run}}};
    for (const auto& [name, task] : kTasks) {
      if (string_at(job_, "task") != name) continue;
      const Result<JsonObject> result = (this->*task)();
      tell(kDone, to_json(result ? *result : JsonObject{{"unreadable", result.error().message}}));
    }
  }

 private:
  void tell(std::string_view request, std::string_view text) const { parent_.send(encode_words(request, {text})); }

  // In pieces, so that a long text meets the limit on output and not that on messages.
  void print(std::string_view request, std::string_view text) const {
    for (std::size_t at = 0; at < text.size(); at += kMiB) tell(request, text.substr(at, kMiB));
  }

  Result<Words> ask(std::string_view request, const std::vector<std::string_view>& arguments) const {
    parent_.send(encode_words(request, arguments));
    Words answer = decode_words(parent_.receive()).value_or(Words{std::string(kRefused), "the answer was garbled"});
    if (answer[0] != kGranted) return fail("{}", answer.back());
    answer.erase(answer.begin());
    return answer;
  }

  Result<std::string> source(const std::string& file) const { return WARRANT_TRY(ask(kLoad, {file})).at(0); }

  Result<ail::Program> load(const std::string& file) const {
    return ail::Program::load(file, [this](const std::string& wanted) { return source(wanted); },
                              {.relax_modules = is_set("relax_modules")});
  }

  [[nodiscard]] std::string path() const { return std::string(string_at(job_, "path").value_or("")); }
  [[nodiscard]] bool is_set(std::string_view name) const { return bool_at(job_, name) == true; }
  [[nodiscard]] std::chrono::milliseconds duration(std::string_view name) const {
    return std::chrono::milliseconds(integer_at(job_, name).value_or(0));
  }
  [[nodiscard]] ail::RunLimits limits() const {
    const std::uint64_t memory = integer_at(job_, "memory_bytes").value_or(0);
    return {kEndlessSteps, memory / kMemoryForEachCall, memory, duration("test_ms")};
  }

  Result<JsonObject> check() const {
    using std::chrono::steady_clock;
    const auto proofs_end = steady_clock::now() + duration("total_ms");
    JsonArray reports;
    for (const std::string& file : strings_at(job_, "paths")) {
      const ail::Program program = WARRANT_TRY(load(file));
      ail::CheckOptions options{.prove = is_set("prove"), .goal_time = duration("goal_ms")};
      options.total_time = std::max(std::chrono::milliseconds(1),
                                    std::chrono::ceil<std::chrono::milliseconds>(proofs_end - steady_clock::now()));
      reports.emplace_back(check_report_json(program.check(options)));
    }
    return JsonObject{{"reports", std::move(reports)}};
  }

  Result<JsonObject> test() const {
    const ail::TestOptions options{.limits = limits()};
    JsonArray reports;
    for (const std::string& file : strings_at(job_, "paths")) {
      reports.emplace_back(test_report_json(WARRANT_TRY(load(file)).test(options), is_set("allow_skips")));
    }
    return JsonObject{{"reports", std::move(reports)}};
  }

  Result<JsonObject> format() const {
    const SourceFile file(path(), WARRANT_TRY(decode_text(WARRANT_TRY(source(path())))));
    const ail::Formatted formatted = ail::format(file);
    if (has_errors(formatted.errors)) return JsonObject{{"errors", render(formatted.errors)}};
    return JsonObject{{"text", formatted.text}, {"changed", formatted.text != file.text()}};
  }

  Result<JsonObject> interface() const {
    const ail::Program program = WARRANT_TRY(load(path()));
    if (!program.ok()) return JsonObject{{"errors", render(program.diagnostics())}};
    return JsonObject{{"text", WARRANT_TRY(program.interface()).text(is_set("compact"))}};
  }

  Result<JsonObject> entry() const { return entry_json(load(path())); }

  Result<Words> perform(const ail::Effect& effect) const {
    if (effect.operation == "flush") return Words();
    if (effect.operation != "print" && effect.operation != "eprint") {
      return ask(fmt::format("{}.{}", effect.capability, effect.operation), effect.arguments);
    }
    print(effect.operation == "print" ? kPrint : kPrintError, effect.arguments.at(0));
    return Words();
  }

  Result<JsonObject> run() const {
    const Result<ail::Program> program = load(path());
    ail::RunOptions options{.limits = limits()};
    options.capabilities = WARRANT_TRY(ask(kAdmit, {to_json(entry_json(program))}));
    if (const auto argument = string_at(job_, "args_json")) options.argument = WARRANT_TRY(parse_json(*argument));
    const auto outcome = program->run(options, [this](const ail::Effect& effect) { return perform(effect); });
    if (!outcome) return JsonObject{{"exit_code", 1}, {"errors", fmt::format("Error: {}\n", outcome.error().message)}};
    if (outcome->value) print(kPrintValue, *outcome->value + "\n");
    JsonObject result{{"exit_code", outcome->exit_code}};
    if (outcome->failure) result["errors"] = render(*outcome->failure);
    if (!outcome->limit.empty()) result["limit"] = outcome->limit;
    return result;
  }

  os::ParentChannel& parent_;
  JsonObject job_;
};

void work_for(os::ParentChannel& parent) {
  try {
    Worker(parent).work();
  } catch (const std::bad_alloc&) {
    os::exit_out_of_memory();
  }
}

const os::SandboxJob kPlainWorker("ailang", work_for, [] { std::ignore = knowledge::load_libyaml(); });
const os::SandboxJob kArchivingWorker("ailang-archiver", work_for, ail::preload_for_running);
const os::SandboxJob kProvingWorker("ailang-prover", work_for, ail::preload_libraries);

}  // namespace

const os::SandboxJob& plain_worker() { return kPlainWorker; }
const os::SandboxJob& archiving_worker() { return kArchivingWorker; }
const os::SandboxJob& proving_worker() { return kProvingWorker; }

}  // namespace warrant::tools::ailang
