#include "cli/episode_options.h"

namespace warrant::cli {

std::vector<Option> new_episode_options() {
  return {value_option("--repo", "DIR", "The repository; by default the one here"),
          value_option("--from", "COMMIT", "Where its branch, warrant/ID, starts; HEAD by default"),
          value_option("--workspace-root", "DIR", "Where worktrees go; by default worktrees/ in the state folder"),
          flag_option("--submodules", "Check out the submodules"),
          list_option("--setup", "COMMAND", "A line of shell to run in the new worktree first, such as 'npm ci'")};
}

tools::NewEpisode read_new_episode(const Arguments& arguments) {
  return {.id = arguments.value_or("id", ""),
          .repository = arguments.value_or("repo", "."),
          .workspace_root = arguments.value_or("workspace-root", ""),
          .from = arguments.value_or("from", "HEAD"),
          .submodules = arguments.has("submodules"),
          .setup = arguments.list("setup"),
          .tell = print_notice};
}

}  // namespace warrant::cli
