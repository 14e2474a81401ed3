// One `ailang-run`, from admission to its result. A live run and its replay differ only in their Surroundings.
#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "tools/ailang/supervisor.h"
#include "tools/worktree/options.h"

namespace warrant::tools::ailang {

// The grant that shows a program the operator's variables.
inline constexpr std::string_view kRunEnv = "Ailang.RunEnv";
inline constexpr std::string_view kReadLine = "IO.read_line";

// What a run's arguments and policy do not settle. Errors are a Host's.
class Surroundings {
 public:
  Surroundings() = default;
  Surroundings(const Surroundings&) = delete;
  Surroundings& operator=(const Surroundings&) = delete;
  virtual ~Surroundings() = default;

  virtual Result<std::string> source(const std::string& path) = 0;
  // Spends a unit of kRunEnv, and gives the denial if there is one.
  virtual Result<std::string> unlock_variables() = 0;
  // An effect other than IO, for which the program has the capability.
  virtual Result<Words> perform(const Words& request) = 0;
  // Told of each text that is printed or read, under the name of its effect.
  virtual Status console(std::string_view effect, std::string_view text) = 0;
  [[nodiscard]] virtual os::Sandbox::Deadline deadline() const = 0;
};

// Gives the result of `ailang-run`. Fails only if the sandbox or the surroundings do.
Result<JsonObject> run_program(Supervisor& supervisor, const JsonObject& arguments, const RunPolicy& policy,
                               const Digest& policy_digest, Surroundings& surroundings);

}  // namespace warrant::tools::ailang
