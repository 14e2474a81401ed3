#include "tools/ailang/inspection.h"

#include <algorithm>
#include <utility>

#include "base/unicode.h"
#include "tools/checkout/test_results.h"
#include "tools/worktree/visible_files.h"

namespace warrant::tools::ailang {
namespace {

constexpr Limit kFilesAtOnce{"ail-files", 2000, "files", "name a folder that holds fewer"};

Result<Words> programs_at(const os::ConfinedFolder& folder, const std::string& path) {
  if (WARRANT_TRY(folder.stat(path)).kind != os::FileKind::kFolder) return Words{path};
  Words paths;
  WARRANT_TRY(visit_visible(folder, {.path = path}, [&](const os::FileInfo& info) {
    if (info.is_file() && info.path.ends_with(".ail")) paths.push_back(info.path);
    return paths.size() <= kFilesAtOnce.value;
  }));
  WARRANT_TRY(kFilesAtOnce.check(paths.size()));
  if (paths.empty()) return fail("the folder holds no .ail file");
  return paths;
}

bool says(const JsonObject& report, std::string_view part, std::string_view key) {
  const JsonObject* object = object_at(report, part);
  return object != nullptr && bool_at(*object, key) == true;
}

bool found_no_tests(const JsonObject& report) {
  const JsonArray* cases = array_at(report, "cases");
  return cases != nullptr && cases->empty() && bool_at(report, "complete") == true;
}

bool has_no_failure(const JsonObject& report) {
  const JsonObject* test = object_at(report, "test");
  return bool_at(report, "complete") == true && test != nullptr && integer_at(*test, "failed_tests") == 0;
}

}  // namespace

JsonArray gather(const std::vector<JsonObject>& reports, std::string_view part, std::string_view key) {
  JsonArray all;
  for (const JsonObject& report : reports) {
    const JsonObject* object = part.empty() ? &report : object_at(report, part);
    if (const JsonArray* items = object != nullptr ? array_at(*object, key) : nullptr) {
      std::ranges::copy_if(*items, std::back_inserter(all), &Json::is_object);
    }
  }
  return all;
}

Result<Words> Inspection::answer(const Words& request) {
  if (request.front() != kLoad) return fail_with(os::kSandboxCrashed, "the sandbox asked for an effect");
  std::string source = WARRANT_TRY(sources_.load(request.back()));
  return Words{std::move(source)};
}

Result<JsonObject> Inspection::perform(JsonObject job) {
  Result<JsonObject> result = kit_.supervisor.perform(std::move(job), *this);
  if (result && result->contains("unreadable")) return fail("{}", text_of(*result, "unreadable"));
  if (result) return result;
  if (result.error().code == os::kSandboxUnavailable) return fail("{}", result.error().message);
  const std::string limit = describe_limit(result.error().code, kit_.policy());
  if (!limit.empty()) return fail("{}", limit);
  return fail_with(os::kSandboxCrashed, "{}", result.error().message);
}

Result<std::vector<JsonObject>> Inspection::reports_on(std::string_view path, JsonObject job) {
  const Result<Words> paths = programs_at(folder_, plain_path(path));
  if (!paths) return fail("{}", paths.error().message);
  job["paths"] = json_strings(*paths);
  std::vector<JsonObject> reports;
  for (Json& report : gather({WARRANT_TRY(perform(std::move(job)))}, "", "reports")) {
    reports.push_back(std::move(report.as_object()));
  }
  if (reports.size() != paths->size()) return fail_with(os::kSandboxCrashed, "the sandbox left out a file");
  return reports;
}

Result<Findings> Inspection::check(std::string_view path, std::optional<std::chrono::milliseconds> goal_time) {
  // The last goal must end in time for what has been proved, and the rest as unknown, to be reported.
  const std::chrono::milliseconds timeout = kit_.policy().timeout;
  JsonObject job{{"task", "check"},
                 {"prove", goal_time.has_value()},
                 {"goal_ms", std::max<std::int64_t>(std::min(goal_time.value_or(timeout), timeout / 3).count(), 1)},
                 {"total_ms", (timeout / 2).count()}};
  Findings findings;
  findings.reports = WARRANT_TRY(reports_on(path, std::move(job)));
  findings.passed =
      std::ranges::all_of(findings.reports, [](const JsonObject& report) { return says(report, "check", "passed"); });
  JsonArray contracts;
  for (const Json& contract : gather(findings.reports, "check", "contracts")) {
    contracts.emplace_back(JsonObject{{"function", text_of(contract.as_object(), "function")},
                                      {"status", text_of(contract.as_object(), "status")}});
  }
  call_.note("sources", sources_.versions());
  call_.note("check", JsonObject{{"path", plain_path(path)},
                                 {"passed", findings.passed},
                                 {"errors", gather(findings.reports, "check", "errors").size()},
                                 {"files", json_strings(files())},
                                 {"contracts", std::move(contracts)}});
  return findings;
}

Result<Findings> Inspection::test(std::string_view path, const TestRequest& request) {
  // One test that never ends then fails by itself, and the others are still reported.
  JsonObject job{{"task", "test"},
                 {"allow_skips", request.allow_skips},
                 {"relax_modules", request.relax_modules},
                 {"test_ms", std::max<std::int64_t>((kit_.policy().timeout / 2).count(), 1)}};
  Result<std::vector<JsonObject>> reports = reports_on(path, std::move(job));
  if (!reports) {
    // A run that was stopped must not leave an earlier one standing as the last word.
    if (!files().empty()) note_tests(path, {}, false);
    return fail(reports.error());
  }
  note_tests(path, *reports, true);
  if (!std::ranges::all_of(*reports, found_no_tests)) std::erase_if(*reports, found_no_tests);
  // A file whose tests were all skipped is no success, but neither does it fail the others.
  const auto succeeded = [](const JsonObject& report) { return says(report, "test", "success"); };
  const bool passed = std::ranges::all_of(*reports, has_no_failure) && std::ranges::any_of(*reports, succeeded);
  return Findings{passed, std::move(*reports)};
}

void Inspection::note_tests(std::string_view path, const std::vector<JsonObject>& reports, bool finished) {
  const auto is_complete = [](const JsonObject& report) { return bool_at(report, "complete") == true; };
  const TestResults results{gather(reports, "", "cases"), finished && std::ranges::all_of(reports, is_complete)};
  JsonObject fact = results.summary();
  fact["path"] = plain_path(path);
  fact["files"] = json_strings(files());
  call_.note("sources", sources_.versions());
  call_.note("tests", std::move(fact));
  call_.attach("cases", results.object());
}

}  // namespace warrant::tools::ailang
