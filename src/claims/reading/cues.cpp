#include "claims/reading/cues.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "claims/confidence.h"

namespace warrant::claims {
namespace {

using Need = Wording::Need;
using Shape = Wording::Form;

bool is_short_for(const Word& terse, const Word& word) {
  return !terse.is_english() && could_abbreviate(terse.key, word.key);
}

bool is_a_slip_for(const Word& said, const Word& word) {
  return !said.is_english() && said.key.size() > 4 && said.key.front() == word.key.front() &&
         edit_distance(said.key, word.key) == 1;
}

// What is asked of one term. False if the wording cannot be meant.
bool match_term(const Draft& draft, const Wording::Term& term, Bits allowed, int near, bool with_synonyms, Cue& cue,
                int& found) {
  float best = cost::kUnreadWord;
  Likeness closeness = Likeness::kNone;
  found = -1;
  each_of(allowed & ~cue.items, [&](int at) {
    const Item& item = draft.item(at);
    if (!item.word || item.mention || (!item.word->is_content() && item.role() != term.word->role)) return;
    Likeness like = likeness(*item.word, *term.word, draft.clause->position(at).place == Place::kVerb);
    if (like == Likeness::kNone && (is_short_for(*term.word, *item.word) || is_a_slip_for(*item.word, *term.word)))
      like = Likeness::kDerived;
    // The "t" of a price per tonne.
    if (like == Likeness::kNone && term.word->key.size() <= 3 && draft.item(at - 1).word_is(Preposition::kMarked) &&
        knowledge::find_unit(term.word->key) != nullptr &&
        knowledge::find_unit(term.word->key) == knowledge::find_unit(item.word->key))
      like = Likeness::kSame;
    const bool is_listed =
        std::ranges::find_first_of(item.word->synonym_sets, term.word->synonym_sets) != item.word->synonym_sets.end();
    if (like == Likeness::kNone || (like == Likeness::kSynonym && !with_synonyms && !is_listed)) return;
    // "Cheapest" is no mere "cheap", and "employees" are not the employer.
    if (item.word->degree != term.word->degree ||
        (like == Likeness::kDerived && item.word->entry.person && term.word->entry.person &&
         draft.clause->position(at).place != Place::kVerb && !item.word->is_participle() &&
         !term.word->is_participle()))
      return;
    const float price = (like == Likeness::kSame      ? (item.word->key == term.word->key ? 0 : cost::kPerItemApart / 2)
                         : like == Likeness::kDerived ? cost::kDerivedWord
                                                      : cost::kSynonym) +
                        (near < 0 ? 0 : cost::kPerItemApart * static_cast<float>(std::abs(at - near)));
    if (price < best) std::tie(best, found, closeness) = std::tuple(price, at, like);
  });
  if (found >= 0) {
    cue.items |= bit(found);
    if (term.need != Need::kFree) cue.cost += term.is_modifier ? std::min(best, cost::kPerItemApart) : best;
    if (closeness != Likeness::kSame)
      cue.confidence =
          std::min(cue.confidence, closeness == Likeness::kDerived ? confidence::kDerivedWord : confidence::kListed);
    return true;
  }
  if (term.need == Need::kRequired) return false;
  if (term.need == Need::kFree) {
    cue.cost += cost::kTie * 1.5F;
  } else if (is_among(*term.word, draft.scene->discourse.words)) {
    cue.cost += cost::kDerivedWord;
  } else if (term.need == Need::kUnsaid) {
    cue.cost += cost::kUnsaidWord;
    cue.is_partial =
        cue.is_partial || (term.is_modifier && !term.word->has(Tag::kPeriodic) && !term.word->has(Tag::kPlain));
    cue.confidence = std::min(cue.confidence, confidence::kDerivedWord);
  } else {
    cue.cost += cost::kUntoldWord;
    cue.untold = term.word.get();
  }
  return true;
}

enum class Side : std::uint8_t { kNone, kAgent, kPatient, kOblique };

class Stance {
 public:
  Stance(const Draft& draft, const Wording& wording, Cue& cue, int at)
      : clause_(*draft.clause),
        wording_(wording),
        cue_(cue),
        value_(at),
        row_(draft.anchor->at),
        is_graphs_(draft.table() == nullptr),
        is_thing_(!clause_.item(at).mention || !clause_.item(at).mention->value),
        y_(wording.inverse ? row_ : at),
        x_(wording.inverse ? at : row_) {}

  bool fits() {
    if (!has_its_marked_prepositions()) return false;
    if (wording_.form == Shape::kBare) return fits_bare();
    if (clause_.position(cue_.head).place == Place::kVerb) return fits_verb();
    return fits_noun();
  }

 private:
  [[nodiscard]] const Position& position(int at) const { return clause_.position(at); }
  [[nodiscard]] Preposition before(int at) const { return clause_.preposition_of(at); }
  [[nodiscard]] bool is_date() const { return !is_thing_ && clause_.item(value_).mention->value->is_date; }

  bool has_its_marked_prepositions() {
    const int own = position(y_).preposition;
    bool is_met = wording_.marked.empty() ||
                  (wording_.prepositions & ~(1U << static_cast<unsigned>(Preposition::kMarked)) & ~1U) != 0;
    for (const WordPtr& marked : wording_.marked) {
      const Bits said = clause_.where([&](const Item& item) { return item.word && item.word->key == marked->key; });
      cue_.items |= said;
      is_met = is_met || said != 0;
    }
    return is_met && (before(y_) < Preposition::kThan || among(cue_.items, own));
  }

  [[nodiscard]] bool fits_bare() const {
    if (y_ < 0) return false;
    // "10% off"
    if (!is_thing_ && among(cue_.items, y_ + 1) && clause_.item(y_ + 1).word_is(Preposition::kMarked)) return true;
    if (wording_.takes(Preposition::kNone)) {
      const VerbGroup* group = clause_.group(position(y_).group);
      if (wording_.have) return group != nullptr && group->have && before(y_) == Preposition::kNone;
      return before(y_) == Preposition::kNone && position(y_).place == Place::kComplement && !position(y_).is_owner;
    }
    // "in Leeds" is said of the subject, and of the object only where that comes first.
    return before(y_) != Preposition::kNone && wording_.takes(before(y_)) && !position(y_).is_owner &&
           (x_ < 0 || x_ < y_ || !is_thing_ || !clause_.item(x_).mention || clause_.item(x_).mention->rows.empty() ||
            clause_.item(x_).mention->rows.front().table != nullptr);
  }

  [[nodiscard]] Side side_of(int at, int number) const {
    const VerbGroup& group = *clause_.group(number);
    if (at >= group.end && position(at).group >= number) {
      if (position(at).is_owner) return Side::kNone;
      if (before(at) == Preposition::kBy && group.passive) return Side::kAgent;
      return before(at) == Preposition::kNone || before(at) == Preposition::kOf ? Side::kPatient : Side::kOblique;
    }
    if (at >= group.end) return Side::kNone;
    if (position(at).place == Place::kSubject && before(at) != Preposition::kNone && before(at) != Preposition::kOf &&
        number == clause_.main)
      return Side::kOblique;
    return group.passive ? Side::kPatient : Side::kAgent;
  }

  [[nodiscard]] bool fits_verb() const {
    const int number = position(cue_.head).group;
    const VerbGroup& group = *clause_.group(number);
    const Word& own = *wording_.terms[wording_.head].word;
    const Side y = y_ < 0 ? Side::kNone : side_of(y_, number);
    const Side x = x_ < 0 ? Side::kNone : side_of(x_, number);
    if (!is_thing_) {
      // "Pays $5" is not "is paid $5".
      if (own.inflection == Inflection::kPast && wording_.form == Shape::kVerb && !group.passive &&
          clause_.item(cue_.head).word->inflection == Inflection::kS && y == Side::kPatient)
        return false;
      if (y != Side::kOblique && y != Side::kAgent) return y == Side::kPatient || wording_.form != Shape::kVerb;
      if (before(y_) >= Preposition::kThan || wording_.takes(before(y_))) return true;
      if (is_date()) return before(y_) == Preposition::kIn || (before(y_) == Preposition::kFor && group.passive);
      return wording_.form != Shape::kVerb && before(y_) != Preposition::kFrom && before(y_) != Preposition::kBy;
    }
    const auto is = [](Side side, Side wanted, int at) { return at < 0 || side == wanted; };
    const bool y_acts = is(y, Side::kAgent, y_) && (is(x, Side::kPatient, x_) || (x == Side::kOblique && own.agent));
    if (wording_.form != Shape::kVerb) {
      // From a noun: an inspector inspects, and a location is where something is located.
      if (own.agent && wording_.form == Shape::kNoun) return y_acts && !own.has(Tag::kIntransitive);
      if (own.agent) return is(x, Side::kAgent, x_) && y != Side::kAgent;
      const bool is_led_to = wording_.form == Shape::kNoun
                                 ? (before(y_) == Preposition::kIn || before(y_) == Preposition::kAs) &&
                                       (group.passive || own.inflection == Inflection::kBase)
                                 : wording_.takes(before(y_));
      const bool is_direct = wording_.form == Shape::kNoun && y == Side::kPatient && y_ > group.begin &&
                             (group.passive ? own.inflection == Inflection::kBase
                                            : !is_graphs_ || same_lemma(own, *clause_.item(cue_.head).word)) &&
                             own.inflection != Inflection::kIng;
      return x != Side::kOblique && ((y == Side::kOblique && is_led_to) || is_direct);
    }
    if (wording_.takes(Preposition::kBy) && y_acts) return true;
    const bool is_passive = own.inflection == Inflection::kPast;
    // Who "ships to" a place was not shipped there.
    if (is_graphs_ && wording_.is_own && group.passive && y == Side::kOblique && own.inflection == Inflection::kS)
      return false;
    if (y == Side::kOblique || (y == Side::kPatient && before(y_) == Preposition::kOf)) {
      const bool x_fits = x_ < 0 || x == Side::kAgent || (x == Side::kPatient && (is_passive || x_ < group.begin));
      return x_fits &&
             (wording_.takes(before(y_)) || (before(y_) == Preposition::kOf && wording_.takes(Preposition::kNone) &&
                                             y == Side::kPatient && wording_.terms.size() > 1));
    }
    if (!wording_.takes(Preposition::kNone) || !is(y, Side::kPatient, y_)) return false;
    return is(x, Side::kAgent, x_) || (x == Side::kPatient && is_passive && x_ < group.begin && y_ > group.begin);
  }

  // Whether `owner` is the X of "X's noun" or "the noun of X".
  [[nodiscard]] bool owns_the_noun(int owner) const {
    if (owner < 0) return false;
    const int noun = position(cue_.head).phrase;
    const int last = position(last_of(cue_.items & ~clause_.with(Role::kPreposition))).phrase;
    if (position(owner).is_owner || clause_.item(owner).role() == Role::kPossessive)
      return position(owner).phrase == noun - 1 || position(owner).phrase == noun;
    return position(owner).phrase == last + 1 && before(owner) != Preposition::kNone;
  }

  // Whether "is" or a comma says that the item is the noun.
  [[nodiscard]] bool is_the_noun(int at) const {
    if (at < 0 || before(at) != Preposition::kNone || position(at).is_owner) return false;
    const VerbGroup* verb = clause_.verb();
    if (verb != nullptr && before(cue_.head) == Preposition::kAs &&
        position(position(cue_.head).preposition - 1).place == Place::kObject)
      return position(at).place == Place::kObject;
    if (verb == nullptr || (!verb->copula && before(cue_.head) != Preposition::kAs && !verb->passive)) return false;
    return among(clause_.subject(), at) != among(clause_.subject(), cue_.head) &&
           (before(cue_.head) == Preposition::kNone || before(cue_.head) == Preposition::kAs);
  }

  [[nodiscard]] bool fits_noun() const {
    const bool is_beside = position(value_).phrase == position(cue_.head).phrase && !position(value_).is_owner;
    if (!is_thing_) {
      const Preposition own = before(value_);
      if (wording_.form == Shape::kComplement && own != Preposition::kNone && !wording_.takes(own)) return false;
      return is_beside ? own != Preposition::kFrom || !clause_.item(value_).mention->is_number() || wording_.takes(own)
                       : (own != Preposition::kFrom && (own != Preposition::kBy || is_date())) || wording_.takes(own);
    }
    const Word& said = *clause_.item(cue_.head).word;
    const bool y_is_it = wording_.form == Shape::kNoun ||
                         (wording_.form == Shape::kVerb && wording_.takes(Preposition::kBy) && said.agent);
    if (y_is_it) {
      if (is_beside && y_ < cue_.head && is_graphs_ && is_the_noun(x_)) return false;
      if (is_beside)
        return !wording_.inverse && !(x_ >= 0 && position(x_).phrase == position(value_).phrase && x_ > value_ &&
                                      is_graphs_ && !said.is_participle());
      if (position(y_).is_owner || (owns_the_noun(y_) && is_the_noun(x_))) return false;
      const bool follows = before(y_) == Preposition::kNone && y_ > cue_.head &&
                           position(y_).phrase <= position(last_of(cue_.items)).phrase + 2;
      if (is_the_noun(y_) || follows || (y_ < 0 && wording_.inverse)) return !is_the_noun(x_) || x_ < 0;
      // "X has a manager of Y" gives X's manager, and "X, the manager of Y" gives Y's.
      const VerbGroup* group = clause_.group(position(cue_.head).group);
      const bool is_had =
          (group != nullptr && !group->copula) || position(cue_.head).preposition >= 0 || position(x_).is_owner;
      if (x_ >= 0 && x_ < cue_.head && !is_had && before(y_) == Preposition::kOf) return false;
      return owns_the_noun(y_) && before(y_) != Preposition::kFrom && before(y_) != Preposition::kBy &&
             !(said.agent && before(y_) != Preposition::kOf && before(y_) != Preposition::kAs);
    }
    // "a member of Y", "a graduate of Y", "Y-based"
    if (is_beside && said.is_participle() && y_ < cue_.head) return true;
    if (clause_.verb() != nullptr && clause_.item(clause_.verb()->begin).mark == ':' && y_ > cue_.head) return true;
    if (is_beside) return !wording_.inverse && !is_the_noun(y_ == value_ && x_ >= 0 && x_ > y_ ? y_ : -1);
    if (y_ < 0) return is_the_noun(x_);
    return owns_the_noun(y_) && !owns_the_noun(x_) &&
           (wording_.takes(before(y_)) || position(y_).is_owner || (said.agent && before(y_) == Preposition::kOf));
  }

  const Clause& clause_;
  const Wording& wording_;
  Cue& cue_;
  int value_;
  int row_;
  bool is_graphs_;
  bool is_thing_;
  int y_;
  int x_;
};

}  // namespace

bool is_among(const Word& word, std::span<const WordPtr> words) {
  return std::ranges::any_of(words, [&](const WordPtr& other) { return same_lemma(word, *other); });
}

bool heads_another(const Draft& draft, const Column& column, const Word& word) {
  const auto is_its_name = [&](const Column& other) {
    return other.role == ColumnRole::kMeasure &&
           (other.senses.front().words == word.key || other.senses.front().words == word.base);
  };
  return column.table != nullptr && !word.has(Tag::kHead) && !is_its_name(column) &&
         std::ranges::any_of(draft.vocabulary().catalog().tables(),
                             [&](const Table& table) { return std::ranges::any_of(table.columns, is_its_name); });
}

std::optional<Cue> find_cue(const Draft& draft, const Wording& wording, Bits reach, Bits anywhere, int near) {
  Cue cue{.cost = wording.form == Shape::kBare ? cost::kBareWording
                  : wording.is_taught          ? -cost::kDerivedWord
                  : wording.is_own             ? 0
                                               : cost::kListedWording,
          .confidence = wording.form == Shape::kBare ? confidence::kAssumed : wording.confidence};
  if (wording.form != Shape::kBare &&
      !match_term(draft, {wording.terms[wording.head].word}, reach, near, wording.is_own, cue, cue.head))
    return std::nullopt;
  for (std::size_t i = 0; i < wording.terms.size(); ++i) {
    const Wording::Term& term = wording.terms[i];
    int found = -1;
    if ((i != wording.head || wording.form == Shape::kBare) &&
        !match_term(draft, term, term.need == Need::kRequired ? reach : reach | anywhere,
                    cue.head < 0 ? near : cue.head, wording.is_own, cue, found))
      return std::nullopt;
  }
  // The "stock" of a spelled-out "SKU" is no word by itself.
  const auto is_cut_off = [&](int at) {
    return draft.item(at).is_content_word() && !among(cue.items, at) &&
           draft.item(at).span.begin == draft.item(cue.head).span.begin && draft.item(at).span.end != 0;
  };
  if (cue.head >= 0 && (is_cut_off(cue.head - 1) || is_cut_off(cue.head + 1)) && std::popcount(cue.items) == 1)
    return std::nullopt;
  return cue;
}

Cue find_modifiers(const Draft& draft, const ColumnWords& words, Bits anywhere, int near) {
  Cue cue{.confidence = confidence::kAssumed};
  int found = -1;
  for (const Wording::Term& term : words.modifiers) match_term(draft, term, anywhere, near, false, cue, found);
  return cue;
}

bool stands_right(const Draft& draft, const Wording& wording, Cue& cue, int at) {
  return Stance(draft, wording, cue, at).fits();
}

}  // namespace warrant::claims
