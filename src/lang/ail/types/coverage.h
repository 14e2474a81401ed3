// Which values no arm of a match takes, and which arms no value reaches.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "lang/ail/syntax/ast.h"
#include "lang/ail/syntax/problem.h"

namespace warrant::lang::ail {

struct Coverage {
  std::vector<std::string> missing;  // The first few, spelled as patterns.
  std::vector<std::size_t> unreachable;
};

// The patterns must have passed the type checker. Abandons the module, naming `where`, if the match is too intricate.
Coverage find_coverage(std::span<const Arm> arms, Problems& problems, Span where);

}  // namespace warrant::lang::ail
