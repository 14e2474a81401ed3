// The ways in which English can state one column, from its own name, the lexicon and the operator's phrasings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "claims/catalog/catalog.h"
#include "claims/english/word.h"

namespace warrant::claims {

// One way to say that the row X has the value Y.
struct Wording {
  enum class Form : std::uint8_t {
    kBare,        // "X is Y", "X has Y", "X is in Y"
    kVerb,        // "X is made by Y"
    kNoun,        // "Y is the price of X"
    kComplement,  // "X is a member of Y"
  };
  // What it means if a sentence leaves the word out.
  enum class Need : std::uint8_t {
    kFree,      // Nothing: the "total" of "total price".
    kUnsaid,    // It is taken for granted if nothing fits better: the "monthly" of "monthly price".
    kTelling,   // The sentence may be about something else: the "shipping" of "shipping cost".
    kRequired,  // This is not the wording.
  };
  struct Term {
    WordPtr word;
    Need need = Need::kRequired;
    bool is_modifier = false;  // It comes from the rest of the header, and earlier text may have said it.
  };

  Form form = Form::kNoun;
  std::vector<Term> terms;
  std::size_t head = 0;            // The term that says which side is which.
  std::uint32_t prepositions = 0;  // Those that may lead to Y, one bit each. kNone is a direct object.
  std::vector<WordPtr> marked;     // The prepositions of its own that have a meaning: "above", "after".
  bool have = false;               // kBare
  bool inverse = false;            // X and Y change places.
  bool is_own = false;             // It is the column's name.
  bool is_taught = false;          // The operator gave it, so it goes before any other.
  bool is_headless = false;        // Only a value that shows its sort can stand for the missing "fee" or "date".
  int polarity = 0;                // 1 where it says yes, -1 where it says no, and 0 where it takes a value.
  double confidence = 0;

  [[nodiscard]] bool takes(Preposition sense) const { return (prepositions >> static_cast<unsigned>(sense) & 1U) != 0; }
};

struct ColumnWords {
  std::vector<Wording> wordings;
  std::vector<Wording::Term> modifiers;
  std::vector<WordPtr> companions;  // Words that add nothing beside one of its wordings.
  std::vector<WordPtr> row_nouns;   // What X may be called in passing.
  std::vector<WordPtr> value_nouns;
  std::vector<WordPtr> more;  // Adjectives for a higher value.
  std::vector<WordPtr> less;
  bool is_listed = false;  // The lexicon knows it.
};

ColumnWords words_of_column(const Column& column, const Phrasings& phrasings);

}  // namespace warrant::claims
