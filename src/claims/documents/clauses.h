// Cuts a sentence into clauses, each with a copy of what it shares with the others.
#pragma once

#include <vector>

#include "claims/documents/term.h"

namespace warrant::claims::prose {

struct Clause {
  Terms main;
  std::vector<Terms> attached;  // Conditions and labels that stand before it, or after several clauses.
  TextSpan span;                // Of its own words.
  bool contrasts = false;       // It follows "but".
};

std::vector<Clause> clauses_of(TermSpan sentence);

// Without the marks and connectives at its edges.
TermSpan trimmed(TermSpan terms);

}  // namespace warrant::claims::prose
