#include "cli/runtime_options.h"

#include "cli/state_options.h"
#include "cli/worktree_options.h"

namespace warrant::cli {

std::vector<Option> with_runtime_options(std::vector<Option> options) {
  options.push_back(list_option("-k,--knowledge", "[NAME=]SOURCE", "What claims are checked against"));
  return with_state_options(with_worktree_options(std::move(options)));
}

Result<tools::RuntimeOptions> read_runtime_options(const Arguments& arguments) {
  tools::RuntimeOptions options;
  options.state = WARRANT_TRY(state_location(arguments));
  options.knowledge = arguments.list("knowledge");
  options.program = arguments.value_or("program", "");
  options.worktree = WARRANT_TRY(read_worktree_options(arguments));
  options.warn = [](std::string_view message) { print_notice(fmt::format("warning: {}", message)); };
  return options;
}

}  // namespace warrant::cli
