#include "claims/reading/spelling.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "base/text.h"
#include "claims/english/lexicon.h"

namespace warrant::claims {

WordPtr respelled(const Word& word, const Vocabulary& vocabulary) {
  // Short words are too near one another, and a first letter can turn one round: "typical", "atypical".
  constexpr std::size_t kShortest = 7;
  const std::string& key = word.key;
  if (word.is_english() || vocabulary.has(word) || key.size() < kShortest || !std::ranges::all_of(key, is_alpha))
    return nullptr;
  static const std::vector<std::string> kListed = lexicon().relation_words();
  std::vector<WordPtr> near;
  const auto offer = [&](const std::string& other) {
    const bool may_be_near =
        other.starts_with(key.front()) && other.size() + 1 >= key.size() && other.size() <= key.size() + 1;
    if (may_be_near && edit_distance(key, other) == 1) near.push_back(word_for(other));
  };
  std::ranges::for_each(vocabulary.words, offer);
  std::ranges::for_each(kListed, offer);
  const auto differs = [&](const WordPtr& other) { return other->key != near.front()->key; };
  return near.empty() || std::ranges::any_of(near, differs) ? nullptr : near.front();
}

}  // namespace warrant::claims
