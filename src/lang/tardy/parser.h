// Text to syntax tree. After a syntax error the parser resumes at the next statement, so one run
// reports all of them.
#pragma once

#include <vector>

#include "lang/tardy/report.h"
#include "lang/tardy/syntax.h"

namespace warrant::lang::tardy {

// Where a file's structure lies among its tokens, in text order: all that the formatter needs.
struct Outline {
  std::vector<const char*> statements;
  std::vector<const char*> body_braces;
};

// Fills `file.top` from `file.source`.
void parse(File& file, Report& report, Outline* outline = nullptr);

}  // namespace warrant::lang::tardy
