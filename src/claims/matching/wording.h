// The ways in which English can state one relation, from its own name, the lexicon and the operator's phrasings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "claims/english/word.h"
#include "claims/phrasings.h"
#include "knowledge/knowledge.h"

namespace warrant::claims {

// One way to say that X has the value Y.
struct Wording {
  enum class Form : std::uint8_t {
    kBare,        // "X is Y", "X has Y", "X is in Y"
    kVerb,        // "X is made by Y"
    kNoun,        // "Y is the price of X"
    kComplement,  // "X is a member of Y"
  };
  struct Term {
    WordPtr word;
    bool optional = false;
  };

  Form form = Form::kNoun;
  std::vector<Term> terms;
  std::size_t head = 0;            // The term that says which side is which.
  std::uint32_t prepositions = 0;  // Those that may lead to Y, one bit each. kNone is a direct object.
  std::vector<WordPtr> marked;     // The prepositions of its own that have a meaning: "above", "after".
  bool have = false;               // kBare
  bool inverse = false;            // X and Y change places.
  bool only_as_noun = false;       // Its verb would say something else: a buyer does not buy the seller.
  bool guessed = false;            // Any column may be read so, when nothing else fits.
  double confidence = 0;

  [[nodiscard]] bool takes(Preposition sense) const { return (prepositions >> static_cast<unsigned>(sense) & 1U) != 0; }
};

struct RelationSense {
  const knowledge::Relation* relation = nullptr;
  std::vector<Wording> wordings;       // Those from its own name come first.
  std::vector<WordPtr> subject_kinds;  // What X may be called in passing.
  std::vector<WordPtr> object_kinds;
  std::vector<WordPtr> companions;  // Words that add nothing beside one of its wordings.
  std::string unit;                 // From the header, or from a name such as "length in feet".
  std::string period;          // The "/month" of "USD/month", which a claim says in a word of its own or leaves out.
  std::string_view dimension;  // What it measures, where its name says so.
};

RelationSense sense_of(const knowledge::Relation& relation, const Phrasings& phrasings);

// The words of a label or phrase, with idioms read as they are in a claim.
std::vector<WordPtr> phrase_words(std::string_view phrase);

}  // namespace warrant::claims
