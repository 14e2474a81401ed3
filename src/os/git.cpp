#include "os/git.h"

#include "base/limit.h"
#include "base/text.h"

namespace warrant::os {

Result<Finished> run_git(const Path& folder, const std::vector<std::string>& arguments, const GitOptions& options) {
  constexpr Limit kGitOutput{"git-output", kGiB, "bytes", "ask for fewer files at once"};
  Program program;
  program.argv = {"git", "-C", folder, "--no-optional-locks", "--no-pager"};
  if (!options.run_hooks) {
    program.argv.insert(program.argv.end(), {"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"});
  }
  program.argv.insert(program.argv.end(), arguments.begin(), arguments.end());
  program.environment = options.environment;
  program.environment.emplace("GIT_TERMINAL_PROMPT", "0");
  // Git sets these for its hooks, from which we may have been started.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
                           "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"}) {
    program.environment.emplace(name, std::nullopt);
  }
  Finished finished =
      WARRANT_TRY(run(program, {.input = options.input, .timeout = options.timeout, .output_limit = kGitOutput.value}));
  if (finished.truncated) return kGitOutput.refuse();
  if (finished.timed_out) return fail("git {} did not finish in time", arguments.front());
  return finished;
}

Result<std::string> git_output(const Path& folder, const std::vector<std::string>& arguments,
                               const GitOptions& options) {
  Finished finished = WARRANT_TRY(run_git(folder, arguments, options));
  if (finished.succeeded()) return std::move(finished.out);
  return fail("git {}: {}", arguments.front(), trim(finished.err.empty() ? finished.out : finished.err));
}

Result<std::string> git_line(const Path& folder, const std::vector<std::string>& arguments, const GitOptions& options) {
  std::string line = WARRANT_TRY(git_output(folder, arguments, options));
  if (line.ends_with('\n')) line.pop_back();
  return line;
}

}  // namespace warrant::os
