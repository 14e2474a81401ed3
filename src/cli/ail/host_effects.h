// The effects of a program that the user runs for themselves: their terminal, files, environment and clock.
#pragma once

#include <string>
#include <vector>

#include "lang/ail/ail.h"

namespace warrant::cli {

// What the program prints goes to `captured` if that is given, and otherwise to standard output.
lang::ail::EffectHandler host_effects(std::vector<std::string> program_arguments, std::string* captured = nullptr);

}  // namespace warrant::cli
