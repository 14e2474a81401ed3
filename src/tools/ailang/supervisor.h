// The daemon's side of a job in the AILANG worker. Nothing that the worker says is trusted.
#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "os/sandbox.h"
#include "tools/ailang/wire.h"
#include "tools/worktree/options.h"

namespace warrant::tools::ailang {

// Why a job can be stopped. These are the codes of errors, beside os::kSandboxTimeout and os::kSandboxMemory.
inline constexpr std::string_view kOutputLimit = "output";
inline constexpr std::string_view kFileBudget = "budget";
inline constexpr std::string_view kEffectLimit = "effects";
inline constexpr std::string_view kDataLimit = "data";

inline constexpr Limit kJobData{"run-data", 128 * kMiB, "bytes", "read and write less in one run"};
inline constexpr Limit kRunEffects{"run-effects", 10'000, "uses of Clock, Env and Rand", "ask less often"};

[[nodiscard]] Failure stopped(std::string_view reason);
// What to tell an agent about the limit `reason`. Empty if that names no limit.
[[nodiscard]] std::string describe_limit(std::string_view reason, const RunPolicy& policy);

// All that a worker can reach.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  // An error without a code is passed to the worker. One with a code ends the job.
  virtual Result<Words> answer(const Words& request) = 0;
  [[nodiscard]] virtual os::Sandbox::Deadline deadline() const = 0;
};

// Starts workers under one policy. Once a kind has been used, one more of it is kept waiting. Thread-safe.
class Supervisor {
 public:
  explicit Supervisor(const RunPolicy& policy);

  // Serves a fresh worker until it gives the job's result.
  Result<JsonObject> perform(JsonObject job, Host& host);

 private:
  std::uint64_t memory_bytes_;
  os::SandboxSupply plain_;
  os::SandboxSupply archiving_;
  os::SandboxSupply proving_;
};

// A member of a worker's result, or "" if it is no string.
inline std::string text_of(const JsonObject& object, std::string_view key) {
  return std::string(string_at(object, key).value_or(""));
}

}  // namespace warrant::tools::ailang
