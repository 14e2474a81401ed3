// What a column means, from its header, the lexicon and the operator's dictionary.
#pragma once

#include <string_view>

#include "claims/catalog/catalog.h"

namespace warrant::claims {

// Fills in the senses, the traits, the role and the unit.
void interpret(Column& column, const Catalog& catalog);

// Whether a word of a header only repeats what its table is: the "order" of "order_total".
bool repeats_the_table(std::string_view word, const Table* table);

// Whether the word opens this header and others, as the name of a nested object of JSON does: "billing_balance".
bool is_a_container(std::string_view word, const Column& column);

}  // namespace warrant::claims
