#include "cli/runtime_options.h"

#include "cli/claim_options.h"
#include "cli/state_options.h"
#include "cli/worktree_options.h"

namespace warrant::cli {

Option allow_exec_option() { return flag_option("--allow-exec", "Let the program's exec(...) run shell commands"); }

std::vector<Option> with_runtime_options(std::vector<Option> options) {
  return with_state_options(with_worktree_options(with_claim_options(std::move(options))));
}

Result<tools::RuntimeOptions> read_runtime_options(const Arguments& arguments) {
  tools::RuntimeOptions options = WARRANT_TRY(read_claim_options(arguments));
  options.state = WARRANT_TRY(state_location(arguments));
  options.program = arguments.value_or("program", "");
  options.program_options = {.id = arguments.value_or("program-id", ""), .allow_exec = arguments.has("allow-exec")};
  options.worktree = WARRANT_TRY(read_worktree_options(arguments));
  return options;
}

}  // namespace warrant::cli
