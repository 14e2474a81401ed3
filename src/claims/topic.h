// Whether a claim answers the question that it was asked.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "claims/catalog/vocabulary.h"
#include "claims/layers.h"

namespace warrant::claims {

// Why the parts do not answer `prompt`. Empty when they do, or when it names no known thing or relation.
std::string off_topic(const Vocabulary& vocabulary, std::string_view prompt, std::span<const Judged> parts);

}  // namespace warrant::claims
