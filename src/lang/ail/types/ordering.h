// The order in which a module's definitions are checked and computed.
#pragma once

#include <vector>

#include "lang/ail/types/module.h"

namespace warrant::lang::ail {

// Groups the definitions that use each other, and marks those as recursive. Each group comes after the groups it
// uses, and otherwise in the order of the file.
std::vector<std::vector<Global*>> dependency_groups(Module& module);

}  // namespace warrant::lang::ail
