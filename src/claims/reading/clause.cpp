#include "claims/reading/clause.h"

#include <algorithm>
#include <utility>

namespace warrant::claims {
namespace {

bool is_auxiliary(const Item& item) {
  const Role role = item.role();
  return role == Role::kBe || role == Role::kHave || role == Role::kDo || role == Role::kModal;
}

bool is_determiner(const Item& item) {
  const Role role = item.role();
  return (role >= Role::kDefinite && role <= Role::kNone) || role == Role::kPossessive || role == Role::kSpeakers ||
         role == Role::kListeners;
}

bool is_adverb(const Item& item) {
  return item.is_content_word() && !item.mention && (item.has(Tag::kFiller) || item.has(Tag::kStill)) &&
         item.word->entry.adverb > 0;
}

bool may_be_verb(const Item& item) {
  return item.is_content_word() && !item.is_joined &&
         (item.word->entry.verb > 0 || item.has(Tag::kFloor) || item.word->key.find("s-") != std::string::npos);
}

bool is_nominal(const Item& item) {
  return item.mention || item.referent || item.is_content_word() || item.mark == ')' ||
         (item.role() >= Role::kPronoun && item.role() <= Role::kListener && !is_determiner(item)) ||
         item.role() == Role::kRelative;
}

class Analyser {
 public:
  Analyser(Clause& clause, bool subject_left_out) : clause_(clause), subject_left_out_(subject_left_out) {}

  void run() {
    for (int at = 0; at < clause_.size(); ++at) {
      if (is_auxiliary(item(at))) at = read_auxiliaries(at) - 1;
    }
    choose_main_verb();
    find_other_verbs();
    const int main_begin = main_begin_;
    std::ranges::sort(clause_.groups, {}, &VerbGroup::begin);
    for (std::size_t i = 0; i < clause_.groups.size(); ++i) {
      if (clause_.groups[i].begin == main_begin) clause_.main = static_cast<int>(i);
    }
    clause_.presents = clause_.main >= 0 && item(main_begin - 1).role() == Role::kThere;
    place_items();
  }

 private:
  [[nodiscard]] const Item& item(int at) const { return clause_.item(at); }

  void add(VerbGroup group) {
    while (group.begin > 0 && !among(taken_, group.begin - 1) &&
           (item(group.begin - 1).role() == Role::kNot || is_adverb(item(group.begin - 1))))
      --group.begin;
    if (item(group.end).role() == Role::kNot && item(group.end + 1).mention) ++group.end;
    for (int at = group.begin; at < group.end; ++at) group.negated = group.negated != (item(at).role() == Role::kNot);
    taken_ |= bits(group.begin, group.end);
    clause_.groups.push_back(group);
  }

  // "has not yet been shipped"
  int read_auxiliaries(int at) {
    VerbGroup group{.begin = at};
    Role last = Role::kContent;
    bool perfect = false;
    for (; is_auxiliary(item(at)) || item(at).role() == Role::kNot || is_adverb(item(at)); ++at) {
      if (!is_auxiliary(item(at))) continue;
      perfect = perfect || last == Role::kHave;
      last = item(at).role();
      if (item(at).has(Tag::kFuture)) group.tense = Tense::kFuture;
      if (at == group.begin && item(at).has(Tag::kPast)) group.tense = Tense::kPast;
    }
    const Item& next = item(at);
    // "has heated seats", "is sparkling water"
    const bool describes = item(at + 1).is_content_word() && !item(at + 1).mention &&
                           item(at + 1).word->entry.noun > 0 && !is_adverb(item(at + 1)) &&
                           item(at + 1).word->entry.adverb == 0 && next.word && next.word->entry.adjective > 0;
    const bool is_participle =
        may_be_verb(next) && (next.word->inflection == Inflection::kPast ||
                              (next.word->inflection == Inflection::kBase && next.has(Tag::kPast)));
    if (last == Role::kBe && may_be_verb(next) && (is_participle || next.word->inflection == Inflection::kIng) &&
        !describes) {
      group.head = at++;
      group.passive = is_participle;
    } else if ((last == Role::kHave && is_participle && !describes) ||
               ((last == Role::kDo || last == Role::kModal) && may_be_verb(next))) {
      group.head = at++;
      perfect = perfect || last == Role::kHave;
    } else {
      group.copula = last == Role::kBe;
      group.have = last == Role::kHave;
    }
    if (perfect && group.tense == Tense::kPresent) group.tense = Tense::kPast;
    group.end = at;
    group.finite = !item(group.begin).word->key.ends_with("ing") && !item(group.begin - 1).word_is(Preposition::kTo);
    add(group);
    return at;
  }

  // Above zero if the word is more likely the verb of a clause than part of a noun phrase.
  [[nodiscard]] int verb_score(int at) const {
    const Item& word = item(at);
    int before_at = at - 1;
    while (is_adverb(item(before_at)) || item(before_at).role() == Role::kNot) --before_at;
    const Item& before = item(before_at);
    const Item& after = item(at + 1);
    if (!may_be_verb(word) || among(taken_, at) || word.word->inflection == Inflection::kIng || after.mark == ':')
      return 0;
    if (before_at < 0 ? !subject_left_out_ : !is_nominal(before)) return 0;
    const bool past = word.word->inflection == Inflection::kPast || word.has(Tag::kPast);
    const bool counted = before.mention && before.mention->is_number() && before.mention->rows.empty() &&
                         !before.mention->value->could_be_year;
    if (counted && !(past && (after.mention || is_determiner(after)))) return 0;
    const bool plural = (before.word && (before.word->plural || before.role() == Role::kPluralPronoun ||
                                         before.role() == Role::kSpeaker || before.role() == Role::kListener ||
                                         before.role() == Role::kRelative)) ||
                        (before.mention && before.mention->is_plural) || before.is_optional;
    int score = word.word->entry.verb - word.word->entry.noun + (past ? 3 : 0) + (word.word->entry.noun == 0 ? 2 : 0);
    if (word.word->inflection == Inflection::kBase && !past && !plural) score -= 4;
    if (before.mention || !before.is_content_word()) score += 2;
    if (after.mention || is_determiner(after)) score += 4;
    if (after.role() == Role::kPreposition) score += after.word_is(Preposition::kOf) ? -8 : 2;
    if (may_be_verb(after) &&
        (after.word->inflection == Inflection::kPast || after.word->inflection == Inflection::kS) &&
        after.word->entry.verb >= after.word->entry.noun)
      score -= 4;
    if (at + 1 == clause_.size() && !past) score -= 4;
    // "made by" opens a description rather than a clause, unless nothing else does.
    if (past && after.word_is(Preposition::kBy) && !(item(at + 2).mention && item(at + 2).mention->is_number()))
      score = before_at < 0 ? 0 : std::min(score, 1);
    return score;
  }

  void add_plain_verb(int at, bool finite) {
    const Word& word = *item(at).word;
    const bool past = word.inflection == Inflection::kPast;
    const bool by =
        item(at + 1).word_is(Preposition::kBy) && !(item(at + 2).mention && item(at + 2).mention->is_number());
    add({.begin = at,
         .end = at + 1,
         .head = at,
         .tense = past && finite ? Tense::kPast : Tense::kPresent,
         .passive = past && (by || !finite),
         .finite = finite});
  }

  [[nodiscard]] bool is_relative(int begin) const { return begin > 1 && item(begin - 1).role() == Role::kRelative; }

  void choose_main_verb() {
    for (const VerbGroup& group : clause_.groups) {
      if (group.finite && !is_relative(group.begin)) return void(main_begin_ = group.begin);
    }
    const int colon = first_of(clause_.where([](const Item& each) { return each.mark == ':'; }));
    if (colon > 0 && colon + 1 < clause_.size()) {
      add({.begin = colon, .end = colon + 1, .copula = true});
      return void(main_begin_ = clause_.groups.back().begin);
    }
    int best = -1;
    int best_score = 0;
    for (int at = 0; at < clause_.size(); ++at) {
      // An early verb is the likelier one, unless it opens a description of the subject.
      const int score = is_relative(at) ? 0
                                        : verb_score(at) - (best >= 0 && !opens_description(best) ? 4
                                                            : best >= 0                           ? -4
                                                                                                  : 0);
      if (verb_score(at) > 0 && score > best_score) std::tie(best, best_score) = std::pair(at, verb_score(at));
    }
    if (best < 0) return;
    add_plain_verb(best, true);
    main_begin_ = clause_.groups.back().begin;
  }

  [[nodiscard]] bool opens_description(int at) const {
    return item(at).word->inflection == Inflection::kPast && item(at + 1).role() == Role::kPreposition &&
           item(at - 1).is_content_word() && !item(at - 1).mention;
  }

  // Participles, infinitives and the verbs of relative clauses.
  void find_other_verbs() {
    for (int at = 0; at < clause_.size(); ++at) {
      const Item& before = item(at - 1);
      const Item& after = item(at + 1);
      if (!may_be_verb(item(at)) || among(taken_, at)) continue;
      const bool leads_on = after.role() == Role::kPreposition || after.mention || is_determiner(after);
      if (before.role() == Role::kRelative) {
        add_plain_verb(at, true);
      } else if (before.word_is(Preposition::kTo) && item(at).word->inflection == Inflection::kBase &&
                 among(taken_, at - 2)) {
        add({.begin = at - 1, .end = at + 1, .head = at, .tense = Tense::kFuture, .finite = false});
      } else if (item(at).word->is_participle() && leads_on && !is_determiner(before) &&
                 before.role() != Role::kPreposition && !after.word_is(Preposition::kOf)) {
        add_plain_verb(at, false);
      }
    }
  }

  void place_items() {
    clause_.positions.resize(clause_.items.size());
    Position now;
    for (int at = 0; at < clause_.size(); ++at) {
      const auto group = std::ranges::find_if(clause_.groups,
                                              [&](const VerbGroup& each) { return each.begin <= at && at < each.end; });
      if (group != clause_.groups.end()) {
        now = {
            .phrase = now.phrase + 1, .group = static_cast<int>(group - clause_.groups.begin()), .place = Place::kVerb};
      } else {
        open_phrase(at, now);
        const VerbGroup* governor = clause_.group(now.group);
        const bool is_label = governor != nullptr && item(governor->begin).mark == ':';
        now.place = among(clause_.subject(), at) && governor == nullptr                      ? Place::kSubject
                    : governor == nullptr || (clause_.presents && now.group == clause_.main) ? Place::kLoose
                    : governor->copula || is_label                                           ? Place::kComplement
                                                                                             : Place::kObject;
      }
      clause_.positions[static_cast<std::size_t>(at)] = now;
      if (item(at).mark != '\'') continue;
      for (Position& position : clause_.positions)
        position.is_owner = position.is_owner || position.phrase == now.phrase;
    }
  }

  void open_phrase(int at, Position& now) const {
    const Item& before = item(at - 1);
    if (item(at).role() == Role::kPreposition) {
      ++now.phrase;
      if (before.role() != Role::kPreposition || among(taken_, at - 1) || !item(at).word_is(Preposition::kOf))
        now.preposition = at;
    } else if (before.mark == '\'') {
      ++now.phrase;
    } else if (now.place == Place::kVerb || (before.mark != 0 && before.mark != '*') || item(at).role() == Role::kAnd ||
               item(at).role() == Role::kRelative ||
               (is_determiner(item(at)) && before.role() != Role::kPreposition && !is_determiner(before))) {
      ++now.phrase;
      now.preposition = -1;
    }
  }

  Clause& clause_;
  bool subject_left_out_;
  Bits taken_ = 0;
  int main_begin_ = -1;
};

}  // namespace

const VerbGroup* Clause::group(int number) const {
  return number < 0 ? nullptr : &groups[static_cast<std::size_t>(number)];
}

Preposition Clause::preposition_of(int at) const {
  const int opening = position(at).preposition;
  return opening < 0 ? Preposition::kNone : item(opening).word->preposition;
}

Bits Clause::phrase_of(int at) const {
  Bits phrase = 0;
  for (int other = 0; other < size(); ++other) phrase |= position(other).phrase == position(at).phrase ? bit(other) : 0;
  return phrase;
}

TextSpan Clause::span_of(Bits set) const {
  const Bits own = set & ~where([](const Item& each) { return each.is_carried || each.span.end == 0; });
  TextSpan span;
  each_of(own, [&](int at) {
    span = {span.end == 0 ? item(at).span.begin : std::min(span.begin, item(at).span.begin),
            std::max(span.end, item(at).span.end)};
  });
  return span;
}

Clause analyse(std::vector<Item> items, bool subject_left_out) {
  Clause clause{.items = std::move(items)};
  Analyser(clause, subject_left_out).run();
  return clause;
}

}  // namespace warrant::claims
