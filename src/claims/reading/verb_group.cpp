#include "claims/reading/verb_group.h"

#include <cstddef>

namespace warrant::claims {

Node verb_node(std::span<const Item> items, const Chunk& chunk) {
  Node verb{.kind = Node::Kind::kVerb, .first = chunk.begin, .last = chunk.end - 1};
  const Word* main = nullptr;
  Role auxiliary = Role::kContent;
  for (std::size_t at = chunk.begin; at < chunk.end; ++at) {
    const Word& word = *items[at].word;
    if (word.role == Role::kNot) {
      verb.negated = !verb.negated;
    } else if (word.is_content()) {
      verb.words.push_back(at);
      if (word.entry.verb > 0 && (main == nullptr || word.inflection == Inflection::kPast)) main = &word;
    } else {
      auxiliary = word.role;
      verb.past = verb.past || word.key == "was" || word.key == "were" || word.key == "had" || word.key == "did";
    }
  }
  const Word* next = chunk.end < items.size() ? items[chunk.end].word.get() : nullptr;
  const Preposition preposition = next != nullptr ? next->preposition : Preposition::kNone;
  verb.have = main == nullptr && auxiliary == Role::kHave;
  verb.copula = main == nullptr
                    ? auxiliary == Role::kBe
                    : main->has(Tag::kBecoming) || (main->has(Tag::kActing) && preposition == Preposition::kAs) ||
                          (main->has(Tag::kNaming) && main->inflection == Inflection::kPast);
  if (main == nullptr) return verb;
  verb.passive = main->inflection != Inflection::kIng &&
                 (auxiliary == Role::kBe || (chunk.participle && preposition == Preposition::kBy));
  verb.past = verb.past || (main->inflection == Inflection::kPast && auxiliary != Role::kBe);
  return verb;
}

}  // namespace warrant::claims
