#include "claims/documents/verbs.h"

#include <algorithm>

namespace warrant::claims::prose {
namespace {

const Term& term_at(TermSpan terms, std::size_t at) {
  static const Term kNothing;
  return at < terms.size() ? terms[at] : kNothing;
}

bool can_be_verb(const Term& term) {
  return term.is_word() && !term.is_name && (term.word->entry.verb > 0 || term.has(Trait::kVerb, Trait::kParticiple));
}

bool is_adverb(const Term& term) {
  if (!term.is_word()) return term.has(Trait::kOnly, Trait::kContinuing, Trait::kBut);
  const DictionaryEntry& entry = term.word->entry;
  return entry.adverb > 0 && entry.noun + entry.verb + entry.adjective == 0;
}

bool is_noun(const Term& term) {
  return term.is_word() && !term.has(Trait::kRate, Trait::kManner, Trait::kMeans) &&
         term.word->entry.noun >= std::max(term.word->entry.adverb, 1);
}

bool is_pronoun(const Term& term) { return term.has(Trait::kWe, Trait::kYou, Trait::kPronoun, Trait::kAsker); }

bool opens_object(const Term& term) {
  return term.amount || is_pronoun(term) || term.has(Trait::kDeterminer, Trait::kUniversal, Trait::kNo);
}

// At the start of a clause: an order, or a note whose subject is its row.
int opening_score(const Term& term, const Term& next) {
  const DictionaryEntry& entry = term.word->entry;
  if (term.is_past_form()) return next.is_word() && !next.is_name && !is_adverb(next) ? 0 : 1;
  if (opens_object(next) && !next.amount) return 6;
  if (term.has(Trait::kVerb) && next.amount) return 3;
  return entry.noun == 0 && entry.adjective == 0 ? 3 : entry.verb > entry.noun + 1 && !term.word->plural ? 1 : 0;
}

// How likely it is that the word is the finite verb of a clause that starts at `start`. 0 for not at all.
int verb_score(TermSpan terms, std::size_t start, std::size_t at) {
  const Term& term = terms[at];
  if (!can_be_verb(term) || term.hyphenated || term.word->inflection == Inflection::kIng) return 0;
  const Term& next = term_at(terms, at + 1);
  if (next.hyphenated) return 0;
  std::size_t before = at;
  while (before > start &&
         (is_adverb(terms[before - 1]) || terms[before - 1].bracketed || terms[before - 1].has(Trait::kNot)))
    --before;
  if (before == start) return opening_score(term, next);
  const Term& previous = terms[before - 1];
  const bool after_subject = is_pronoun(previous) && (before - 1 == start || !terms[before - 2].is_preposition());
  if (previous.has(Trait::kPlease, Trait::kRelative, Trait::kPointer) && !previous.is_plural() &&
      !term.is_past_form() &&
      (!previous.has(Trait::kPointer) || previous.has(Trait::kRelative) || term.word->inflection == Inflection::kS))
    return previous.has(Trait::kPointer) && before == 1 && term.word->inflection != Inflection::kS ? 0 : 9;
  if (after_subject) return 9;
  if (!previous.is_content() && previous.mark != ',' && !is_pronoun(previous) && !previous.has(Trait::kBefore))
    return 0;
  const bool has_plural = std::ranges::any_of(terms.subspan(start, at - start), [](const Term& each) {
    return each.is_plural() || each.has(Trait::kAnd, Trait::kPerson);
  });
  if (term.word->inflection == Inflection::kBase && !term.is_past_form() && !has_plural) return 0;
  if (previous.is_word() && previous.word->entry.noun == 0 && previous.word->entry.adjective > 0 &&
      !previous.word->is_participle() && term.word->entry.noun > 0)
    return 0;
  if (term.is_past_form()) return next.is_word() && !next.is_name && is_noun(next) && !previous.is_person() ? 0 : 1;

  const DictionaryEntry& entry = term.word->entry;
  int score = entry.noun == 0 ? 5 : std::clamp(entry.verb - entry.noun, -2, 2);
  if (term.has(Trait::kVerb)) score += 3;
  if (opens_object(next)) score += 3;
  if (previous.is_plural() && term.word->inflection == Inflection::kBase) score += 3;
  if (next.is_preposition() && !next.has(Trait::kOf)) score += 1;
  // "a $40 charge", but "orders over $40 ship"
  const bool is_counted = previous.amount && !previous.is_date() && previous.amount->value.bound == Bound::kExact &&
                          !previous.amount->within && entry.noun > 0;
  if (next.has(Trait::kOf) || next.mark == ':' || is_counted) score -= 3;
  return score < 2 ? 0 : score;
}

bool is_finite_auxiliary(TermSpan terms, std::size_t at) {
  return terms[at].is_auxiliary() && !terms[at].has(Trait::kNonfinite) && (at == 0 || !terms[at - 1].has(Trait::kTo));
}

// Whether a clause within the clause starts here: "if", "which", "after we".
bool opens_inner_clause(TermSpan terms, std::size_t at) {
  const Term& term = terms[at];
  if (term.has(Trait::kIf, Trait::kUnless)) return true;
  if (at == 0) return false;
  if (term.has(Trait::kRelative))
    return terms[at - 1].is_content() || terms[at - 1].mark == ',' || is_pronoun(terms[at - 1]);
  // "The items you return are checked."
  return term.has(Trait::kWe, Trait::kYou) && (terms[at - 1].is_word() || terms[at - 1].has(Trait::kMarked)) &&
         (can_be_verb(term_at(terms, at + 1)) || term_at(terms, at + 1).is_auxiliary()) && !is_adverb(terms[at - 1]);
}

// Takes the auxiliary at `at` into the group. Returns false where it is itself the verb.
bool take_auxiliary(TermSpan terms, std::size_t at, VerbGroup& group) {
  using enum Trait;
  const Term& term = terms[at];
  if (term.has(kPast)) group.tense = Tense::kPast;
  if (term.has(kCan)) group.stance = Stance::kMay;
  if (term.has(kMight)) group.stance = Stance::kMight;
  if (term.has(kMust, kNeed)) group.stance = Stance::kMust;
  if (term.has(kShould)) group.stance = Stance::kShould;
  group.copula = term.has(kBe);
  if (!term.has(kHave)) return true;
  std::size_t next = at + 1;
  while (term_at(terms, next).has(kNot) || is_adverb(term_at(terms, next))) ++next;
  const bool is_perfect =
      term_at(terms, next).has(kBe) || (term_at(terms, next).is_past_form() && !is_noun(term_at(terms, next + 1)));
  if (is_perfect && group.stance != Stance::kMust) group.tense = Tense::kPast;
  return is_perfect;
}

// Whether the word after "be" is the verb, as in "are returned", rather than what the subject is.
bool completes_be(TermSpan terms, std::size_t at) {
  using enum Trait;
  const Term& term = terms[at];
  if (term.has(kAllow, kRequire, kEither)) return true;
  const bool is_participle = term.has(kAble) || term.is_past_form();
  return is_participle && (term.has(kGain, kPrice, kPay) || !is_noun(term_at(terms, at + 1)));
}

void take_head(TermSpan terms, std::size_t at, VerbGroup& group) {
  using enum Trait;
  const Term& head = terms[at];
  group.head = at;
  group.end = at + 1;
  group.passive = (group.copula || head.has(kAble)) && !head.has(kEither);
  group.copula = false;
  if (group.stance != Stance::kPlain) return;
  if (head.has(kAllow, kAble)) group.stance = Stance::kMay;
  if (head.has(kRequire)) group.stance = Stance::kMust;
  if (head.has(kEither)) group.stance = Stance::kEither;
}

VerbGroup read_group(TermSpan terms, std::size_t at) {
  using enum Trait;
  VerbGroup group{.begin = at, .end = at + 1};
  while (group.begin > 0 && (terms[group.begin - 1].has(kNot, kPlease) ||
                             (terms[group.begin - 1].has(kNon) && terms[at].has(kAble, kEither))))
    --group.begin;
  const bool has_person = std::ranges::any_of(terms.first(group.begin), &Term::is_person);
  bool forbids = false;
  for (at = group.begin; at < terms.size(); ++at) {
    const Term& term = terms[at];
    const Term& next = term_at(terms, at + 1);
    if (term.has(kNot) && next.has(kUniversal, kOnly)) break;
    if (term.has(kNot) || (term.has(kNon) && !term_at(terms, at + 2).is_word())) {
      group.negated = !group.negated;
      forbids = at > 0 && terms[at - 1].has(kMust);
    } else if (term.is_auxiliary()) {
      group.end = at + 1;
      if (!take_auxiliary(terms, at, group)) break;
    } else if (term.has(kPlease)) {
      group.stance = Stance::kShould;
    } else if (is_adverb(term)) {
      continue;
    } else if (term.is_word() && (group.copula ? completes_be(terms, at) : !group.head || can_be_verb(term))) {
      take_head(terms, at, group);
      // "Guests are required to pay", but not "A receipt is required to return it".
      const bool is_modal = term.has(kAllow, kRequire) && next.has(kTo) && can_be_verb(term_at(terms, at + 2)) &&
                            (has_person || !group.passive);
      if (!is_modal && !(term.has(kAllow, kRequire) && next.has(kTo) && term_at(terms, at + 2).has(kBe, kHave))) break;
      group.head.reset();
      group.passive = false;
      ++at;
    } else {
      break;
    }
    if (!is_adverb(term)) group.end = std::max(group.end, at + 1);
  }
  // "Must not" forbids, and "need not" does not.
  if (forbids) group.stance = Stance::kMay;
  return group;
}

std::size_t find_finite(TermSpan terms, std::size_t start, bool skips_inner);

// The end of the verb of the inner clause at `at`.
std::size_t past_inner_clause(TermSpan terms, std::size_t at) {
  const auto comma = std::ranges::find(terms.subspan(at), ',', &Term::mark);
  const TermSpan inner = terms.first(at + static_cast<std::size_t>(comma - terms.subspan(at).begin()));
  if (terms[at].has(Trait::kIf, Trait::kUnless)) return inner.size();
  const std::size_t verb = find_finite(inner, at, false);
  return verb == inner.size() ? at + 1 : read_group(inner, verb).end;
}

std::size_t find_finite(TermSpan terms, std::size_t start, bool skips_inner) {
  constexpr int kSure = 7;
  std::size_t best = terms.size();
  int best_score = 0;
  for (std::size_t at = start; at < terms.size(); ++at) {
    if (terms[at].bracketed) continue;
    if (skips_inner &&
        (opens_inner_clause(terms, at) || (best_score > 1 && terms[at].has(Trait::kMarked, Trait::kBut)))) {
      if (best_score > 1) break;
      at = past_inner_clause(terms, at) - 1;
      continue;
    }
    if (is_finite_auxiliary(terms, at)) return at;
    if (best_score > 3 && (terms[at].has(Trait::kAnd) || terms[at].mark == ',')) break;
    const int score = verb_score(terms, start, at);
    if (score > best_score) std::tie(best, best_score) = std::pair(at, score);
    if (score >= kSure || (at == start && score > 3)) break;
  }
  return best;
}

}  // namespace

std::optional<VerbGroup> find_verb(TermSpan terms) {
  using enum Trait;
  std::size_t at = find_finite(terms, 0, true);
  // "Non-refundable" says as much as a clause.
  if (const std::size_t first = term_at(terms, 0).has(kNon, kNot) ? 1 : 0;
      at == terms.size() && term_at(terms, first).has(kAble, kEither) && !term_at(terms, first + 1).is_word())
    at = first;
  if (at >= terms.size()) return std::nullopt;
  VerbGroup group = read_group(terms, at);
  if (terms[at].is_past_form()) group.tense = Tense::kOpen;
  const bool is_bare = terms[at].has(kDo) ? !terms[at].key.ends_with('s') && !terms[at].has(kPast)
                                          : terms[at].is_word() && terms[at].word->inflection == Inflection::kBase;
  if (group.begin == 0 && is_bare && group.stance == Stance::kPlain && group.tense == Tense::kPresent)
    group.stance = Stance::kOrder;
  return group;
}

// A bare past form may as well be a participle: "items bought online".
bool is_clause(TermSpan terms) {
  const std::optional<VerbGroup> verb = find_verb(terms);
  return verb && (verb->tense != Tense::kOpen || verb->negated || (verb->begin > 0 && verb->end == terms.size()));
}

bool is_inner_verb(TermSpan terms, std::size_t at) {
  const Term& term = terms[at];
  if (at == 0 || !can_be_verb(term) || term.hyphenated) return false;
  const Term& previous = terms[at - 1];
  const Term& next = term_at(terms, at + 1);
  if (previous.has(Trait::kWe, Trait::kYou, Trait::kAsker, Trait::kPronoun, Trait::kRelative) &&
      !previous.has(Trait::kPointer))
    return at == 1 || !terms[at - 2].is_word() || term.word->entry.noun == 0 || !is_noun(next);
  if (term.is_past_form()) return !is_noun(next);
  if (term.word->inflection == Inflection::kIng)
    return opens_object(next) || (previous.is_plural() && next.is_preposition());
  if (previous.has(Trait::kTo))
    return term.word->inflection == Inflection::kBase &&
           (opens_object(next) || term.word->entry.verb >= term.word->entry.noun);
  return previous.is_auxiliary() && !previous.has(Trait::kBe, Trait::kHave);
}

}  // namespace warrant::claims::prose
