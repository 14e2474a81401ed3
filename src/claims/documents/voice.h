// Who speaks on a page, to whom, and of what.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "knowledge/knowledge.h"

namespace warrant::claims::prose {

struct Voice {
  std::vector<std::string> readers;        // The nouns that mean "you".
  std::vector<std::string> names;          // Words of the title that can only be the name of the business.
  std::vector<std::string> title;          // Its first words, which are that name where they are written with capitals.
  std::unordered_set<std::string> themes;  // Words of its title, and nouns that run through it.
  std::string subject;                     // The one thing that it names in more sections than any other, if in many.
  std::unordered_set<std::string> words;   // All that it uses, as lemmas.
};

// `title` is the heading that stands over the whole page, if one does.
Voice voice_of(std::span<const knowledge::Sentence> page, std::string_view title);

}  // namespace warrant::claims::prose
