// `deriving (Json)`.
#pragma once

#include "lang/ail/syntax/ast.h"
#include "lang/ail/syntax/problem.h"

namespace warrant::lang::ail {

// Adds encodeT and decodeT for each type T that derives Json. They are written as source and checked like any other.
void derive_json(SyntaxTree& tree, Problems& problems);

}  // namespace warrant::lang::ail
