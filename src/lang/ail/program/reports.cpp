// The reports of `check` and `test`, as JSON and as text.
#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "lang/ail/ail.h"

namespace warrant::lang::ail {
namespace {

// Each is in the order of its enum.
constexpr std::array<std::string_view, 3> kContractWords = {"proved", "counterexample", "unknown"};
constexpr std::array<std::string_view, 3> kAiCheckWords = {"verified", "counterexample", "inconclusive"};
constexpr std::array<std::string_view, 3> kTestWords = {"pass", "fail", "skip"};
constexpr std::array<Colour, 3> kOutcomeColours = {Colour::kGreen, Colour::kRed, Colour::kYellow};

template <typename Table, typename Enum>
auto for_status(const Table& table, Enum status) {
  return table[static_cast<std::size_t>(status)];
}

JsonObject inputs_json(const ContractResult& contract) {
  JsonObject inputs;
  for (const auto& [name, value] : contract.inputs) inputs[name] = value;
  return inputs;
}

JsonObject errors_json(const CheckReport& report) {
  JsonArray errors = diagnostics_json(report.diagnostics, Severity::kError);
  const std::size_t count = errors.size();
  return {{"passed", report.passed()},
          {"error_count", count},
          {"errors", std::move(errors)},
          {"warnings", diagnostics_json(report.diagnostics, Severity::kWarning)}};
}

}  // namespace

std::string ContractResult::detail() const {
  std::vector<std::string> parts = notes;
  if (!reason.empty()) parts.insert(parts.begin(), reason);
  return join(parts, "; ");
}

JsonObject ContractResult::json() const {
  JsonObject object{{"function", function}, {"status", for_status(kContractWords, status)}, {"line", position.line}};
  if (!reason.empty()) object["reason"] = reason;
  if (status == ContractStatus::kCounterexample) object["counterexample"] = inputs_json(*this);
  if (!notes.empty()) object["notes"] = json_strings(notes);
  if (const std::string words = detail(); !words.empty()) object["detail"] = words;
  return object;
}

JsonObject CheckReport::json() const {
  JsonObject object = errors_json(*this);
  object["file"] = file;
  JsonArray& all = object["contracts"].emplace_array();
  for (const ContractResult& contract : contracts) all.emplace_back(contract.json());
  return object;
}

JsonObject CheckReport::ai_check_json() const {
  const auto count = [this](ContractStatus status) {
    return std::ranges::count(contracts, status, &ContractResult::status);
  };
  JsonArray results;
  for (const ContractResult& contract : contracts) {
    JsonObject result{{"function", contract.function}, {"status", for_status(kAiCheckWords, contract.status)}};
    if (const std::string words = contract.detail(); !words.empty()) result["reason"] = words;
    if (contract.status == ContractStatus::kCounterexample) result["model"] = inputs_json(contract);
    results.emplace_back(std::move(result));
  }
  std::string_view outcome = count(ContractStatus::kUnknown) > 0 ? "inconclusive" : "verified";
  if (count(ContractStatus::kCounterexample) > 0) outcome = "counterexample";
  if (contracts.empty()) outcome = passed() ? "no_obligations" : "not_run";
  JsonObject verify{{"outcome", outcome},
                    {"obligations", contracts.size()},
                    {"available", true},
                    {"verified", count(ContractStatus::kProved)},
                    {"counterexample", count(ContractStatus::kCounterexample)},
                    {"inconclusive", count(ContractStatus::kUnknown)},
                    {"skipped", 0},
                    {"errors", 0},
                    {"results", std::move(results)}};
  return {{"file", file}, {"check", errors_json(*this)}, {"verify", std::move(verify)}};
}

std::string CheckReport::text(const Painter& paint) const {
  const auto errors = std::ranges::count(diagnostics, Severity::kError, &Diagnostic::severity);
  std::string out = render(diagnostics, paint) +
                    fmt::format("{}: {}\n", terminal_safe(file), errors == 0 ? "ok" : count_of(errors, "error"));
  for (const ContractResult& contract : contracts) {
    const std::string detail = terminal_safe(contract.detail());
    out += fmt::format("  {}: {}{}\n", terminal_safe(contract.function),
                       paint(for_status(kOutcomeColours, contract.status), for_status(kContractWords, contract.status)),
                       detail.empty() ? "" : " (" + detail + ")");
  }
  return out;
}

int TestReport::count(TestResult::Status status) const {
  return static_cast<int>(std::ranges::count(results, status, &TestResult::status));
}

bool TestReport::passed(bool allow_skips) const {
  const bool all_skipped = !results.empty() && count(TestResult::Status::kPassed) == 0;
  return !has_errors(diagnostics) && count(TestResult::Status::kFailed) == 0 && (allow_skips || !all_skipped);
}

JsonObject TestReport::json(bool allow_skips) const {
  JsonArray tests;
  JsonArray properties;
  for (const TestResult& result : results) {
    JsonObject entry{
        {"name", result.name}, {"status", for_status(kTestWords, result.status)}, {"line", result.position.line}};
    if (result.is_property) entry["cases"] = result.cases;
    if (!result.detail.empty()) entry["detail"] = result.detail;
    (result.is_property ? properties : tests).emplace_back(std::move(entry));
  }
  return {{"file", file},
          {"success", passed(allow_skips)},
          {"total_tests", results.size()},
          {"passed_tests", count(TestResult::Status::kPassed)},
          {"failed_tests", count(TestResult::Status::kFailed)},
          {"skipped_tests", count(TestResult::Status::kSkipped)},
          {"seed", seed},
          {"errors", diagnostics_json(diagnostics, Severity::kError)},
          {"tests", std::move(tests)},
          {"properties", std::move(properties)}};
}

std::string TestReport::text(const Painter& paint) const {
  if (has_errors(diagnostics)) return render(diagnostics, paint);
  if (results.empty()) return terminal_safe(file) + ": no tests\n";
  std::string out;
  for (const TestResult& result : results) {
    out +=
        fmt::format("{}  {}", paint(for_status(kOutcomeColours, result.status), for_status(kTestWords, result.status)),
                    terminal_safe(result.name));
    if (result.is_property && result.status == TestResult::Status::kPassed)
      out += fmt::format(" ({})", count_of(result.cases, "case"));
    if (!result.detail.empty())
      out += fmt::format("\n      {}:{}: {}", terminal_safe(file), result.position.line, terminal_safe(result.detail));
    out += '\n';
  }
  return out + fmt::format("{} passed, {} failed, {} skipped\n", count(TestResult::Status::kPassed),
                           count(TestResult::Status::kFailed), count(TestResult::Status::kSkipped));
}

}  // namespace warrant::lang::ail
