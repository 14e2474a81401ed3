// Running a test, build or lint command in an episode, with its outcome and the tree around it on the record.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/limit.h"
#include "base/result.h"
#include "broker/tool.h"
#include "ledger/ledger.h"
#include "os/process.h"
#include "tools/checkout/checkout.h"

namespace warrant::tools {

inline constexpr Limit kCommandOutput{"command-output", 256 * kMiB, "bytes", "make the command print less"};
// Of each stream. The start and the end of a longer one are kept.
inline constexpr std::size_t kRecordedOutputBytes = 4 * kMiB;
inline constexpr std::string_view kCommandOutputObject = "warrant/command-output/v1";

struct ExecRequest {
  std::vector<std::string> command;
  Path folder{};  // Where it runs. The worktree's root, unless this lies inside the worktree.
  Path junit{};   // Relative to that folder.
  std::chrono::milliseconds timeout = std::chrono::minutes(30);
  std::string name{};    // The operator's name for the command, if it has one.
  std::string reason{};  // Such as "hook".
  bool inherit_input = false;
  std::function<void(os::Stream, std::string_view)> on_output{};
  std::function<void(pid_t)> on_start{};
  std::function<std::string(std::string_view)> censor{};  // What the record is to keep of the output.
};

struct ExecOutcome {
  int exit_code = 0;   // 124 after a timeout and 127 if it could not be started, as with timeout(1).
  std::string ending;  // "exited", "signal", "timeout", "flood" or "not_started".
  std::string junit;   // "none", "ok", "missing", "stale" or "invalid".
  std::optional<JsonObject> tests;
  std::vector<std::string> notices;  // What a person should be told: why it was stopped, or why it has no tests.
  std::string out;
  std::string err;
  ledger::Index entry = 0;

  // All but the output and the entry.
  [[nodiscard]] JsonObject json() const;
};

// Runs the command with the user's own rights. Other calls of the episode may go on meanwhile.
Result<ExecOutcome> exec_recorded(const std::shared_ptr<ledger::Ledger>& ledger, std::string_view episode,
                                  const ExecRequest& request);

// How one kind of caller starts a command and finds its JUnit file.
struct Launcher {
  // Fails only if the command cannot be started.
  std::function<Result<os::Finished>(const os::RunOptions&)> run;
  // Unset if no file is expected. The code of a failure is "missing" or "stale", or else the file is invalid.
  std::function<Result<std::string>()> read_junit;
};

// The handler behind `exec` and `workspace-exec`. `lock` is taken for the last snapshot and must outlive the call.
Result<ExecOutcome> run_and_record(broker::Call& call, ledger::Ledger& ledger, const Checkout& checkout,
                                   const ExecRequest& request, const Launcher& launcher, ledger::Lock& lock);

// Holds the start and the end of a stream, which is where a test runner says what it did.
class OutputEnds {
 public:
  explicit OutputEnds(std::size_t capacity) : head_capacity_(capacity / 4), tail_capacity_(capacity - head_capacity_) {}
  void add(std::string_view bytes);
  [[nodiscard]] bool cut() const { return total_ > head_capacity_ + tail_capacity_; }
  // With a line in the middle that says how much is left out.
  [[nodiscard]] std::string text() const;

 private:
  std::size_t head_capacity_;
  std::size_t tail_capacity_;
  std::size_t total_ = 0;
  std::string head_;
  std::string tail_;
};

}  // namespace warrant::tools
