// An episode's recorded tree with the stamps of its files, kept beside the store so that a snapshot reads only what
// changed. It is a cache: whenever it is missing, damaged or out of step with the log, the record takes its place.
#pragma once

#include <optional>
#include <string>

#include "ledger/ledger.h"
#include "tools/checkout/manifest.h"

namespace warrant::tools {

std::optional<RecordedTree> load_cached_tree(const ledger::Ledger& ledger, const std::string& episode);
void cache_tree(const ledger::Ledger& ledger, const std::string& episode, const RecordedTree& tree);
void forget_cached_tree(const ledger::Ledger& ledger, const std::string& episode);

}  // namespace warrant::tools
