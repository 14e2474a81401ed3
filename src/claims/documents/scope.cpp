#include "claims/documents/scope.h"

#include <algorithm>

#include "claims/documents/amounts.h"
#include "claims/documents/vocabulary.h"

namespace warrant::claims::prose {
namespace {

bool speaks_of_text(TermSpan subject) {
  return std::ranges::any_of(subject, [](const Term& term) { return term.has(Trait::kSection); });
}

// Whether a subject is the reader, or something that the statement has named.
bool is_about(TermSpan subject, const Statement& statement) {
  return std::ranges::all_of(subject, [&](const Term& term) {
    return !term.is_content() || term.party != Party::kNone || term.has(Trait::kGeneric, Trait::kSection) ||
           has_word(statement.terms, term);
  });
}

// "That is for members.", "Not in winter.", "Vans are not covered by this.", "Offer valid until May."
bool comments_on_previous(TermSpan other, const std::optional<VerbGroup>& verb) {
  using enum Trait;
  if (other.size() > 1 && other[0].has(kSection) && other[1].has(kGoverning, kOnly, kNot)) return true;
  if (!verb) return other.front().has(kNot, kOnly, kIf);
  if (verb->begin != 1 || !other.front().has(kPointer)) return verb->negated && other.back().has(kPointer);
  const bool is_narrowed = verb->end < other.size() && (other[verb->end].is_preposition() || other[verb->end].has(kIf));
  return verb->negated || has_trait(other, kOnly) || (verb->copula && is_narrowed);
}

// "We will lend you a phone", which the next sentence may call by any name.
bool is_promise(const Statement& statement) {
  return !statement.negated && statement.stance != Stance::kMust && statement.family != Family::kPrice &&
         std::ranges::any_of(statement.terms,
                             [](const Term& term) { return term.in_subject && term.has(Trait::kWe, Trait::kYou); });
}

bool is_a_grant(const Statement& statement) {
  using enum Trait;
  const bool is_free =
      std::ranges::any_of(statement.terms, [](const Term& term) { return term.amount && term.amount->is_free; });
  if (statement.negated || statement.stance == Stance::kMust || statement.stance == Stance::kShould) return false;
  const bool is_paid_for =
      std::ranges::any_of(statement.terms,
                          [](const Term& term) { return term.in_subject && term.party == Party::kWe; }) &&
      statement.family != Family::kPrice && !(has_trait(statement.terms, kStake) && statement.main_verb() == nullptr);
  return statement.stance == Stance::kMay || statement.stance == Stance::kEither ||
         statement.stance == Stance::kDeadline || is_free || is_paid_for || statement.family == Family::kGain ||
         statement.family == Family::kInclude || has_trait(statement.terms, kBenefit) ||
         has_trait(statement.terms, kAllow);
}

// Whether some words speak of what the statement grants, or of nothing in particular.
bool takes_up(TermSpan words, const Statement& statement) {
  return is_about(words, statement) || std::ranges::any_of(words, [&](const Term& term) {
           return term.is_word() && term.party == Party::kNone && !term.is_pervasive &&
                  !term.has(Trait::kLight, Trait::kFrame, Trait::kRate, Trait::kRequire) &&
                  has_word(statement.terms, term);
         });
}

// "Phone support" after "email support", or "GPS units" after "child seats", is another offer.
bool names_a_sibling(TermSpan subject, const Statement& statement) {
  if (subject.size() < 2 || !std::ranges::all_of(subject, &Term::is_word) || has_word(statement.terms, subject.front()))
    return false;
  return std::ranges::any_of(statement.terms, [&](const Term& head) {
    const bool is_modified =
        &head != statement.terms.data() && (&head - 1)->phrase == head.phrase && (&head - 1)->is_word();
    return head.is_word() && head.is_head && is_modified &&
           (same_word(head, subject.back()) || (head.in_subject && subject.back().is_plural() &&
                                                (subject.front().is_name || is_concrete(subject.back()))));
  });
}

// Whether a sentence points back to a grant in order to hedge it: "This depends on space.", "You lose it if you pay
// late.", "You qualify after a year."
bool hedges(TermSpan other, const VerbGroup& verb) {
  using enum Trait;
  const TermSpan subject = other.first(verb.begin);
  const auto is_bare_pointer = [&](const Term& term) {
    const bool ends_phrase = &term == &other.back() || !(&term + 1)->is_content() || (&term + 1)->has(kSection) ||
                             (verb.head && &term + 1 == &other[*verb.head]);
    return term.has(kPointer) && ends_phrase && !term.has(kOtherwise) &&
           (&term == other.data() || !term.has(kRelative) || (&term - 1)->is_preposition()) &&
           (&term == other.data() || !(&term - 1)->has(kAfter));
  };
  const bool is_its_subject =
      speaks_of_text(subject) && subject.front().has(kDefinite, kPointer) && subject.size() == 2;
  const bool is_qualified = has_trait(other, kGoverning) && is_about(subject, {}) &&
                            (!verb.head || other[*verb.head].has(kGoverning, kLight));
  // "The warranty does not cover screens" leaves the warranty as it is.
  const bool is_its_extent = is_its_subject && subject.front().has(kDefinite) && verb.head &&
                             other[*verb.head].has(kInclude) && !has_trait(other, kOnly);
  if (has_trait(other, kContinuing) || is_its_extent) return false;
  if (!is_its_subject && !is_qualified && std::ranges::none_of(other, is_bare_pointer) &&
      !(subject.size() == 1 && subject[0].has(kPronoun)))
    return false;
  const bool is_of_time = is_its_subject && std::ranges::any_of(other, &Term::is_date);
  const bool is_narrowed =
      verb.copula && !subject.empty() && !subject[0].has(kPronoun) &&
      std::ranges::any_of(other.subspan(verb.end), [](const Term& term) { return term.has(kFor, kOf); });
  return is_of_time || is_narrowed || has_trait(other, kHinging) ||
         (is_qualified && subject.size() <= 2 && verb.end < other.size()) ||
         (!subject.empty() && !subject[0].has(kPronoun) &&
          ((verb.negated && !(is_its_subject && verb.passive && verb.stance == Stance::kMay)) ||
           verb.stance == Stance::kMust || has_trait(other, kIf)));
}

// What follows a grant and demands or restricts gives its terms, unless it is plainly about something else: "You can
// return items. Items must be unused."
bool sets_terms(TermSpan other, const VerbGroup& verb, const Statement& statement) {
  using enum Trait;
  if (!is_a_grant(statement) || other.front().has(kNo)) return false;
  const TermSpan subject = other.first(verb.begin);
  const TermSpan rest = other.subspan(verb.end);
  const bool governs = verb.head && other[*verb.head].has(kGoverning);
  const bool offers = governs || !verb.head || other[*verb.head].has(kGain, kInclude, kAllow, kLight);
  if (hedges(other, verb) || (has_trait(subject, kHinging) && has_trait(other, kRestricting))) return true;
  if (governs && other[*verb.head].has(kHinging) && subject.size() <= 2) return true;
  if (verb.negated) return governs && takes_up(rest, statement);
  if (has_trait(other, kOnly)) return !names_a_sibling(subject, statement) && (offers || takes_up(subject, statement));
  const bool is_minimum = governs && std::ranges::any_of(subject, [](const Term& term) {
                            return term.has(kMinimum) || (term.amount && term.amount->value.bound == Bound::kAtLeast);
                          });
  // "To claim it, send us the bill."
  const bool has_purpose =
      other.front().has(kTo) ||
      (rest.size() > 1 && std::ranges::any_of(rest.last(2), [](const Term& term) { return term.has(kGoverning); }));
  // "Just show your card.", "Please ask us first."
  if (verb.begin == 0 && (verb.stance == Stance::kOrder || verb.stance == Stance::kShould))
    return std::ranges::none_of(other, &Term::is_money) &&
           (std::ranges::count_if(rest, &Term::is_word) <= 2 || takes_up(rest, statement));
  if (verb.stance != Stance::kMust && !is_minimum) return false;
  if (has_purpose || has_trait(other, kBefore) || (!subject.empty() && subject.back().has(kPronoun))) return true;
  const bool is_required = is_minimum || (verb.head && verb.passive && other[*verb.head].has(kRequire));
  if (is_required) return takes_up({std::ranges::find_if(rest, &Term::is_preposition), rest.end()}, statement);
  // A sum that falls due is a rule of its own, and so is what is needed for another purpose.
  const TermSpan purpose(
      std::ranges::adjacent_find(
          rest, [](const Term& a, const Term& b) { return a.has(kTo) && b.is_word() && b.word->entry.verb > 0; }),
      rest.end());
  if ((has_trait(subject, kPrice) || has_trait(subject, kStake)) && !is_about(subject, statement)) return false;
  if (!purpose.empty() && !takes_up(purpose, statement) && !has_trait(purpose, kPronoun) &&
      !has_trait(purpose, kGoverning))
    return false;
  // "The vehicle must be roadworthy" has no other thing to be about.
  const TermSpan head(subject.begin(), std::ranges::find_if(subject, &Term::is_preposition));
  const bool is_general = std::ranges::all_of(
      head, [](const Term& term) { return !term.is_word() || term.is_theme || term.has(kAsking, kGoverning); });
  return is_general || takes_up(head, statement) || subject.front().has(kDefinite, kPointer, kPossessive);
}

// "Once it has ended, give us notice" and "Except in an emergency, we give notice" have their condition for themselves.
bool is_a_rule_of_its_own(TermSpan other, bool has_verb) {
  using enum Trait;
  if (has_trait(other.subspan(1), kExcepting)) return false;
  const auto words =
      std::ranges::count_if(TermSpan(std::ranges::find(other, ',', &Term::mark), other.end()), &Term::is_content);
  if (other.front().has(kIf)) return !has_verb && words > 0;
  return other.front().has(kUnless) && words > 2 && std::ranges::count(other, ',', &Term::mark) == 1;
}

}  // namespace

bool Condition::is_met(TermSpan claimed) const {
  const auto is_there = [&](const Term& word) {
    return std::ranges::any_of(claimed, [&](const Term& term) {
      const bool same = word.amount ? term.amount && compare_amounts(*term.amount, *word.amount) == Agreement::kSame
                                    : same_word(term, word) ||
                                          (are_near(term, word) && !term.is_person() && (term.is_verb || word.is_verb));
      return same && is_denied(term) == is_denied(word);
    });
  };
  const bool has_its_figure =
      std::ranges::any_of(words, [&](const Term& word) { return word.amount && is_there(word); });
  // A condition is stated without every word of it, so long as each thing that it asks for is.
  const auto is_spare = [&](const Term& word) {
    using enum Trait;
    if (!word.is_word() || word.negated || word.is_name || word.has(kRestrictive, kWithdrawn, kCase)) return false;
    if (word.is_verb) return word.has(kSlight, kMild, kColourless) && (!word.has(kAct) || has_its_figure);
    return word.has(kEmpty, kGoverning) ||
           (word.word->entry.noun + word.word->entry.verb + word.word->entry.adjective == 0 &&
            word.word->entry.adverb > 0) ||
           (has_its_figure && word.is_head &&
            (word.is_theme || word.has(kBusiness, kVague, kPatron) || word.word->inflection == Inflection::kIng));
  };
  const bool has_weighty = !std::ranges::all_of(words, is_spare);
  const auto is_said = [&](const Term& word) { return is_there(word) || (has_weighty && is_spare(word)); };
  const auto member_is_said = [&](const Term& one) {
    return std::ranges::all_of(
        words, [&](const Term& each) { return each.list != one.list || each.member != one.member || is_said(each); });
  };
  return std::ranges::all_of(words, [&](const Term& word) {
    if (word.list < 0) return is_said(word);
    return std::ranges::any_of(words,
                               [&](const Term& other) { return other.list == word.list && member_is_said(other); });
  });
}

std::optional<Terms> limit_set_by(TermSpan other, bool contrasts, Reach reach, const Statement& statement) {
  using enum Trait;
  contrasts = contrasts || (!other.empty() && other.front().has(kBut));
  other = trimmed(other);
  if (other.empty()) return std::nullopt;
  const std::optional<VerbGroup> verb = find_verb(other);
  if (!contrasts && is_a_rule_of_its_own(other, verb.has_value())) return std::nullopt;
  const TermSpan subject = verb ? other.first(verb->begin) : other.first(1);
  const bool governs = verb && verb->head ? other[*verb->head].has(kGoverning) : has_trait(other, kGoverning);
  const bool denies = verb ? verb->negated : other.front().has(kNot);
  const bool excepts = has_trait(other, kExcepting) || has_trait(other, kWithdrawn);
  const bool restricts = has_trait(other, kRestricting);
  const bool is_about_text = speaks_of_text(subject) && (subject.size() <= 4 || has_trait(subject, kFollowing));
  const bool is_about_this = is_about_text || (subject.size() == 1 && subject.front().has(kPointer));
  // "The discount is for weekdays only", a little further on.
  if (reach == Reach::kParagraph) {
    const bool is_named = subject.size() > 1 && subject.front().has(kDefinite, kPointer) && subject.back().is_word() &&
                          has_word(statement.terms, subject.back());
    reach = is_named ? Reach::kNext : Reach::kSection;
  }
  if (reach == Reach::kSection && (!is_about_text || !(has_trait(subject, kPointer) || has_trait(subject, kFollowing))))
    return std::nullopt;

  const bool is_elliptic =
      (subject.empty() && (governs || (verb && verb->head && other[*verb->head].has(kInclude) && denies))) ||
      other.front().has(kUnless) ||
      (!verb && (other.front().has(kOnly, kIf, kExcepting) || other.back().has(kOnly) || governs));
  const bool states_purpose = other.size() > 2 && other.front().has(kTo) && has_trait(other.first(3), kGoverning);
  const bool points_back =
      contrasts || is_about_this || is_elliptic || states_purpose || other.front().has(kPointer, kPronoun);
  const bool is_general = std::ranges::any_of(statement.terms, &Term::universal);
  const bool repeats_verb = statement.main_verb() != nullptr ? has_word(other, *statement.main_verb()) : governs;
  const bool opposes = denies != statement.negated && (contrasts || is_general) && repeats_verb;
  const bool is_near = reach == Reach::kNext || reach == Reach::kNextParagraph;
  const bool is_limit =
      opposes || (is_near && comments_on_previous(other, verb)) || (is_near && contrasts) ||
      (is_near && governs && has_trait(other, kOnly) &&
       (other.front().has(kOnly) || is_about(subject, statement) ||
        (reach == Reach::kNext && is_promise(statement)))) ||
      (contrasts && governs) ||
      (reach == Reach::kNext && governs && denies && verb && is_about(other.subspan(verb->end), {})) ||
      (reach == Reach::kNext && verb && sets_terms(other, *verb, statement)) ||
      (reach == Reach::kNext && is_a_grant(statement) &&
       (other.front().has(kHinging) ||
        (has_trait(other, kHinging) && std::ranges::count(other, ':', &Term::mark) != 0))) ||
      has_trait(other, kExcepting) || (points_back && (restricts || (governs && denies))) ||
      ((is_about_this || is_elliptic) && (governs || excepts)) || (is_near && is_elliptic && denies && subject.empty());
  if (!is_limit) return std::nullopt;

  const bool is_exception = denies || has_trait(other, kExcepting) || other.front().has(kUnless);
  Terms words;
  for (Term term : phrases_of(other)) {
    const bool is_framing =
        term.has(kGoverning, kRestricting, kSection, kExcepting, kLight, kGain, kGeneric, kMinimum) ||
        (term.has(kAllow) && (term.is_verb || term.is_past_form() || term.word->entry.noun == 0)) ||
        term.party != Party::kNone || term.has(kHinging);
    if (!term.is_content() || (is_framing && !term.has(kWithdrawn)) || has_word(statement.terms, term)) continue;
    if (is_exception) term.zone = Zone::kUnless, term.negated = false;
    if (is_exception || !term.alternative) term.list = -1;
    words.push_back(std::move(term));
  }
  // Beside words that say what is asked, these go without saying: "show a receipt", "move 40 miles from the gym".
  const auto is_unsaid = [](const Term& term) {
    return !term.negated && (term.has(kBusiness, kOrdering) || (term.has(kColourless, kRoutine) && term.is_verb));
  };
  if (std::ranges::any_of(words, [&](const Term& term) { return !is_unsaid(term) && !term.has(kManner, kMeans); }))
    std::erase_if(words, is_unsaid);
  // "Conditions apply" names none, and so cannot be met in other words.
  if (words.empty() && (is_exception || other.front().has(kHinging)))
    words.emplace_back(term_of_class(kWithdrawn)).zone = Zone::kUnless;
  return words.empty() ? std::nullopt : std::optional(words);
}

Terms occasion_of(const Statement& statement, const Statement& before, bool in_one_sentence) {
  using enum Trait;
  const auto is_vague = [](const Term& term) {
    return !term.is_word() || term.party != Party::kNone || term.has(kLight, kGeneric, kPrice, kRate) ||
           (term.has(kColourless) && term.is_verb && term.zone == Zone::kIf && !term.is_past_form());
  };
  const bool is_bare_fee = statement.family == Family::kPrice && std::ranges::all_of(statement.terms, is_vague);
  const bool has_new_subject = std::ranges::none_of(statement.terms, [&](const Term& term) {
    return term.in_subject && !is_vague(term) && !term.has(kBenefit) && term.is_head;
  });
  Terms words;
  if (leans(statement) ||
      (has_trait(statement.clause.main, kNot) && has_trait(statement.terms, kWe) && before.clause.attached.empty() &&
       !has_trait(before.clause.main, kIf)) ||
      !(is_bare_fee || (in_one_sentence && has_new_subject)))
    return words;
  for (const Term& term : before.terms) {
    const bool narrows =
        term.zone == Zone::kIf || (term.in_subject && (is_bare_fee || term.slot == Slot::kAdjunct || !term.is_head));
    if ((narrows || (is_bare_fee && term.slot == Slot::kVerb && !before.negated)) && (term.amount || !is_vague(term)))
      words.push_back(term);
  }
  return words;
}

}  // namespace warrant::claims::prose
