// Finds the `.ail` functions that `custom` rules name. `custom: rules.is_even` is `is_even` in
// rules.ail beside the file; `custom: is_even` is sought in the file's namesake, then in is_even.ail.
#pragma once

#include "lang/tardy/program.h"
#include "lang/tardy/report.h"

namespace warrant::lang::tardy {

// Adds to `program.customs`.
void link_customs(const File& file, Program& program, Report& report);

}  // namespace warrant::lang::tardy
