// `--grant` and `--grant-all`.
#pragma once

#include <vector>

#include "base/result.h"
#include "broker/caller.h"
#include "cli/command.h"

namespace warrant::cli {

Option grant_option();
Result<std::vector<broker::Grant>> read_grants(const Arguments& arguments, bool in_episode);

}  // namespace warrant::cli
