// Remote sources, asked about one text at a time. What they answer becomes a small Knowledge of its
// own, so that a claim is read and judged exactly as it would be against a file.
#pragma once

#include <string>
#include <vector>

#include "knowledge/knowledge.h"
#include "knowledge/remote/fetch.h"
#include "knowledge/remote/transcript.h"

namespace warrant::knowledge {

struct Consultation {
  // What the sources answered, joined with the local files unless those are large. It has no remote
  // sources itself. Null when they gave no fact.
  KnowledgePtr knowledge;
  std::vector<std::string> failures;  // A sentence for each source that could not be heard.
  std::vector<std::string> remarks;   // And for what a source said that is no evidence.
};

Consultation consult(const Knowledge& local, const Question& question, Transcript& transcript);

}  // namespace warrant::knowledge
