// The words of Leftovers that say nothing, on whichever side they stand.
#include "claims/documents/leftovers.h"
#include "claims/documents/structure.h"

namespace warrant::claims::prose {

// "You can rent a locker for an extra $5" and "A locker is $5".
bool Leftovers::is_said_by_price(const Term& term, const Statement& own, const Statement& other) const {
  using enum Trait;
  const auto is_price = [](const Term& each) {
    return each.is_money() && each.zone == Zone::kMain && each.amount->value.bound == Bound::kExact;
  };
  if (term.zone != Zone::kMain || !any_paired(own, is_price)) return false;
  if (term.has(kSupplementary))
    return &term != &own.terms.back() && is_price(*(&term + 1)) && !(&term + 1)->in_subject &&
           (has_trait(other.terms, kSurcharge) || has_word(around_.topics, term));
  // To rent is not to buy.
  const auto acquires = [&](const Term& each) {
    return each.has(kAcquiring) && !each.has(kLight, kColourless, kPay) && !is_paired(each);
  };
  const bool acts = term.is_verb || (term.is_word() && term.word->inflection == Inflection::kIng && term.is_head);
  return term.has(kAcquiring) && acts && std::ranges::none_of(other.terms, acquires) &&
         (other.main_verb() == nullptr || other.main_verb()->has(kMild, kPay) || is_paired(*other.main_verb())) &&
         any_paired(own, [](const Term& each) { return each.is_word() && !each.has(kRate, kPrice); }) &&
         !has_trait(other.terms, kBenefit);
}

// "Give 30 days' notice" and "tell us 30 days ahead".
bool Leftovers::only_gives_notice(const Term& term, const Statement& own, const Statement& other) const {
  using enum Trait;
  const auto is_notice = [](const Statement& statement, const Term& time) {
    return std::ranges::any_of(statement.terms,
                               [&](const Term& each) { return each.has(kWarning) && each.phrase == time.phrase; });
  };
  return term.has(kWarning, kBefore, kTelling) && any_paired(own, [&](const Term& time) {
           if (!time.is_duration()) return false;
           const Term& twin = *alignment_.twin(time);
           if (term.has(kWarning))
             return term.phrase == time.phrase && twin.amount->ahead &&
                    (has_trait(other.terms, kTelling) || has_trait(other.terms, kNotice));
           return time.amount->ahead && is_notice(other, twin) && (term.is_verb || term.phrase == time.phrase + 1);
         });
}

// Words that are mere grammar for the comparison, on either side.
bool Leftovers::is_idle(const Term& term, const Statement& own, const Statement& other) const {
  using enum Trait;
  if (term.amount || term.negated) return false;
  if (term.list >= 0 && term.zone == Zone::kIf && term.has(kWe, kYou)) return !term.exclusive || &own == &source_;
  if (term.list >= 0) return term.has(kGeneric) && term.is_head && phrase_is_paired(own, term.phrase);
  if (term.has(kAfter)) {
    return any_paired(own,
                      [&](const Term& each) {
                        return each.marker == term.key &&
                               (alignment_.twin(each)->anchor || alignment_.twin(each)->zone == Zone::kIf);
                      }) ||
           any_paired(other, [](const Term& each) { return each.anchor; });
  }
  if (only_gives_notice(term, own, other)) return true;
  if (term.has(kWe, kYou)) return !term.exclusive;
  if (term.party != Party::kNone) return term.link != Link::kPer && term.link != Link::kMarked && !term.exclusive;
  if (term.has(kAnybody) && term.link != Link::kPer && !term.exclusive && &own == &source_ &&
      (term.in_subject || term.zone == Zone::kIf))
    return true;
  // "Seats 180 people"
  if (term.has(kAnybody, kHeadcount) && term.is_head && &term != own.terms.data() && (&term - 1)->amount &&
      (&term - 1)->phrase == term.phrase && is_paired(*(&term - 1)))
    return alignment_.twin(*(&term - 1))->is_head || std::ranges::any_of(other.terms, [&](const Term& each) {
             return each.has(kAnybody, kHeadcount) && each.phrase == alignment_.twin(*(&term - 1))->phrase;
           });
  if (is_said_by_price(term, own, other)) return true;
  if (term.slot == Slot::kVerb) return term.has(kLight);
  if (term.is_verb && term.has(kLight, kGain) && !term.anchor && term.link != Link::kMarked) return true;
  if (term.has(kIntent) && term.zone == Zone::kIf && (&term == &own.terms.back() || (&term + 1)->is_verb)) return true;
  // "60% of the price"
  if (term.has(kPrice) && &term != own.terms.data() && (&term - 1)->amount && is_paired(*(&term - 1)) &&
      (&term - 1)->phrase == term.phrase && other.family == own.family)
    return true;
  // "Charging is free" may be about a car.
  if (term.has(kPrice) && term.word->inflection != Inflection::kIng && term.zone == Zone::kMain && own.has_money())
    return other.has_money();
  if (term.has(kSection) && term.slot == Slot::kAgent && own.family == Family::kInclude &&
      other.family == Family::kInclude)
    return term.definite &&
           std::ranges::none_of(other.terms, [](const Term& each) { return each.slot == Slot::kAgent; });
  if (term.has(kWindow) && own.stance == Stance::kDeadline) return true;
  const auto is_given_notice = [&](const Term& each) {
    return each.is_verb && each.has(kNotice) &&
           (std::abs(each.phrase - term.phrase) == 1 || (each.slot == Slot::kVerb && term.slot == Slot::kPatient));
  };
  const auto is_notice = [&](const Term& each) { return each.has(kNotice) && !each.negated; };
  if (term.has(kContract) && term.is_head &&
      (any_paired(own, is_given_notice) || (any_paired(own, is_notice) && phrase_is_paired(own, term.phrase))))
    return std::ranges::none_of(other.terms, [&](const Term& each) {
      return each.has(kContract, kGeneric) && each.is_word() && !is_paired(each);
    });
  if (!term.has(kGeneric) || term.is_verb || (term.anchor && !phrase_is_paired(own, term.phrase)) ||
      term.link == Link::kPer || term.link == Link::kMarked)
    return false;
  // "Items over $75" are not "orders over $75".
  return std::ranges::none_of(other.terms, [&](const Term& each) {
    return each.has(kGeneric) && each.is_word() && term.is_word() && !each.is_verb && !each.anchor && !is_paired(each);
  });
}

// A word that a figure beside it, or on the other side, already says.
bool Leftovers::is_said_by_figure(const Term& term, const Statement& own, const Statement& other) const {
  using enum Trait;
  if (!term.is_word() || term.negated) return false;
  // "$27 per item" is "$27 for each".
  if (term.link == Link::kPer) {
    return term.has(kGeneric) && term.is_head &&
           any_paired(other, [](const Term& each) { return each.universal && each.is_head && !each.is_plural(); });
  }
  return any_paired(own, [&](const Term& figure) {
    if (!figure.amount) return false;
    // "A 1% fee" is "charged 1%", and "in its first 90 days" is "within 90 days".
    if (term.has(kPrice)) return other.family == Family::kPrice && figure.phrase == term.phrase;
    if (term.has(kOrdering)) return &own == &claim_ && &figure == &term + 1 && alignment_.twin(figure)->amount->within;
    // "Hours included: 6 hours"
    return figure.is_duration() && knowledge::find_unit(term.key) == figure.amount->value.units.front();
  });
}

// "After five years of service" is "with five years of service", and "after passing" is "once you have passed".
bool Leftovers::is_a_mere_sequence(const Term& after, const Statement& own) const {
  bool is_stated = false;
  for (const Term& term : own.terms) {
    if (term.marker != after.key || !term.is_content()) continue;
    const Term* const twin = alignment_.twin(term);
    if (twin != nullptr ? !is_a_precondition(*twin) : term.amount != nullptr) return false;
    is_stated = is_stated || twin != nullptr || has_word(around_.conditions, term);
  }
  return is_stated;
}

bool Leftovers::is_empty(const Term& term, const Statement& own, const Statement& other) const {
  using enum Trait;
  if (term.amount) return false;
  if (is_said_by_figure(term, own, other)) return true;
  if (term.has(kParticle) && &term != own.terms.data() && (&term - 1)->is_verb &&
      (&term - 1)->has(kRoutine, kColourless) && !(&term - 1)->has(kLight))
    return true;
  if (term.has(kAfter) && !term.negated) return is_a_mere_sequence(term, own);
  if (term.has(kWe, kYou)) return !term.exclusive || term.zone == Zone::kIf;
  // What an inner clause has of grammar, where its verb was not made out.
  if (term.has(kCan, kWill, kRelative) && !term.has(kPointer)) return !term.negated;
  if (term.link == Link::kPer || (term.negated && !phrase_is_paired(own, term.phrase))) return false;
  if (term.has(kEmpty) && !term.is_name) return true;
  // "Our crew" is "we".
  const bool is_staff = std::ranges::any_of(
      own.terms, [&](const Term& each) { return each.phrase == term.phrase && each.is_head && each.has(kStaff); });
  if (is_staff && (term.is_head || term.has(kVague)) && (term.slot == Slot::kAgent || term.slot == Slot::kSubject) &&
      term.list < 0 && (own.main_verb() != nullptr || own.family != Family::kPrice))
    return std::ranges::none_of(other.terms, [&](const Term& each) {
      return each.in_subject && each.is_person() && each.party != Party::kWe && !is_paired(each);
    });
  // A word may be said twice on one side.
  return term.is_word() && !term.negated && !is_lone_member(term, own) &&
         any_paired(own, [&](const Term& each) { return same_word(each, term) && !each.negated; });
}

}  // namespace warrant::claims::prose
