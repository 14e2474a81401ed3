// A formula in controlled English, and back. The templates are in lib/english/formulas.txt.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "claims/catalog/catalog.h"
#include "claims/formula/formula.h"
#include "claims/formula/scope.h"

namespace warrant::claims {

// "the number of orders where the status is open". `scope` is that of the current member, if there is one.
std::string plain_words(const Catalog& catalog, const Formula& formula, const MemberScope& scope = {});

// The same for a claim, with a capital and a full stop. It holds nothing at which a text is cut into sentences.
std::string plain_sentence(const Catalog& catalog, const Formula& claim);

// The claim for which plain_sentence() gives this, and nothing for any other sentence. Its literals have no spans.
std::optional<Formula> read_plain_words(const Catalog& catalog, std::string_view sentence);

}  // namespace warrant::claims
