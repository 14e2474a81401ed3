#include "claims/reading/chunks.h"

#include <algorithm>

namespace warrant::claims {
namespace {

// How far ahead to look for the verb of a clause, in items.
constexpr std::size_t kVerbHorizon = 16;

bool is_auxiliary(const Item& item) {
  return item.role() == Role::kBe || item.role() == Role::kHave || item.role() == Role::kDo;
}

bool is_determiner(const Item& item) {
  const Role role = item.role();
  return (role >= Role::kDefinite && role <= Role::kOnly) || role == Role::kPossessive || role == Role::kSpeakers;
}

bool is_pronoun(const Item& item) { return item.role() == Role::kPronoun || item.role() == Role::kPluralPronoun; }

bool is_adverb(const Item& item) {
  if (!item.is_content_word() || item.word->entry.adverb == 0 || item.word->degree != Degree::kPlain) return false;
  const DictionaryEntry& entry = item.word->entry;
  return item.word->key.ends_with("ly") || entry.adverb > std::max({entry.noun, entry.verb, entry.adjective});
}

class Chunker {
 public:
  explicit Chunker(std::span<const Item> items) : items_(items) {}

  std::vector<Chunk> run() && {
    for (std::size_t at = 0; at < items_.size(); at = chunks_.back().end) {
      const Item& item = items_[at];
      const bool ends_phrase = !chunks_.empty() && chunks_.back().kind == Chunk::Kind::kNouns &&
                               item.is_content_word() && !is_pronoun(item_at(at - 1));
      if (is_auxiliary(item) || starts_verbs(at, ends_phrase)) {
        chunks_.push_back(read_verbs(at));
        needs_verb_ = needs_verb_ && chunks_.back().participle;
      } else if (item.mention || item.is_content_word() || is_determiner(item) || is_pronoun(item) ||
                 is_demonstrative(at)) {
        chunks_.push_back(read_nouns(at));
      } else {
        chunks_.push_back({Chunk::Kind::kSingle, at, at + 1});
        needs_verb_ = needs_verb_ || (item.role() != Role::kPreposition && item.mark != ')');
      }
    }
    return std::move(chunks_);
  }

 private:
  [[nodiscard]] const Item& item_at(std::size_t at) const {
    static const Item kEnd{.mark = '.'};
    return at < items_.size() ? items_[at] : kEnd;
  }

  [[nodiscard]] bool can_be_verb(std::size_t at) const {
    return item_at(at).is_content_word() && item_at(at).word->entry.verb > 0;
  }

  // "in that country"
  [[nodiscard]] bool is_demonstrative(std::size_t at) const {
    return item_at(at).word && item_at(at).word->key == "that" && item_at(at + 1).is_content_word() &&
           (at == 0 || item_at(at - 1).role() == Role::kPreposition);
  }

  [[nodiscard]] std::size_t past_adverbs(std::size_t at) const {
    const auto precedes_verb = [&](std::size_t i) {
      return item_at(i).is_content_word() && item_at(i).word->entry.adverb > 0 &&
             item_at(i).word->degree == Degree::kPlain && can_be_verb(i + 1) &&
             item_at(i + 1).word->inflection == Inflection::kPast;
    };
    const std::size_t horizon = at + kVerbHorizon;
    while (at < horizon && (is_adverb(item_at(at)) || item_at(at).role() == Role::kNot || precedes_verb(at))) ++at;
    return at;
  }

  [[nodiscard]] bool verb_lies_ahead(std::size_t at) const {
    for (std::size_t i = at + 1; i < at + kVerbHorizon; ++i) {
      const Item& item = item_at(i);
      if (item.role() == Role::kPreposition && is_auxiliary(item_at(i + 1))) break;  // "that X plays for is"
      const bool only_a_verb =
          can_be_verb(i) && item.word->entry.noun + item.word->entry.adjective == 0 && !item.word->is_participle();
      if (is_auxiliary(item) || item.mark == ':' || (only_a_verb && item_at(i - 1).role() != Role::kPreposition))
        return true;
      const Role role = item.role();
      if (item.mark == '.' || item.mark == ';' || item.mark == ',' || (role >= Role::kAnd && role <= Role::kWhere))
        break;
    }
    return false;
  }

  // The "long" of "3 km long".
  [[nodiscard]] bool measures_before(std::size_t at) const {
    const Item& before = item_at(at - 1);
    return before.mention && before.mention->value && item_at(at).is_content_word() &&
           item_at(at).word->has(Tag::kMore);
  }

  // "The warranty covers X" under a column called "Warranty covers", where nothing else could be the verb.
  [[nodiscard]] bool is_label_verb(std::size_t at) const {
    if (items_[at].word->is_participle())
      return item_at(at + 1).mention || is_determiner(item_at(at + 1)) || item_at(at + 1).role() == Role::kPreposition;
    return can_be_verb(at) && items_[at].word->entry.verb > items_[at].word->entry.noun;
  }

  // "run by", "put in": the participle is spelled as the verb is.
  [[nodiscard]] bool is_plain_participle(std::size_t at) const {
    return can_be_verb(at) && item_at(at).word->inflection == Inflection::kBase &&
           item_at(at).word->entry.verb > item_at(at).word->entry.noun && item_at(at + 1).word &&
           item_at(at + 1).word->preposition == Preposition::kBy;
  }

  // `in_phrase`: a noun phrase is open, and would take the word if it is no verb.
  [[nodiscard]] bool starts_verbs(std::size_t start, bool in_phrase) const {
    const std::size_t at = past_adverbs(start);
    const Item& before = item_at(start - 1);
    if (is_demonstrative(start - 1) || measures_before(start) ||
        (in_phrase && item_at(start).compound && !is_label_verb(start)))
      return false;
    if (is_determiner(before) || before.mark == '\'' || before.role() == Role::kPreposition ||
        before.role() == Role::kWhose) {
      return before.role() == Role::kBoth && can_be_verb(at) &&
             item_at(at).word->entry.verb > item_at(at).word->entry.noun && !item_at(at).word->plural;
    }
    if (at > start && is_auxiliary(item_at(at)))
      return !in_phrase || !before.is_content_word() || item_at(start).role() == Role::kNot;
    if (!can_be_verb(at) || (!in_phrase && !chunks_.empty() && chunks_.back().kind == Chunk::Kind::kVerbs))
      return false;
    const Word& word = *items_[at].word;
    const Item& next = item_at(at + 1);
    const bool before_noun =
        next.is_content_word() && next.word->entry.noun > 0 && !is_adverb(next) && next.word->degree == Degree::kPlain;
    if (is_pronoun(before) || before.role() == Role::kRelative || is_plain_participle(at)) return true;
    if (at > start && items_[at - 1].word->key == "formerly") return true;  // From "used to play".
    if (word.inflection == Inflection::kPast && word.entry.noun <= 2)
      return !(before_noun && (verb_lies_ahead(at) || !needs_verb_));
    if (is_auxiliary(next) || next.mark == ':' || next.mark == '\'') return false;
    if (word.inflection == Inflection::kIng) {
      const bool takes_something = next.mention || is_determiner(next) ||
                                   (next.role() == Role::kPreposition && next.word->preposition != Preposition::kOf);
      return takes_something && (word.entry.noun < word.entry.verb - 1 || word.entry.noun == 0);
    }
    return is_present_verb(at, in_phrase);
  }

  // "costs" and "play" are nouns too.
  [[nodiscard]] bool is_present_verb(std::size_t at, bool in_phrase) const {
    const Word& word = *items_[at].word;
    const Item& before = item_at(at - 1);
    const Item& next = item_at(at + 1);
    if (word.entry.noun == 0 && word.entry.adjective == 0) return true;
    if (next.mark != 0 || (next.word && next.word->preposition == Preposition::kOf) || next.role() == Role::kAnd) {
      const bool ends_clause =
          next.mark == '.' || (word.entry.noun == 0 && (next.mark != 0 || next.role() == Role::kAnd));
      const bool agrees = word.inflection == Inflection::kS ||
                          (before.mention && (before.mention->text.ends_with('s') || word.entry.noun == 0));
      return needs_verb_ && in_phrase && ends_clause && !(before.mention && before.mention->value) && agrees &&
             word.entry.verb > word.entry.noun;
    }
    // In "Acme makes the tent" and "the airport serves Leeds" no noun could stand there.
    const bool has_object = is_determiner(next) || (next.mention && !next.mention->value);
    if (needs_verb_ && before.mention && !before.mention->value && has_object &&
        (word.inflection == Inflection::kS || (word.entry.noun == 0 && !is_adverb(items_[at]))))
      return true;
    if (!needs_verb_ || verb_lies_ahead(at) ||
        (before.mention && before.mention->is_value() && !before.mention->value->could_be_year))
      return false;
    const bool noun_then_verb = can_be_verb(at + 1) && next.word->inflection != Inflection::kBase &&
                                next.word->entry.verb >= next.word->entry.noun - 1;
    if (noun_then_verb && next.word->inflection != Inflection::kIng) return false;
    // "the ethnic groups include"
    if (word.plural && can_be_verb(at + 1) && next.word->entry.noun + next.word->entry.adjective == 0 &&
        next.word->inflection == Inflection::kBase)
      return false;
    if (before.mention && next.mention && next.mention->is_value()) return true;
    if (word.inflection == Inflection::kS)
      return in_phrase || !next.is_content_word() || word.entry.verb >= word.entry.noun;
    const bool plural_subject = before.is_content_word() && (before.word->plural || before.word->key == "people");
    return word.entry.verb >= word.entry.noun - (in_phrase ? 2 : 0) && word.entry.verb > word.entry.adjective &&
           (!before.is_content_word() || plural_subject);
  }

  Chunk read_verbs(std::size_t begin) const {
    Chunk chunk{Chunk::Kind::kVerbs, begin, begin};
    Role auxiliary = Role::kContent;
    std::size_t at = past_adverbs(begin);
    for (; is_auxiliary(item_at(at)); at = past_adverbs(at + 1)) {
      auxiliary = items_[at].role();
      chunk.end = at + 1;
    }
    if (auxiliary == Role::kContent || follows_auxiliary(at, auxiliary)) {
      chunk.participle = auxiliary == Role::kContent && (items_[at].word->is_participle() || is_plain_participle(at));
      chunk.end = past_particles(at + 1);
    } else {
      // Keeps "not" and "originally", but leaves "monthly" to the noun after it.
      while (chunk.end < at && !(is_adverb(items_[chunk.end]) && items_[chunk.end].word->entry.adjective > 0))
        ++chunk.end;
    }
    return chunk;
  }

  [[nodiscard]] bool follows_auxiliary(std::size_t at, Role auxiliary) const {
    if (!can_be_verb(at)) return false;
    const Word& word = *items_[at].word;
    if (auxiliary == Role::kDo) return true;
    const Item& next = item_at(at + 1);
    if (next.is_content_word() && word.entry.adjective > std::max(0, word.entry.verb - 4) &&
        next.word->entry.noun > 0 && auxiliary == Role::kHave)
      return false;
    return word.inflection == Inflection::kPast || (auxiliary == Role::kBe && word.inflection == Inflection::kIng) ||
           (word.inflection == Inflection::kBase && word.entry.adjective == 0 && word.entry.verb > word.entry.noun &&
            next.role() == Role::kPreposition && next.word->preposition != Preposition::kOf);
  }

  // "laid down", "started performing"
  [[nodiscard]] std::size_t past_particles(std::size_t at) const {
    while (item_at(at).is_content_word()) {
      const Word& word = *items_[at].word;
      const bool particle = word.key == "down" || word.key == "out" || word.key == "up" ||
                            (is_adverb(items_[at]) && word.entry.adjective == 0);
      if (!particle && (word.inflection != Inflection::kIng || item_at(at + 1).role() != Role::kPreposition)) break;
      ++at;
    }
    return at;
  }

  Chunk read_nouns(std::size_t begin) const {
    std::size_t at = begin;
    if (is_demonstrative(at)) ++at;
    while (is_determiner(item_at(at))) ++at;
    if (is_pronoun(item_at(at))) return {Chunk::Kind::kNouns, begin, at + 1};
    for (;; ++at) {
      const Item& item = item_at(at);
      const bool possessive = item.mark == '\'' && at > begin;
      const bool goes_on =
          item.mention || possessive || (item.is_content_word() && (at == begin || !starts_verbs(at, true)));
      if (!goes_on) return {Chunk::Kind::kNouns, begin, at};
    }
  }

  std::span<const Item> items_;
  std::vector<Chunk> chunks_;
  bool needs_verb_ = true;
};

}  // namespace

std::vector<Chunk> chunks_of(std::span<const Item> items) { return Chunker(items).run(); }

}  // namespace warrant::claims
