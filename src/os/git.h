// The `git` program, started without a shell.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/result.h"
#include "os/process.h"

namespace warrant::os {

struct GitOptions {
  std::string_view input;
  std::map<std::string, std::optional<std::string>> environment;
  std::optional<std::chrono::milliseconds> timeout;
  // Hooks and fsmonitor are programs that may lie in the checkout, where an agent can edit them.
  bool run_hooks = false;
};

// Acts on the repository of `folder`, whatever GIT_DIR and its like say. Never prompts, and takes no lock that the
// command does not need. Fails only if git cannot be started, runs out of time or prints too much to hold.
Result<Finished> run_git(const Path& folder, const std::vector<std::string>& arguments, const GitOptions& options = {});

// What git printed, or a failure with its complaint.
Result<std::string> git_output(const Path& folder, const std::vector<std::string>& arguments,
                               const GitOptions& options = {});
// The same without the final line break.
Result<std::string> git_line(const Path& folder, const std::vector<std::string>& arguments,
                             const GitOptions& options = {});

}  // namespace warrant::os
