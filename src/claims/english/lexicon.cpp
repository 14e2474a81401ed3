#include "claims/english/lexicon.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "base/embedded.h"
#include "base/result.h"
#include "base/text.h"

namespace warrant::claims {
namespace {

// In the order of the enumerations.
constexpr auto kRoleNames = std::to_array<std::string_view>(
    {"",           "definite", "indefinite", "every", "both",  "none",        "only", "pronoun", "plural-pronoun",
     "possessive", "speaker",  "speakers",   "there", "be",    "have",        "do",   "not",     "and",
     "or",         "joiner",   "relative",   "whose", "where", "respectively"});
constexpr auto kPrepositionNames = std::to_array<std::string_view>(
    {"", "in", "among", "of", "to", "from", "for", "with", "by", "as", "than", "marked"});
constexpr auto kTagNames = std::to_array<std::string_view>(
    {"filler",   "opener",      "hedge",      "condition", "question",  "naming",       "becoming",
     "acting",   "transparent", "place-noun", "light",     "droppable", "generic",      "distinctive",
     "title",    "more",        "less",       "vague",     "anything",  "periodic",     "ability",
     "sequence", "final",       "several",    "event",     "position",  "intransitive", "about-it"});

std::optional<unsigned> position_in(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<unsigned>(found - names.begin());
}

std::pair<std::string_view, std::string_view> cut_at(std::string_view line, char mark) {
  const std::size_t at = line.find(mark);
  WARRANT_CHECK(at != std::string_view::npos);
  return {trim(line.substr(0, at)), trim(line.substr(at + 1))};
}

void append_listed(std::vector<std::string_view>& list, std::string_view items) {
  for (const std::string_view item : split(items, ',')) {
    if (!trim(item).empty()) list.push_back(trim(item));
  }
}

}  // namespace

std::vector<std::string_view> lexicon_lines(std::string_view name) {
  std::vector<std::string_view> lines = split_lines(embedded("lib/english/" + std::string(name)));
  std::erase_if(lines, [](std::string_view line) { return line.empty() || line.front() == '#'; });
  return lines;
}

Lexicon::Lexicon() {
  read_classes();
  read_idioms();
  read_relations();
}

void Lexicon::read_classes() {
  for (const std::string_view line : lexicon_lines("words.txt")) {
    const auto [name, members] = cut_at(line, ':');
    const auto role = position_in(kRoleNames, name);
    const auto preposition = position_in(kPrepositionNames, name);
    const auto tag = position_in(kTagNames, name);
    WARRANT_CHECK(role || preposition || tag);
    for (const std::string_view member : split_words(members)) {
      Classes& classes = words_[member];
      if (role) classes.role = static_cast<Role>(*role);
      if (tag) classes.tags |= 1U << *tag;
      if (preposition) {
        classes.role = Role::kPreposition;
        classes.preposition = static_cast<Preposition>(*preposition);
      }
    }
  }
  int set = 0;
  for (const std::string_view line : lexicon_lines("synonyms.txt")) {
    for (const std::string_view member : split_words(line)) words_[member].synonym_sets.push_back(set);
    ++set;
  }
  for (const std::string_view line : lexicon_lines("measures.txt")) {
    const auto [dimension, members] = cut_at(line, ':');
    for (const std::string_view member : split_words(members)) words_[member].dimension = dimension;
  }
}

void Lexicon::read_idioms() {
  for (const std::string_view line : lexicon_lines("idioms.txt")) {
    const auto [words, replacement] = cut_at(line, '=');
    Idiom idiom{split_words(words), split_words(replacement)};
    std::vector<Idiom>& alike = idioms_[idiom.words.front()];
    const auto shorter =
        std::ranges::find_if(alike, [&](const Idiom& other) { return other.words.size() < idiom.words.size(); });
    alike.insert(shorter, std::move(idiom));
  }
}

void Lexicon::read_relations() {
  for (const std::string_view line : lexicon_lines("relations.txt")) {
    if (!line.starts_with(' ')) {
      append_listed(relations_.emplace_back().names, cut_at(line, '=').first);
      for (const std::string_view name : relations_.back().names) relation_names_.emplace(name, relations_.size() - 1);
    }
    RelationEntry& entry = relations_.back();
    if (contains(line, "=")) {
      append_listed(entry.phrases, cut_at(line, '=').second);
      continue;
    }
    const auto [field, words] = cut_at(line, ':');
    (field == "X" ? entry.subject_kinds : field == "Y" ? entry.object_kinds : entry.companions) = split_words(words);
  }
}

void Lexicon::classify(Word& word) const {
  if (const auto own = words_.find(word.key); own != words_.end()) {
    word.role = own->second.role;
    word.preposition = own->second.preposition;
    word.tags = own->second.tags;
    word.synonym_sets = own->second.synonym_sets;
  }
  for (const std::string& lemma : word.lemmas) {
    const auto base = words_.find(lemma);
    if (lemma == word.key || base == words_.end()) continue;
    const auto of_the_form_alone = [](Tag tag) { return 1U << static_cast<unsigned>(tag); };
    word.tags |= base->second.tags & ~(of_the_form_alone(Tag::kFiller) | of_the_form_alone(Tag::kOpener));
    word.synonym_sets.insert(word.synonym_sets.end(), base->second.synonym_sets.begin(),
                             base->second.synonym_sets.end());
  }
}

bool Lexicon::is_gradable(std::string_view adjective) const {
  const auto found = words_.find(adjective);
  if (found == words_.end()) return false;
  const Word tagged{.tags = found->second.tags};
  return tagged.has(Tag::kMore) || tagged.has(Tag::kLess);
}

std::span<const Idiom> Lexicon::idioms_starting(std::string_view word) const {
  const auto found = idioms_.find(word);
  return found == idioms_.end() ? std::span<const Idiom>() : found->second;
}

std::vector<std::string> Lexicon::relation_words() const {
  std::vector<std::string> words;
  for (const RelationEntry& entry : relations_) {
    for (const auto* list : {&entry.names, &entry.phrases, &entry.subject_kinds}) {
      for (const std::string_view phrase : *list) {
        for (const std::string_view word : split_words(phrase.substr(phrase.starts_with('<') ? 1 : 0)))
          words.emplace_back(word);
      }
    }
  }
  return words;
}

const RelationEntry* Lexicon::relation_named(std::string_view name) const {
  const auto found = relation_names_.find(name);
  return found == relation_names_.end() ? nullptr : &relations_[found->second];
}

std::string_view Lexicon::dimension_of(std::string_view word) const {
  const auto found = words_.find(word);
  return found == words_.end() ? std::string_view() : found->second.dimension;
}

const Lexicon& lexicon() {
  static const Lexicon kLexicon;
  return kLexicon;
}

}  // namespace warrant::claims
