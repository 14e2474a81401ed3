#include "claims/documents/leftovers.h"

#include "claims/documents/amounts.h"
#include "claims/documents/structure.h"

namespace warrant::claims::prose {

bool Leftovers::may_add(const Term& term) const {
  using enum Trait;
  if (alignment_.covers_days && names_days(term)) return true;
  if (term.has(kPronoun) && term.in_subject && !source_.has_subject) return !around_.is_note;
  // "It" is what was asked about.
  if (term.has(kPronoun)) {
    return std::ranges::any_of(source_.terms, [&](const Term& each) {
      return each.in_subject && each.is_head && !is_paired(each) && each.party == Party::kNone &&
             has_word(claim_.asked, each);
    });
  }
  if (is_idle(term, claim_, source_)) return true;
  const auto is_condition = [&](const Term& each) {
    const bool same = term.amount ? each.amount && compare_amounts(*term.amount, *each.amount) == Agreement::kSame
                                  : same_word(term, each);
    return same && each.negated == term.negated && (each.zone == Zone::kUnless) == (term.zone == Zone::kUnless) &&
           (!term.exclusive || each.exclusive);
  };
  if (std::ranges::any_of(around_.conditions, is_condition)) return term.slot != Slot::kVerb || !source_.has_verb;
  if (term.amount || term.negated || term.exclusive || term.zone == Zone::kUnless || term.link == Link::kMarked)
    return false;
  if (term.list >= 0 && !phrase_is_paired(claim_, term.phrase)) return false;

  // "on the Enterprise plan", under the heading "Enterprise"
  const auto is_its_condition = [&](const Term& each) {
    return each.phrase == term.phrase && !each.is_head && has_word(around_.conditions, each);
  };
  if (term.has(kKind) && term.is_head && std::ranges::any_of(claim_.terms, is_its_condition)) return true;
  if (has_word(around_.topics, term)) {
    if (!source_.has_subject || phrase_is_paired(claim_, term.phrase) || term.anchor) return true;
    return !term.has(kBenefit) && (term.slot != Slot::kVerb || source_.main_verb() == nullptr) &&
           term.slot != Slot::kComplement;
  }
  // "Riders must be 16", where the page says "you".
  if (term.has(kPatron) && !term.on_page && term.is_head && term.link != Link::kPer)
    return std::ranges::none_of(source_.terms, [&](const Term& each) {
      return each.is_person() && each.party == Party::kNone && !is_paired(each);
    });
  return false;
}

// A duty or a ban holds for some as it does for all. To say that a grant or a price covers a case promises something,
// so there the case has to be one that the page is speaking of.
bool Leftovers::narrows(const Term& term) const {
  using enum Trait;
  if (!term.is_word() || term.negated || term.exclusive || around_.is_note || term.link == Link::kPer ||
      term.has(kReckoning, kWithdrawn) || term.slot == Slot::kVerb || term.zone == Zone::kUnless)
    return false;
  const bool is_beside = any_paired(claim_, [&](const Term& each) { return each.phrase == term.phrase; });
  if ((term.list >= 0 || term.anchor || term.link == Link::kMarked) && !is_beside) return false;
  const bool modifies = !term.is_head && is_beside;
  const bool is_case = term.zone == Zone::kIf || term.in_subject || term.link == Link::kFor;
  // "The fee" is that of the sentence before, with all that was said of it there.
  const bool points_back = std::ranges::any_of(source_.terms, [&](const Term& each) {
    return each.definite && each.is_head && has_word(around_.previous, each);
  });
  const bool sets_apart = term.has(kRestrictive, kRate, kBenefit) || term.is_person();
  if (sets_apart)
    return points_back && has_word(around_.previous, term) && has_word(around_.nearby, term) && (is_case || modifies);
  if (term.is_theme || has_word(around_.nearby, term)) {
    // Not as one more thing that is given, nor as what has the price.
    const bool is_object =
        term.slot == Slot::kPatient && claim_.family == Family::kNone && claim_.main_verb() != nullptr;
    const bool is_priced = term.is_head && term.in_subject && term.slot != Slot::kAdjunct && source_.has_money() &&
                           source_.has_subject && !is_beside && !has_word(around_.nearby, term);
    return !is_priced && (is_case || modifies || is_object ||
                          (term.is_head && !is_beside && (term.link == Link::kPlace || term.link == Link::kTo)) ||
                          (!term.is_head && term.slot == Slot::kAdjunct));
  }
  if (!is_case || term.is_name || term.on_page || source_.has_money()) return false;
  const bool restricts = source_.negated ? source_.stance != Stance::kMust : source_.stance == Stance::kMust;
  return restricts && claim_.negated == source_.negated && (modifies || term.slot == Slot::kAdjunct);
}

// Whether what is said of a list is said of each member.
bool Leftovers::distributes(const Term& member) const {
  if (member.zone == Zone::kUnless || member.link == Link::kMarked || member.negated) return false;
  // Qualities and bounds that are joined by "and" all hold of one thing: "clean and dry items", "up to 23 kg and 158
  // cm".
  const auto is_quality = [&](const Term& each) {
    if (each.list != member.list) return false;
    if (each.amount) return each.amount->value.bound != Bound::kExact;
    return each.is_word() && each.is_head && each.slot != Slot::kVerb && !each.has(Trait::kRestrictive) &&
           (each.is_verb || each.word->entry.adjective > each.word->entry.noun);
  };
  const bool is_asserted =
      member.zone == Zone::kMain && !source_.negated &&
      (member.slot == Slot::kComplement || (source_.stance == Stance::kMust && !member.in_subject));
  if (!member.alternative && !is_asserted && std::ranges::any_of(source_.terms, is_quality)) return false;
  if (member.zone == Zone::kIf || member.link == Link::kWith || member.anchor) return member.alternative;
  if (member.in_subject)
    return member.slot != Slot::kAdjunct || member.alternative || member.link == Link::kFor ||
           member.link == Link::kTo || (member.is_name && member.link == Link::kPlace);
  if (member.link == Link::kFrom && member.alternative && source_.stance != Stance::kMust) return true;
  if (source_.negated) return member.alternative || member.slot == Slot::kAdjunct || member.slot == Slot::kPatient;
  return !member.alternative || source_.stance == Stance::kMay || source_.stance == Stance::kEither ||
         member.link == Link::kFor ||
         (member.slot == Slot::kAdjunct && member.link == Link::kTo && source_.has_money());
}

bool Leftovers::drops_member(const Term& term) const {
  const auto in_other_member = [&](const Term& each) { return each.list == term.list && each.member != term.member; };
  if (term.list < 0 || !distributes(term) || !any_paired(source_, in_other_member)) return false;
  if (any_paired(claim_, [](const Term& each) { return each.exclusive; })) return false;
  // The last noun may belong to every member, so "Gold members" leaves "Platinum" out whole.
  const bool is_last = std::ranges::none_of(
      source_.terms, [&](const Term& each) { return each.list == term.list && each.member > term.member; });
  const bool lends_head = is_last && any_paired(source_, [&](const Term& each) {
                            return in_other_member(each) && each.is_head && !each.is_plural();
                          });
  return !any_paired(source_, [&](const Term& each) {
    return each.list == term.list && each.member == term.member && !(lends_head && each.is_head);
  });
}

// How, where and by when a routine thing is done is detail. What may be done is not done at any time.
bool Leftovers::is_detail(const Term& term) const {
  using enum Trait;
  const bool is_free =
      std::ranges::any_of(source_.terms, [](const Term& each) { return each.amount && each.amount->is_free; });
  const bool is_limited = std::ranges::any_of(source_.terms, &Term::exclusive);
  if (claim_.negated || source_.negated || term.zone != Zone::kMain || term.negated || term.fronted) return false;
  if (term.has(kManner)) return term.span.begin != 0 || !term.in_subject;  // "Fixed" may be the name of a plan.
  if (term.in_subject || term.slot != Slot::kAdjunct || term.link == Link::kMarked || is_limited ||
      phrase_is_paired(source_, term.phrase))
    return false;
  const auto in_phrase = [&](auto wanted) {
    return std::ranges::any_of(source_.terms,
                               [&](const Term& each) { return each.phrase == term.phrase && wanted(each); });
  };
  const bool is_routine = std::ranges::any_of(
      source_.terms, [](const Term& each) { return each.slot == Slot::kVerb && each.has(kRoutine); });
  const bool is_bargain = std::ranges::any_of(
      source_.terms, [](const Term& each) { return each.amount && !each.is_duration() && !each.is_date(); });
  if (in_phrase(
          [&](const Term& each) { return each.is_head && (each.has(kMeans) || (is_routine && each.has(kVenue))); })) {
    return term.link != Link::kFor && !is_bargain && (is_routine || source_.main_verb() != nullptr) &&
           !in_phrase([](const Term& each) { return each.has(kRestrictive) || each.amount; });
  }
  if (is_routine && term.link == Link::kPlace && source_.stance == Stance::kPlain && !is_bargain && !term.anchor &&
      !in_phrase([](const Term& each) { return !each.has(kMilestone); }) &&
      std::ranges::none_of(claim_.terms, &Term::is_duration))
    return true;
  // "We will call you to arrange a visit."
  const auto purpose = std::ranges::find_if(
      source_.terms, [](const Term& each) { return each.is_verb && each.link == Link::kFor && !each.in_subject; });
  if (is_routine && source_.stance == Stance::kPlain && !is_bargain && purpose != source_.terms.end() && !term.amount &&
      !is_paired(*purpose) &&
      (term.phrase == purpose->phrase || (term.phrase == purpose->phrase + 1 && term.link == Link::kNone)))
    return true;
  const bool is_time = in_phrase(
      [](const Term& each) { return each.amount && (each.amount->within || each.amount->value.date.second >= 0); });
  if (!is_time || is_free || term.governor >= 0) return false;
  return (source_.stance == Stance::kMust && term.is_duration() && !is_bargain) ||
         (source_.stance == Stance::kPlain && is_routine);
}

// "A $750 design fee is kept if you cancel" holds without the name of the fee.
bool Leftovers::names_the_fee(const Term& term) const {
  using enum Trait;
  if (!term.is_word() || term.is_head || term.negated || term.zone != Zone::kMain || source_.negated ||
      term.is_past_form() || term.has(kRestrictive, kRate, kNotice, kReckoning) || term.is_person() || term.is_name)
    return false;
  const auto in_phrase = [&](auto wanted) {
    return std::ranges::any_of(source_.terms,
                               [&](const Term& each) { return each.phrase == term.phrase && wanted(each); });
  };
  return in_phrase([&](const Term& each) { return each.amount && &each < &term && is_paired(each); }) &&
         in_phrase([&](const Term& each) {
           return each.is_head && each.has(kPrice) && &each > &term && is_paired(each) &&
                  !alignment_.twin(each)->is_verb;
         }) &&
         any_paired(source_, [&](const Term& each) {
           return each.phrase != term.phrase && each.is_word() && !each.has(kLight, kGeneric, kRate, kPrice) &&
                  each.party == Party::kNone;
         });
}

// Who must show a government ID must show an ID, and who is sent a text reminder is sent a reminder.
bool Leftovers::only_describes(const Term& term) const {
  using enum Trait;
  if (!term.is_word() || term.is_head || term.negated || term.exclusive || term.zone != Zone::kMain ||
      term.in_subject || term.fronted || term.anchor || source_.negated || claim_.negated || term.is_person() ||
      term.has(kRestrictive, kRate, kReckoning, kMinimum, kMaximum) ||
      std::ranges::any_of(claim_.terms, [](const Term& each) { return each.exclusive || each.universal; }))
    return false;
  const bool has_head = any_paired(source_, [&](const Term& each) {
    return each.phrase == term.phrase && each.is_head && &each > &term &&
           !each.has(kPrice, kBenefit, kGeneric, kWarning);
  });
  const bool has_figure = std::ranges::any_of(
      source_.terms, [&](const Term& each) { return each.amount && (each.phrase == term.phrase || each.is_money()); });
  if (!has_head || has_figure) return false;
  if (source_.stance == Stance::kMust)
    return term.slot == Slot::kPatient && claim_.stance == Stance::kMust &&
           std::ranges::any_of(source_.terms, [](const Term& each) {
             return each.slot == Slot::kVerb && each.has(kRequire, kColourless);
           });
  return source_.stance == Stance::kPlain && (term.link == Link::kTo || term.has(kMeans)) &&
         std::ranges::any_of(source_.terms,
                             [](const Term& each) { return each.slot == Slot::kVerb && each.has(kRoutine); });
}

bool Leftovers::may_drop(const Term& term) const {
  using enum Trait;
  if (alignment_.covers_days && names_days(term)) return true;
  if (term.has(kPronoun)) return term.in_subject && !around_.topics.empty() && around_.previous.empty();
  if (term.zone == Zone::kAside || is_idle(term, source_, claim_) || drops_member(term) || is_detail(term) ||
      names_the_fee(term) || only_describes(term))
    return true;
  // A label that only names the topic: "Pickup: Orders are held for 10 days."
  if (term.fronted && term.zone == Zone::kMain && term.link == Link::kNone && term.is_word() &&
      has_word(around_.topics, term))
    return true;
  if (term.anchor) {
    const auto is_anchor = [](const Term& each) { return each.anchor; };
    if (!term.amount && std::ranges::none_of(claim_.terms, is_anchor) && !any_paired(source_, is_anchor))
      return term.has(kMilestone, kGeneric, kPronoun);
  }
  // "Families with two children" are "you, with two children".
  if (term.has(kPatron) && term.in_subject && term.is_head && term.slot != Slot::kAdjunct && !term.negated &&
      !term.exclusive)
    return any_paired(source_,
                      [&](const Term& each) {
                        const Term& twin = *alignment_.twin(each);
                        return each.in_subject &&
                               (!twin.in_subject || !twin.is_head || twin.is_verb || twin.slot == Slot::kAdjunct);
                      }) &&
           std::ranges::none_of(claim_.terms, [&](const Term& each) {
             return each.is_person() && each.party == Party::kNone && !is_paired(each) && !each.has(kAnybody);
           });
  // What opens at nine every day opens at nine.
  const auto is_figure = [](const Term& each) { return each.amount && !each.is_date(); };
  if (term.has(kRate) && term.is_head && std::ranges::none_of(source_.terms, is_figure) && !source_.negated &&
      any_paired(source_, [](const Term& each) { return each.is_date() && each.amount->value.date.second >= 0; }) &&
      term.key == term_of_class(kRate).key)
    return true;
  // What costs $5 a month is not free.
  const auto is_called_free = [](const Pair& pair) { return pair.changed && pair.claimed->amount->is_free; };
  if (term.has(kRate) && term.is_head && std::ranges::any_of(alignment_.pairs, is_called_free)) return true;
  // One end of opening hours holds without the other.
  if (term.is_date() && term.amount->side != Side::kPoint && !source_.negated && claim_.negated == source_.negated)
    return any_paired(source_, [&](const Term& each) {
      return each.is_date() && std::abs(each.phrase - term.phrase) == 1 && each.amount->side != term.amount->side &&
             each.amount->side != Side::kPoint && alignment_.twin(each)->amount->side == each.amount->side &&
             (each.amount->value.weekday < 0) == (term.amount->value.weekday < 0);
    });
  // "There is a fee" holds without the amount.
  if (term.is_money() && !term.amount->is_free && term.amount->value.bound == Bound::kExact && !claim_.has_money() &&
      !source_.negated)
    return source_.family == Family::kPrice && claim_.family != Family::kGain && term.zone == Zone::kMain &&
           term.link == Link::kNone && (claim_.family == Family::kPrice || has_trait(claim_.terms, kPrice));
  return false;
}

// What is granted only if something holds is granted if it does. That we ship to Canada only does mean that we ship
// there.
bool Leftovers::drops_only(const Term& term) const {
  if (!term.exclusive || std::ranges::any_of(claim_.terms, &Term::exclusive) ||
      demands_the_condition(claim_, source_, alignment_))
    return false;
  if (std::ranges::any_of(claim_.terms, [](const Term& each) { return each.universal && each.in_subject; }))
    return true;
  return source_.negated || source_.stance == Stance::kMight;
}

}  // namespace warrant::claims::prose
