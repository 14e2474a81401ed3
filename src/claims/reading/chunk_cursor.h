// A position among the chunks of a sentence, and what can be seen ahead of it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "claims/reading/chunks.h"

namespace warrant::claims {

// How far to look, which keeps the time for a sentence linear in its length.
inline constexpr std::size_t kChunkHorizon = 14;

class ChunkCursor {
 protected:
  explicit ChunkCursor(std::span<const Item> items) : items_(items), chunks_(chunks_of(items)) {}

  [[nodiscard]] bool is(std::size_t at, Chunk::Kind kind) const;
  [[nodiscard]] bool is(std::size_t at, Role role) const;
  [[nodiscard]] bool is(std::size_t at, char mark) const;
  [[nodiscard]] bool is_conjunction(std::size_t at) const;
  // Whether the noun phrase at `at`, with what describes it, is followed by a verb of its own.
  [[nodiscard]] bool is_subject(std::size_t at) const;
  [[nodiscard]] bool is_plural_verb(const Chunk& chunk) const;
  [[nodiscard]] bool takes_direct_object(std::size_t verb) const;
  // "..., who was born in Lyon, is"
  [[nodiscard]] bool aside_then_verb(std::size_t comma) const;
  [[nodiscard]] bool finite_verb_follows(std::size_t at) const;
  // Whether a verb that cannot be a participle comes after a later comma of this sentence.
  [[nodiscard]] bool main_verb_comes_later() const;
  // "A, B and C" rather than "Lyon, France".
  [[nodiscard]] bool list_goes_on() const;
  // "..., graduated from A and served in B"
  [[nodiscard]] bool list_of_verbs() const;

  std::span<const Item> items_;
  std::vector<Chunk> chunks_;
  std::size_t at_ = 0;
};

}  // namespace warrant::claims
