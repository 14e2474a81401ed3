// A sentence as names, values, words and marks: what the grammar works on.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/text.h"
#include "claims/english/tokens.h"
#include "claims/spans/name_finder.h"
#include "claims/spans/value_reader.h"

namespace warrant::claims {

// Words that stand for a thing or a value. "2014" can be both, and an unknown name is neither.
struct Mention {
  std::string text;
  std::vector<Candidate> candidates;
  std::optional<StatedValue> value;

  [[nodiscard]] bool is_value() const { return value && candidates.empty(); }
};
using MentionPtr = std::shared_ptr<Mention>;

struct Item {
  TextSpan span;
  WordPtr word;
  MentionPtr mention;
  char mark = 0;          // One of , ; : . ( ) - and ' for a possessive.
  bool compound = false;  // It follows the word before it in the name of a relation too: "area codes".

  [[nodiscard]] Role role() const { return word ? word->role : Role::kContent; }
  [[nodiscard]] bool is_content_word() const { return word && word->is_content(); }
};

// Whether the sentence asserts what its clauses say.
enum class Mood : std::uint8_t { kAsserted, kDenied, kHedged, kConditional, kQuestion };

struct Clauses {
  std::vector<Item> items;
  Mood mood = Mood::kAsserted;
  TextSpan mood_word;
  std::vector<TextSpan> unread;        // Symbols that mean nothing to us.
  std::vector<TextSpan> unsure_names;  // Those that could be ordinary words, or could end sooner.
  std::vector<Item> respelled;
};

// The words of the knowledge's relations and tables, in their base forms.
struct Vocabulary {
  std::unordered_set<std::string, StringHash, std::equal_to<>> words;
  std::unordered_set<std::string, StringHash, std::equal_to<>> pairs;  // Of neighbours, with a space between.
  MentionPtr speaker;

  [[nodiscard]] bool has(const Word& word) const { return words.contains(word.base) || words.contains(word.key); }
};

// What a reading may allow for.
struct Liberties {
  bool slips = false;        // A word misspelled, doubled or left out.
  bool participles = false;  // "Acme made lamps" as the lamps that Acme made.
  bool commas = false;       // One left out between two names.
};

// A less likely way to read a sentence, for when the likeliest makes no sense.
struct Variation {
  std::vector<std::size_t> recut;  // Where the unsure names begin that are taken the other way, in bytes.
  Liberties liberties;
};

Clauses read_items(std::span<const Token> tokens, const knowledge::Knowledge& knowledge, const Vocabulary& vocabulary,
                   const Variation& variation = {});

// The one thing or value that all of `tokens` stand for. An unknown name when they stand for none.
MentionPtr read_mention(std::span<const Token> tokens, const knowledge::Knowledge& knowledge);

}  // namespace warrant::claims
