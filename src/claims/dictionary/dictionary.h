// Holds the operator's dictionary against the knowledge that it describes.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "claims/phrasings.h"
#include "knowledge/load.h"

namespace warrant::claims {

// `options` with the private columns and the joins. With no sources, all tables are taken to come with the calls.
knowledge::LoadOptions with_dictionary(knowledge::LoadOptions options, const Phrasings& phrasings, bool has_sources);

// Fails, naming each line, where the dictionary speaks of what the knowledge lacks.
Result<void> check_dictionary(const knowledge::KnowledgePtr& known, const Phrasings& phrasings);

// Loads with the first, and checks with the second.
Result<knowledge::KnowledgePtr> load_described(const std::vector<std::string>& specs, const Phrasings& phrasings,
                                               knowledge::LoadOptions options = {});

// The text of a dictionary for this knowledge: what `phrasings` says already, then guesses and open questions as
// comments.
std::string draft_dictionary(const knowledge::KnowledgePtr& known, const Phrasings& phrasings);

}  // namespace warrant::claims
