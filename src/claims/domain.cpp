#include "claims/domain.h"

#include <string>

#include "claims/decision/figures.h"

namespace warrant::claims {

const std::vector<SourceWords>& Domain::source_words() const {
  std::call_once(source_words_once_, [&] {
    for (const knowledge::Sentence& sentence : catalog->knowledge().sentences()) {
      SourceWords source{words_of(std::string(sentence.headings) + " " + std::string(sentence.text)),
                         values_in(sentence.text)};
      std::erase_if(source.words, [](const WordPtr& word) { return !word->is_content(); });
      source_words_.push_back(std::move(source));
    }
  });
  return source_words_;
}

}  // namespace warrant::claims
