// The standard layout of a program: one statement a line, four spaces a level, and even spacing.
// Comments, single blank lines and the author's line breaks inside a statement stay.
#pragma once

#include <string>

#include "lang/tardy/parser.h"

namespace warrant::lang::tardy {

// `outline` comes from parsing `file` without a syntax error.
std::string format(const File& file, const Outline& outline);

}  // namespace warrant::lang::tardy
