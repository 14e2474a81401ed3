// From files to a checked program: parsing, imports, the prelude and type checking.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "lang/ail/ail.h"
#include "lang/ail/types/module.h"

namespace warrant::lang::ail {

// Holds the primitives that older programs call without an import.

// Fails only if `path` itself cannot be read as text.
Result<std::shared_ptr<CheckedProgram>> load_program(const std::string& path, const Loader& loader,
                                                     const LoadOptions& options);
// A program of every standard module, and that one.
std::shared_ptr<CheckedProgram> load_standard_library();

}  // namespace warrant::lang::ail
