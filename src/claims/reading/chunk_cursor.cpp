#include "claims/reading/chunk_cursor.h"

#include <algorithm>
#include <string>

namespace warrant::claims {

bool ChunkCursor::is(std::size_t at, Chunk::Kind kind) const { return at < chunks_.size() && chunks_[at].kind == kind; }

bool ChunkCursor::is(std::size_t at, Role role) const {
  return is(at, Chunk::Kind::kSingle) && items_[chunks_[at].begin].role() == role;
}

bool ChunkCursor::is(std::size_t at, char mark) const {
  return is(at, Chunk::Kind::kSingle) && items_[chunks_[at].begin].mark == mark;
}

bool ChunkCursor::is_conjunction(std::size_t at) const { return is(at, Role::kAnd) || is(at, Role::kOr); }

bool ChunkCursor::is_subject(std::size_t at) const {
  // "Peru, a country led by X"
  const bool is_apposed = is(at - 1, ',') && items_[chunks_[at].begin].role() == Role::kIndefinite;
  if (is_apposed && is(at + 1, Chunk::Kind::kVerbs) && chunks_[at + 1].participle && !takes_direct_object(at + 1))
    return false;
  bool aside = false;
  for (std::size_t i = at + 1; i < std::min(chunks_.size(), at + kChunkHorizon); ++i) {
    if (is(i, ':') && i == at + 1) return true;
    if (is(i, Chunk::Kind::kVerbs)) {
      if (!chunks_[i].participle) return !aside && !is(i - 1, ',');
      if (!is(i - 1, ',') && !aside && !finite_verb_follows(i)) return takes_direct_object(i) || i == at + 1;
    } else if (is(i, '(') || is(i, ')')) {
      aside = is(i, '(');
    } else if (is(i, ',')) {
      if (!is(i + 1, Chunk::Kind::kNouns) || !is(i + 2, Chunk::Kind::kVerbs) || !is_conjunction(at - 1))
        return aside_then_verb(i);
      ++i;
    } else if (!is(i, Chunk::Kind::kNouns) && !is(i, Role::kPreposition)) {
      return is_conjunction(i) && is(i + 1, Chunk::Kind::kNouns) && is(i + 2, Chunk::Kind::kVerbs) &&
             !chunks_[i + 2].participle && is_plural_verb(chunks_[i + 2]) && i == at + 1;
    }
  }
  return false;
}

bool ChunkCursor::is_plural_verb(const Chunk& chunk) const {
  const std::string& key = items_[chunk.begin].word->key;
  return key == "are" || key == "were";
}

bool ChunkCursor::takes_direct_object(std::size_t verb) const { return is(verb + 1, Chunk::Kind::kNouns); }

bool ChunkCursor::aside_then_verb(std::size_t comma) const {
  if (!is_conjunction(at_ - 1)) return false;
  for (std::size_t i = comma + 1; i < std::min(chunks_.size(), comma + kChunkHorizon) && !is_conjunction(i); ++i) {
    if (is(i, ',')) return is(i + 1, Chunk::Kind::kVerbs) && !chunks_[i + 1].participle;
  }
  return false;
}

bool ChunkCursor::finite_verb_follows(std::size_t at) const {
  for (std::size_t i = at + 1; i < std::min(chunks_.size(), at + kChunkHorizon); ++i) {
    if (is(i, Chunk::Kind::kVerbs)) return !chunks_[i].participle;
    if (!is(i, Chunk::Kind::kNouns) && !is(i, Role::kPreposition)) break;
  }
  return false;
}

bool ChunkCursor::main_verb_comes_later() const {
  for (std::size_t i = at_ + 1; i < std::min(chunks_.size(), at_ + (2 * kChunkHorizon)) && !is(i, '.'); ++i) {
    if (is(i, Chunk::Kind::kVerbs) && !chunks_[i].participle && (is(i - 1, ',') || is(i - 1, ')'))) return true;
  }
  return false;
}

bool ChunkCursor::list_goes_on() const {
  std::size_t i = at_ + 1;
  while (i < at_ + (4 * kChunkHorizon) && is(i, ',') && is(i + 1, Chunk::Kind::kNouns)) i += 2;
  if (is(i, ',')) ++i;
  return is_conjunction(i) && is(i + 1, Chunk::Kind::kNouns);
}

bool ChunkCursor::list_of_verbs() const {
  for (std::size_t i = at_ + 1; i < std::min(chunks_.size(), at_ + kChunkHorizon); ++i) {
    if (is_conjunction(i)) return is(i + 1, Chunk::Kind::kVerbs);
    if (is(i, Chunk::Kind::kVerbs)) break;
  }
  return false;
}

}  // namespace warrant::claims
