// The operator's policy for the worktree tools, as options.
#pragma once

#include <chrono>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "cli/command.h"
#include "tools/worktree/options.h"

namespace warrant::cli {

// `options`, then those of the policy.
std::vector<Option> with_worktree_options(std::vector<Option> options);
// What is not given keeps its default, so this suits any command's arguments.
Result<tools::WorktreeOptions> read_worktree_options(const Arguments& arguments);

// A duration such as 8s or 10m, from 1 ms to a week.
Result<std::chrono::milliseconds> duration_or(const Arguments& arguments, std::string_view key,
                                              std::chrono::milliseconds fallback);

}  // namespace warrant::cli
