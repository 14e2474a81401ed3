// The word classes and idioms of lib/english, read once on first use.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/text.h"
#include "claims/english/word.h"

namespace warrant::claims {

// A map from text that lies in the binary.
template <typename Value>
using ByWord = boost::unordered_flat_map<std::string_view, Value, StringHash>;

struct Idiom {
  std::vector<std::string_view> words;
  std::vector<std::string_view> replacement;
};

class Lexicon {
 public:
  Lexicon();

  // Fills in the role, the tags and the synonym sets.
  void classify(Word& word) const;
  [[nodiscard]] bool is_gradable(std::string_view adjective) const;

  // The longest idiom that starts here, where `key(n)` gives the word so many places ahead.
  [[nodiscard]] const Idiom* idiom_at(const auto& key) const {
    const auto found = idioms_.find(key(0));
    if (found == idioms_.end()) return nullptr;
    for (const Idiom& idiom : found->second) {
      std::size_t ahead = 0;
      if (std::ranges::all_of(idiom.words, [&](std::string_view word) { return word == key(ahead++); })) return &idiom;
    }
    return nullptr;
  }

 private:
  struct Classes {
    Role role = Role::kContent;
    Preposition preposition = Preposition::kNone;
    std::optional<Degree> degree;
    Tags tags;
    std::vector<int> synonym_sets;
  };

  void read_classes();
  void read_idioms();

  ByWord<Classes> words_;
  ByWord<std::vector<Idiom>> idioms_;
};

const Lexicon& lexicon();

// The word that a symbol is read as, "-" if it adds nothing, or empty.
std::string_view symbol_word(std::string_view symbol);
// 3 for "third" and "3rd", and 0 for a word that is no ordinal.
int ordinal_of(const Word& word);

// The lines of lib/english/NAME that are neither blank nor a comment.
std::vector<std::string_view> lexicon_lines(std::string_view name);
// What stands before and after the first `mark`, trimmed. Without the mark, all is before it.
std::pair<std::string_view, std::string_view> cut_at(std::string_view line, char mark);
// The trimmed items of "a, b, c".
std::vector<std::string_view> listed_items(std::string_view list, char separator = ',');

}  // namespace warrant::claims
