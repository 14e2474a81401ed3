// The options of every command that starts the whole runtime.
#pragma once

#include <vector>

#include "base/result.h"
#include "cli/command.h"
#include "tools/runtime.h"

namespace warrant::cli {

Option allow_exec_option();

// `options`, then those for the knowledge, the policy and the state.
std::vector<Option> with_runtime_options(std::vector<Option> options);

// The program is the command's own option "program", if it has one. Warnings go to standard error.
Result<tools::RuntimeOptions> read_runtime_options(const Arguments& arguments);

}  // namespace warrant::cli
