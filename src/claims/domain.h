// All that is made once for one version of the knowledge and its phrasings.
#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "claims/catalog/vocabulary.h"
#include "claims/documents/passages.h"
#include "claims/evaluation/judge.h"

namespace warrant::claims {

// A sentence of a document, for telling whether a text speaks of the same.
struct SourceWords {
  std::vector<WordPtr> words;  // With those of its headings.
  std::vector<StatedValue> values;
};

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

  // Worked out on first use.
  [[nodiscard]] const std::vector<SourceWords>& source_words() const;

 private:
  mutable std::once_flag source_words_once_;
  mutable std::vector<SourceWords> source_words_;
};

}  // namespace warrant::claims
