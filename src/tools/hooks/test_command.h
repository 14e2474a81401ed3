// Finds how a project runs its tests, from the files at its top.
#pragma once

#include <string>
#include <vector>

#include "base/file.h"

namespace warrant::tools {

// The project's own recipe for all its tests, or else one command for each suite. None, if its runner is missing.
// `files` are those that git lists.
std::vector<std::string> find_test_commands(const Path& top, const std::vector<std::string_view>& files);

}  // namespace warrant::tools
