// Whether the words on a path state a relation, and in that direction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "claims/matching/paths.h"
#include "claims/matching/wording.h"

namespace warrant::claims {

// What the relation's value is, which decides how much grammar must agree.
enum class Target : std::uint8_t {
  kThing,
  kValue,  // A number or date, which cannot be the subject.
  kAlone,  // None is stated: "X is in stock".
};

// A word that is no part of the wording but describes one of the two ends: "dish" in "X is a dish from Y".
struct Epithet {
  const Slot* slot = nullptr;
  bool of_subject = false;
  bool needed = false;  // The path only makes sense if it holds: "city" in "born in the city of Y".
};

struct Fit {
  const Wording* wording = nullptr;
  double confidence = 0;
  int weight = 0;        // How much of the wording was said. The heavier of two fits is the closer.
  bool loose = false;    // The words could mean something else, so another value is no contradiction.
  bool opposed = false;  // "unpaid" for "paid"
  Few<const Slot*> slots;
  std::size_t terms = 0;  // So many of the slots are the wording's own words. The rest only go with it.
  Few<Epithet> epithets;
};

struct Sentence {
  const Tree& tree;
  std::span<const Item> items;
  const RelationSense* asked = nullptr;  // What the question before it asks for.
  std::span<const WordPtr> in_mind;      // The nouns of this sentence and the one before.
};

// The closest fit of a wording with the subject at the front of `path`. `back` is the path reversed, if it ends in a
// name.
std::optional<Fit> best_fit(const Sentence& sentence, const Path& path, const Path* back, const RelationSense& sense,
                            Target target);

// The closest fit to `slots` in any order, all of which it accounts for.
std::optional<Fit> fit_words(std::span<const Slot> slots, const RelationSense& sense);

bool is_among(const Word& word, std::span<const WordPtr> words);

}  // namespace warrant::claims
