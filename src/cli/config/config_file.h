// `--config FILE`: a TOML file whose keys are a command's long flags.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "cli/command.h"

namespace warrant::cli {

// Sets each option that `arguments` does not have yet. A failure names the file, the line and the cause, and repeats
// no value, since a value may hold a password.
Status apply_config_file(const std::string& path, const std::vector<Option>& options, Arguments& arguments);

}  // namespace warrant::cli
