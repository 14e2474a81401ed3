// The links of a sentence, and the words left over, as parts of a verdict.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "claims/linking/cover.h"

namespace warrant::claims {

// `text` is what the items' spans refer to.
Judged part_for(const Domain& domain, std::string_view text, const Sentence& sentence, const Link& link);

// One part for each run of unread items.
std::vector<Judged> unread_parts(const Domain& domain, std::string_view text, const Sentence& sentence,
                                 std::span<const Path> paths, const Cover& cover);

// The text that the items came from, in whatever order they now stand.
TextSpan extent(std::span<const Item> items);

Judged failed_part(std::string_view text, TextSpan span, PartStatus status, std::string detail);

}  // namespace warrant::claims
