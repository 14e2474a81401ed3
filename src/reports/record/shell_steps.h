// The simple commands within a line of shell, and what the line's exit code says of each.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warrant::reports {

struct ShellStep {
  std::vector<std::string> words;  // Unquoted, without redirections. Expansions stay as they were written.
  std::string folder;              // Where the `cd`s before it lead.
  std::string next;                // The operator after it: "&&", "||", "|", "&", ";", or empty at the end.
  bool writes = false;             // Its output goes to a file.
};

// `sh -c TEXT` is taken apart, and any other command is one step.
std::vector<ShellStep> steps_of(const std::vector<std::string>& argv);
std::vector<ShellStep> steps_in(std::string_view line);

}  // namespace warrant::reports
