// What a literal term means: its value, and whether its datatype allows it.
#pragma once

#include "knowledge/fact.h"
#include "knowledge/graph/terms.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {

// A string that spells a number, a measure or an unambiguous date is read as one.
Value value_of(const Terms& terms, TermId term);

// "ten"^^xsd:integer.
bool is_ill_typed(const Terms& terms, TermId term);

// Whether `term` is a literal that `datatype` cannot hold. Datatypes are compared by family, so an
// integer is a fine xsd:double, while a string is no number.
bool is_outside_datatype(const Terms& terms, TermId term, TermId datatype);

}  // namespace warrant::knowledge
