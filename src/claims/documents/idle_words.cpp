// The words of Leftovers that say nothing, on whichever side they stand.
#include "claims/documents/leftovers.h"

namespace warrant::claims::prose {

// A noun that only says what kind of figure or thing its neighbours are: "travel time", "at a rate of 2%".
bool Leftovers::is_frame(const Term& term, const Statement& own, const Statement& other) const {
  using enum Trait;
  if (!term.has(kFrame) || term.is_verb || term.is_name || term.link == Link::kPer || !term.is_head) return false;
  // "On time" and "by day" say something.
  const bool has_company = std::ranges::any_of(own.terms, [&](const Term& each) {
    return &each != &term && each.is_content() && !each.has(kFrame) &&
           (each.phrase == term.phrase ||
            (each.phrase == term.phrase + 1 && term.definite && each.link == Link::kNone));
  });
  if (!has_company && !(term.in_subject && term.slot != Slot::kAdjunct)) return false;
  // "The start time" is not "the start date".
  return std::ranges::none_of(other.terms, [&](const Term& each) {
    return each.has(kFrame) && !each.is_verb && !is_paired(each) &&
           std::ranges::none_of(alignment_.pairs, [](const Pair& pair) { return pair.claimed->amount != nullptr; });
  });
}

// "If you show a receipt" is "with a receipt", so long as the receipt stays a condition.
bool Leftovers::is_colourless(const Term& term, const Statement& own) const {
  using enum Trait;
  const bool follows_verb = &term != own.terms.data() && (&term - 1)->is_verb;
  if (term.has(kParticle)) return follows_verb && (&term - 1)->has(kRoutine, kColourless) && !(&term - 1)->has(kLight);
  if (!term.has(kColourless) || term.anchor || (!term.is_verb && term.zone == Zone::kMain)) return false;
  const auto object = std::ranges::find_if(&term + 1, std::to_address(own.terms.end()),
                                           [](const Term& each) { return each.party == Party::kNone; });
  return object != std::to_address(own.terms.end()) && object->zone == term.zone &&
         any_paired(own, [&](const Term& each) {
           const Term& twin = *alignment_.twin(each);
           return each.phrase == object->phrase &&
                  (twin.zone == each.zone || twin.slot == Slot::kAdjunct || !twin.is_head) &&
                  (term.zone != Zone::kMain || twin.slot == Slot::kAdjunct || twin.zone != Zone::kMain);
         });
}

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
  if (term.list >= 0 && term.zone == Zone::kIf && (term.has(kWe, kYou) || is_colourless(term, own)))
    return !term.exclusive || &own == &source_;
  if (term.list >= 0) return term.has(kGeneric) && term.is_head && phrase_is_paired(own, term.phrase);
  if (term.has(kAfter)) {
    return any_paired(own,
                      [&](const Term& each) {
                        return each.marker == term.key &&
                               (alignment_.twin(each)->anchor || alignment_.twin(each)->zone == Zone::kIf);
                      }) ||
           any_paired(other, [](const Term& each) { return each.anchor; });
  }
  if (is_frame(term, own, other) || only_gives_notice(term, own, other)) return true;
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
  if (term.slot == Slot::kVerb)
    return term.has(kLight) ||
           (term.has(kMild) &&
            (other.main_verb() == nullptr ||
             (is_paired(*other.main_verb()) && &own == &source_ && !term.has(kAcquiring))) &&
            alignment_.pairs.size() >= 2 && !around_.is_note && (&own == &source_ || !own.has_money()));
  if (is_colourless(term, own)) return true;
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
  // A noun may be said twice on one side.
  if (term.is_head && any_paired(own, [&](const Term& each) { return same_word(each, term) && !each.negated; }))
    return term.zone != Zone::kUnless;
  if (!term.has(kGeneric) || term.is_verb || (term.anchor && !phrase_is_paired(own, term.phrase)) ||
      term.link == Link::kPer || term.link == Link::kMarked)
    return false;
  // "Items over $75" are not "orders over $75".
  return std::ranges::none_of(other.terms, [&](const Term& each) {
    return each.has(kGeneric) && each.is_word() && term.is_word() && !each.is_verb && !each.anchor && !is_paired(each);
  });
}

}  // namespace warrant::claims::prose
