// All that is made once for one version of the knowledge and its phrasings.
#pragma once

#include <memory>
#include <utility>

#include "claims/catalog/vocabulary.h"
#include "claims/documents/passages.h"
#include "claims/evaluation/judge.h"

namespace warrant::claims {

struct Domain {
  Domain(const knowledge::KnowledgePtr& knowledge, Phrasings phrasings)
      : catalog(std::make_shared<const Catalog>(knowledge, std::move(phrasings))),
        vocabulary(catalog),
        evaluator(catalog),
        passages(knowledge) {}

  std::shared_ptr<const Catalog> catalog;
  Vocabulary vocabulary;
  Evaluator evaluator;
  Passages passages;
};

}  // namespace warrant::claims
