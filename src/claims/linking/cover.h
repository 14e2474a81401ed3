// Chooses the links that together account for a sentence: one attachment for each phrase, one meaning for each name.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "claims/linking/links.h"

namespace warrant::claims {

struct Cover {
  std::vector<Link> links;          // They point into the paths.
  std::vector<std::size_t> unread;  // The items that none of them accounts for, in order.
  std::vector<TermId> meanings;     // For each node, or kAny.
};

// With kWide, what is left over is also tried as a relation that its subject lacks, to say what is wrong.
Cover cover_of(const Domain& domain, const Sentence& sentence, std::span<const Path> paths,
               Search search = Search::kWide);

}  // namespace warrant::claims
