// A reason that a sentence gives, which holds only if a note on the row gives it too.
#pragma once

#include <vector>

#include "claims/spans/items.h"

namespace warrant::claims {

// Makes one item of "because of a gale warning", where some cell of text has all its words.
void join_reasons(const Vocabulary& vocabulary, std::string_view text, std::vector<Item>& items);

}  // namespace warrant::claims
