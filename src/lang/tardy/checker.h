// Everything that can be told about a program without running it: names, types, settings and size.
#pragma once

#include <cstdint>

#include "lang/tardy/report.h"
#include "lang/tardy/semantics.h"
#include "lang/tardy/syntax.h"

namespace warrant::lang::tardy {

enum class Unit : std::uint8_t { kProgram, kModule };

// Also resolves each `spawn` and `freeze`. The file's forks must already point at their modules.
void check(File& file, Unit unit, const Semantics& defaults, Report& report);

}  // namespace warrant::lang::tardy
