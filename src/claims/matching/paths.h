// The ways through a sentence's tree from one name to another. Each is a candidate for one fact.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "claims/reading/tree.h"

namespace warrant::claims {

template <typename T>
using Few = boost::container::small_vector<T, 6>;

// A node hangs by this one of its attachments.
struct Use {
  NodeId node = kNothing;
  std::size_t choice = 0;
};

// From one name or noun to the next.
struct Hop {
  enum class Kind : std::uint8_t { kSame, kHas, kOwner, kPreposition, kModifier, kBeside, kImplied, kVerb };

  Kind kind = Kind::kSame;
  bool forward = true;  // The nearer stop is the verb's subject, or what the other hangs from.
  NodeId verb = kNothing;
  const Word* preposition = nullptr;
  bool from_object = false;  // It joins a verb's object to a later phrase: "discovered X in 1781".

  [[nodiscard]] Preposition sense() const {
    return preposition == nullptr ? Preposition::kNone : preposition->preposition;
  }
};

// A word that a wording may account for.
struct Slot {
  std::size_t item = 0;
  const Word* word = nullptr;
  NodeId node = kNothing;
  std::optional<Use> aside;  // Its phrase only hangs from the path: "above sea level".
};

struct Path {
  Few<NodeId> stops;  // The first is a name. So is the last, unless the path says something of the first alone.
  Few<Hop> hops;
  Few<Use> uses;
  Few<Slot> slots;
  int negations = 0;

  [[nodiscard]] Path reversed() const;
};

// Nothing when the sentence has too many to try.
std::optional<std::vector<Path>> paths_of(const Tree& tree, std::span<const Item> items);

}  // namespace warrant::claims
