// Groups items into noun phrases and verb groups, deciding for each word which of the two it is in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "claims/reading/items.h"

namespace warrant::claims {

struct Chunk {
  // kSingle is one preposition, conjunction, relative word or mark.
  enum class Kind : std::uint8_t { kNouns, kVerbs, kSingle };

  Kind kind = Kind::kSingle;
  std::size_t begin = 0;
  std::size_t end = 0;
  bool participle = false;  // kVerbs: "built", with no auxiliary, which may not be the clause's own verb.
};

std::vector<Chunk> chunks_of(std::span<const Item> items);

}  // namespace warrant::claims
