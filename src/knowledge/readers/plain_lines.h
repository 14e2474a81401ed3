// A short cut for N-Triples and N-Quads. Nearly every line of a large dump has no escape and no
// oddity, and is read here several times faster than by a parser that takes a byte at a time.
#pragma once

#include <optional>
#include <string_view>

#include "knowledge/fact.h"
#include "knowledge/readers/rdf_terms.h"

namespace warrant::knowledge {

// Nothing for any other line, right or wrong, which is then the full parser's to judge.
std::optional<Triple> read_plain_line(std::string_view line, bool may_name_graph, RdfTerms& terms);

}  // namespace warrant::knowledge
