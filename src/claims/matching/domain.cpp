#include "claims/matching/domain.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "claims/english/tokens.h"

namespace warrant::claims {

Domain::Domain(knowledge::KnowledgePtr knowledge, Phrasings phrasings)
    : knowledge_(std::move(knowledge)), phrasings_(std::move(phrasings)), senses_(knowledge_->relations().size()) {}

const Vocabulary& Domain::vocabulary() const {
  std::call_once(vocabulary_once_, [this] { read_vocabulary(); });
  return vocabulary_;
}

void Domain::read_vocabulary() const {
  const auto add = [&](std::string_view name) {
    const Word* previous = nullptr;
    for (const WordPtr& word : words_of(name)) {
      vocabulary_.words.insert({word->base, word->key});
      if (previous != nullptr) vocabulary_.pairs.insert(previous->base + " " + word->base);
      previous = word.get();
    }
  };
  for (const knowledge::Relation& relation : knowledge_->relations()) {
    if (!relation.vocabulary) std::ranges::for_each(relation.labels, add);
  }
  for (const knowledge::Table& table : knowledge_->tables()) std::ranges::for_each(table.nouns, add);
  for (const Phrasings::Wording& wording : phrasings_.wordings) add(wording.phrase);
  const std::string& speaker = phrasings_.speaker;
  if (!speaker.empty())
    vocabulary_.speaker = read_mention(tokenise(speaker, {0, speaker.size()}, speaker.size()), *knowledge_);
}

const RelationSense& Domain::sense(const knowledge::Relation& relation) const {
  LazySense& lazy = senses_[static_cast<std::size_t>(&relation - knowledge_->relations().data())];
  std::call_once(lazy.once, [&] { lazy.sense = sense_of(relation, phrasings_); });
  return lazy.sense;
}

std::vector<const RelationSense*> Domain::senses_of(const std::vector<TermId>& relations) const {
  std::vector<const RelationSense*> senses;
  senses.reserve(relations.size());
  for (const TermId id : relations) {
    const knowledge::Relation* relation = knowledge_->relation(id);
    if (relation != nullptr && !relation->vocabulary) senses.push_back(&sense(*relation));
  }
  // By name, so that the order of the facts cannot decide between two readings.
  std::ranges::sort(senses, {},
                    [](const RelationSense* each) { return std::tie(each->relation->name, each->relation->unit); });
  return senses;
}

std::vector<const RelationSense*> Domain::senses_from(TermId subject) const {
  if (subject == kAny) return {};
  std::vector<TermId> relations = knowledge_->relations_from(subject);
  for (const knowledge::Table* table : knowledge_->tables_of(subject)) {
    for (const knowledge::Column& column : table->columns) {
      const knowledge::Relation* relation = knowledge_->relation(column.relation);
      if (relation != nullptr && !relation->identifies && std::ranges::count(relations, column.relation) == 0)
        relations.push_back(column.relation);
    }
  }
  return senses_of(relations);
}

std::vector<const RelationSense*> Domain::senses_to(TermId object) const {
  return senses_of(knowledge_->relations_to(object));
}

std::vector<const RelationSense*> Domain::all_senses() const {
  std::vector<TermId> relations;
  for (const knowledge::Relation& relation : knowledge_->relations()) relations.push_back(relation.id);
  return senses_of(relations);
}

std::vector<const RelationSense*> Domain::senses_headed_by(std::span<const Word* const> words) const {
  constexpr std::size_t kRememberedWords = 20'000;
  std::vector<TermId> relations;
  const std::scoped_lock lock(headed_mutex_);
  if (headed_by_.size() >= kRememberedWords) headed_by_.clear();
  for (const Word* word : words) {
    const auto is_headed = [&](const Wording& wording) {
      if (wording.form == Wording::Form::kBare) return false;
      const Word& head = *wording.terms[wording.head].word;
      return likeness(*word, head, word->is_participle() || head.is_participle()) != Likeness::kNone;
    };
    const auto [entry, is_new] = headed_by_.try_emplace(word->key);
    for (const RelationSense* each : is_new ? all_senses() : std::vector<const RelationSense*>()) {
      if (std::ranges::any_of(each->wordings, is_headed)) entry->second.push_back(each->relation->id);
    }
    relations.insert(relations.end(), entry->second.begin(), entry->second.end());
  }
  std::ranges::sort(relations);
  relations.erase(std::unique(relations.begin(), relations.end()), relations.end());
  return senses_of(relations);
}

}  // namespace warrant::claims
