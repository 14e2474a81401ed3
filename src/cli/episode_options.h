// The options that make an episode's worktree, for `episode new` and `episode run`.
#pragma once

#include <vector>

#include "cli/command.h"
#include "tools/checkout/episodes.h"

namespace warrant::cli {

std::vector<Option> new_episode_options();
tools::NewEpisode read_new_episode(const Arguments& arguments);

}  // namespace warrant::cli
