// warrant exec
#include "tools/checkout/exec.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <tuple>

#include "cli/command.h"
#include "cli/state_options.h"
#include "cli/worktree_options.h"

namespace warrant::cli {
namespace {

std::atomic<pid_t> running_group = 0;

// The command has a process group of its own, so Ctrl-C reaches only us. We pass it on, and stay to record the end.
void forward_signals_to(pid_t group) {
  running_group = group;
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    std::signal(number, [](int received) { ::kill(-running_group, received); });
}

Result<int> run_exec(const Arguments& arguments) {
  tools::ExecRequest request;
  request.command = arguments.list("argv");
  request.junit = arguments.value_or("junit", "");
  request.timeout = WARRANT_TRY(duration_or(arguments, "timeout", request.timeout));
  request.inherit_input = true;
  std::error_code ignored;
  request.folder = std::filesystem::current_path(ignored);
  request.on_start = forward_signals_to;
  const bool json = arguments.has("json");
  request.on_output = [json](os::Stream stream, std::string_view bytes) {
    // If our reader has gone, the command is still worth finishing and recording.
    std::ignore = write_all(stream == os::Stream::kOutput && !json ? STDOUT_FILENO : STDERR_FILENO, bytes);
  };

  const auto ledger = WARRANT_TRY(open_ledger(arguments, ledger::Access::kWrite));
  const tools::ExecOutcome outcome =
      WARRANT_TRY(tools::exec_recorded(ledger, arguments.value_or("episode", ""), request));
  for (const std::string& notice : outcome.notices) print_notice(notice);
  if (json) {
    JsonObject result = outcome.json();
    result["entry"] = outcome.entry;
    print_json(result);
  }
  return outcome.exit_code;
}

const Registration kExec([] {
  return Command{
      .name = "exec",
      .summary = "Run a test, build or lint command in an episode, and record its outcome",
      .example = "warrant exec --episode fix-cart --junit /tmp/junit.xml -- pytest --junitxml=/tmp/junit.xml",
      .options = with_state_options(
          {required(value_option("--episode", "ID", "The episode")),
           value_option("--junit", "FILE", "The JUnit XML file that the command writes"),
           value_option("--timeout", "DURATION", "When to stop the command; 30m by default"),
           flag_option("--json", "Print the outcome as JSON, and the command's output on standard error"),
           required(list_option("argv", "-- COMMAND", "The command and its arguments; no shell is started"))}),
      .run = run_exec};
});

}  // namespace
}  // namespace warrant::cli
