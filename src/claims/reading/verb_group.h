// The node of one verb group: "was not made", "serves as".
#pragma once

#include <span>

#include "claims/reading/chunks.h"
#include "claims/reading/tree.h"

namespace warrant::claims {

Node verb_node(std::span<const Item> items, const Chunk& chunk);

}  // namespace warrant::claims
