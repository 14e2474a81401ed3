// The files of lib/english, read once on first use.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "claims/english/word.h"

namespace warrant::claims {

struct Idiom {
  std::vector<std::string_view> words;
  std::vector<std::string_view> replacement;
};

// One entry of relations.txt.
struct RelationEntry {
  std::vector<std::string_view> names;
  std::vector<std::string_view> phrases;
  std::vector<std::string_view> subject_kinds;
  std::vector<std::string_view> object_kinds;
  std::vector<std::string_view> companions;
};

class Lexicon {
 public:
  Lexicon();

  // Fills in the role, the tags and the synonym sets.
  void classify(Word& word) const;
  [[nodiscard]] bool is_gradable(std::string_view adjective) const;
  // The longest first.
  [[nodiscard]] std::span<const Idiom> idioms_starting(std::string_view word) const;
  [[nodiscard]] const RelationEntry* relation_named(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> relation_words() const;
  // Empty when the word measures nothing.
  [[nodiscard]] std::string_view dimension_of(std::string_view word) const;

 private:
  struct Classes {
    Role role = Role::kContent;
    Preposition preposition = Preposition::kNone;
    std::uint32_t tags = 0;
    std::vector<int> synonym_sets;
    std::string_view dimension;
  };

  void read_classes();
  void read_idioms();
  void read_relations();

  std::unordered_map<std::string_view, Classes> words_;
  std::unordered_map<std::string_view, std::vector<Idiom>> idioms_;
  std::vector<RelationEntry> relations_;
  std::unordered_map<std::string_view, std::size_t> relation_names_;
};

const Lexicon& lexicon();

// The lines of lib/english/NAME that are neither blank nor a comment.
std::vector<std::string_view> lexicon_lines(std::string_view name);

}  // namespace warrant::claims
