// What an earlier text, such as a customer's question, leaves "it" to mean. Nothing in it is judged.
#pragma once

#include <string_view>

#include "claims/linking/referents.h"

namespace warrant::claims {

void read_context(const Domain& domain, std::string_view context, Discourse& discourse);

}  // namespace warrant::claims
