// What an import brings into scope.
#pragma once

#include "lang/ail/syntax/problem.h"
#include "lang/ail/types/module.h"

namespace warrant::lang::ail {

// The names that `import` lists go into the module's scope. What comes along with them, such as the constructors of a
// type, goes into `implicit`, where a definition may hide it.
void import_names(Module& module, const Import& import, const Module& other, Scope& implicit, Problems& problems);

// Adds the types and constructors that `other` exports, except where the name is taken.
void add_types(Scope& scope, const Module& other);

}  // namespace warrant::lang::ail
