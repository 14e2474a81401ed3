// One version of the knowledge together with the English for it. Safe to share among threads.
#pragma once

#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "claims/matching/wording.h"
#include "claims/phrasings.h"
#include "claims/reading/items.h"
#include "knowledge/knowledge.h"

namespace warrant::claims {

using knowledge::kAny;
using knowledge::TermId;

class Domain {
 public:
  Domain(knowledge::KnowledgePtr knowledge, Phrasings phrasings);

  [[nodiscard]] const knowledge::Knowledge& knowledge() const { return *knowledge_; }
  [[nodiscard]] const knowledge::KnowledgePtr& shared_knowledge() const { return knowledge_; }
  [[nodiscard]] const Phrasings& phrasings() const { return phrasings_; }
  [[nodiscard]] const Vocabulary& vocabulary() const;

  // Worked out on first use. `relation` is one of the knowledge's own.
  [[nodiscard]] const RelationSense& sense(const knowledge::Relation& relation) const;
  // The relations that `subject` has, and for a row also those of its empty cells.
  [[nodiscard]] std::vector<const RelationSense*> senses_from(TermId subject) const;
  [[nodiscard]] std::vector<const RelationSense*> senses_to(TermId object) const;
  [[nodiscard]] std::vector<const RelationSense*> all_senses() const;
  // Those of all relations that have a wording whose head is like one of the words.
  [[nodiscard]] std::vector<const RelationSense*> senses_headed_by(std::span<const Word* const> words) const;

 private:
  struct LazySense {
    std::once_flag once;
    RelationSense sense;
  };

  [[nodiscard]] std::vector<const RelationSense*> senses_of(const std::vector<TermId>& relations) const;
  void read_vocabulary() const;

  knowledge::KnowledgePtr knowledge_;
  Phrasings phrasings_;
  mutable std::vector<LazySense> senses_;
  mutable std::once_flag vocabulary_once_;
  mutable Vocabulary vocabulary_;
  mutable std::mutex headed_mutex_;
  mutable std::unordered_map<std::string, std::vector<TermId>> headed_by_;  // By the key of a word.
};

}  // namespace warrant::claims
