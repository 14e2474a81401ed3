// Checking, proving, testing and formatting an agent's files, in the sandbox and under the limits of a run.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "broker/tool.h"
#include "os/confined_folder.h"
#include "tools/ailang/ailang_tools.h"
#include "tools/ailang/sources.h"

namespace warrant::tools::ailang {

// The outcome for a file, or for all the .ail files beneath a folder.
struct Findings {
  bool passed = true;
  std::vector<JsonObject> reports;  // The worker's, one for each file.
};

struct TestRequest {
  bool allow_skips = false;
  bool relax_modules = false;
};

// An error with a code is the sandbox's fault. Any other is the reason for a refusal.
class Inspection : private Host {
 public:
  Inspection(Kit& kit, broker::Call& call, const os::ConfinedFolder& folder)
      : kit_(kit), call_(call), folder_(folder), sources_(folder) {}

  // Notes the fact `check`. Contracts are proved only if `goal_time` is given.
  Result<Findings> check(std::string_view path, std::optional<std::chrono::milliseconds> goal_time);
  // Notes the fact `tests`, and attaches `cases`.
  Result<Findings> test(std::string_view path, const TestRequest& request);
  // One of the worker's tasks on a single file.
  Result<JsonObject> perform(JsonObject job);

  [[nodiscard]] const std::set<std::string>& files() const { return sources_.files(); }

 private:
  Result<Words> answer(const Words& request) override;
  [[nodiscard]] os::Sandbox::Deadline deadline() const override { return deadline_; }

  Result<std::vector<JsonObject>> reports_on(std::string_view path, JsonObject job);
  void note_tests(std::string_view path, const std::vector<JsonObject>& reports, bool finished);

  Kit& kit_;
  broker::Call& call_;
  const os::ConfinedFolder& folder_;
  Sources sources_;
  os::Sandbox::Deadline deadline_ = std::chrono::steady_clock::now() + kit_.policy().timeout;
};

// The items of the array `key` in the object `part` of each report.
JsonArray gather(const std::vector<JsonObject>& reports, std::string_view part, std::string_view key);

}  // namespace warrant::tools::ailang
