// "A and B are gas giants" is read once for each of them.
#pragma once

#include <vector>

#include "claims/linking/referents.h"

namespace warrant::claims {

std::vector<Tree> distribute(Tree tree, const Discourse& discourse);

}  // namespace warrant::claims
