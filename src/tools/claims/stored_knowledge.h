// Between the knowledge, which knows its formats, and the record, which knows none.
#pragma once

#include <set>
#include <string>

#include "base/result.h"
#include "knowledge/knowledge.h"
#include "knowledge/load.h"
#include "ledger/erase.h"
#include "ledger/ledger.h"

namespace warrant::tools {

// To be attached to an entry.
Result<ledger::Object> knowledge_object(const knowledge::Knowledge& known);

struct RestoredKnowledge {
  knowledge::KnowledgePtr knowledge;
  bool redacted = false;  // An erasure has taken something out of it since.
};
Result<RestoredKnowledge> restore_knowledge(const ledger::Ledger& ledger, const ledger::Object& object,
                                            const knowledge::LoadOptions& options);

struct ErasedEverywhere {
  ledger::Erased erased;
  std::set<std::string> sources;  // The knowledge files whose stored copies held the text.
};
// Erases a text also inside stored knowledge and packed files, and from the cached indexes and the REPL's history.
Result<ErasedEverywhere> erase_everywhere(ledger::Ledger& ledger, ledger::EraseRequest request);

}  // namespace warrant::tools
