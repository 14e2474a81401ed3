// `warrant verify --document`: a text judged sentence by sentence.
#pragma once

#include <string>

#include "base/result.h"
#include "cli/command.h"

namespace warrant::cli {

// `name` stands before the line numbers. Gives the exit code.
Result<int> verify_document(const Arguments& arguments, const std::string& text, const std::string& name);

}  // namespace warrant::cli
