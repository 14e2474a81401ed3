// --max-steps and its like, for everything that runs Lisp.
#pragma once

#include <vector>

#include "base/result.h"
#include "cli/command.h"
#include "machine/meter.h"

namespace warrant::cli {

std::vector<Option> with_machine_limits(std::vector<Option> options);
Result<machine::Limits> read_machine_limits(const Arguments& arguments, machine::Limits limits);

}  // namespace warrant::cli
