#include "claims/documents/force.h"

#include <algorithm>

#include "claims/documents/structure.h"

namespace warrant::claims::prose {
namespace {

bool is_loose(Stance stance) { return stance == Stance::kEither || stance == Stance::kDeadline; }

// "You can rent shoes for $5" gives the price of renting them. "You may be charged $5" gives none.
bool is_priced(const Alignment& alignment) {
  return alignment.source.family != Family::kPrice && std::ranges::any_of(alignment.pairs, [](const Pair& pair) {
           const Term& price = *pair.stated;
           return price.is_money() && price.zone == Zone::kMain && !price.in_subject &&
                  price.amount->value.bound == Bound::kExact &&
                  (price.link == Link::kFor || price.link == Link::kPlace || price.link == Link::kWith ||
                   (price.amount->is_free && price.is_head));
         });
}

// "To cancel, fill in the form", for "You can cancel by filling in the form".
bool tells_how(const Alignment& alignment) {
  return std::ranges::any_of(alignment.pairs, [](const Pair& pair) {
    return pair.stated->slot == Slot::kVerb && pair.claimed->is_verb && pair.claimed->link == Link::kFor;
  });
}

// "We give" and "you get" are the same, and "you give" is not.
Party gainer(const Statement& statement) {
  const auto verb = std::ranges::find_if(
      statement.terms, [](const Term& term) { return term.slot == Slot::kVerb && term.has(Trait::kGain); });
  if (verb == statement.terms.end() || verb->doer == Party::kNone) return Party::kNone;
  return verb->has(Trait::kGiving) == (verb->doer == Party::kWe) ? Party::kYou : Party::kWe;
}

// "You may" and "we can" offer. "We may" and "you may be charged" leave it open.
bool is_an_offer(const Statement& source) {
  const auto is_asker = [](const Term& term) {
    return (term.slot == Slot::kAgent || term.slot == Slot::kSubject) && term.is_person() && term.party != Party::kWe &&
           !term.has(Trait::kStaff);
  };
  const auto is_permitted = [](const Term& term) {
    return term.slot == Slot::kVerb && term.has(Trait::kAble, Trait::kAllow);
  };
  return source.family != Family::kPrice && !has_trait(source.terms, Trait::kSanction) &&
         (source.is_offer || std::ranges::any_of(source.terms, is_asker) ||
          std::ranges::any_of(source.terms, is_permitted));
}

bool is_done_by_reader(const Statement& statement) {
  return statement.main_verb() != nullptr && std::ranges::any_of(statement.terms, [](const Term& term) {
           return term.in_subject && term.slot != Slot::kPatient && term.is_head && term.is_person() &&
                  term.party != Party::kWe;
         });
}

// "Parents supply diapers" is a duty.
bool is_a_chore(const Statement& statement) {
  return std::ranges::any_of(statement.terms, [](const Term& term) {
    return term.slot == Slot::kVerb && term.doer == Party::kYou && term.has(Trait::kGiving, Trait::kPay);
  });
}

bool stance_follows(const Alignment& alignment) {
  const Statement& claim = alignment.claim;
  const Statement& source = alignment.source;
  const auto any_stated = [&](auto wanted) {
    return std::ranges::any_of(alignment.pairs, [&](const Pair& pair) { return wanted(*pair.stated); });
  };
  const bool has_figure =
      any_stated([](const Term& term) { return term.amount && term.zone == Zone::kMain && !term.in_subject; });
  const bool has_threshold = any_stated([](const Term& term) {
    return term.amount && (term.amount->demanded || term.amount->last_call || term.amount->within ||
                           term.amount->value.bound != Bound::kExact || term.amount->side == Side::kBy);
  });
  const bool has_purpose =
      std::ranges::any_of(claim.terms, [](const Term& term) { return term.is_verb && term.link == Link::kFor; });
  const bool is_sole = any_stated([](const Term& term) { return term.exclusive; });
  const bool is_demand =
      source.stance == Stance::kMust || source.stance == Stance::kShould || source.stance == Stance::kOrder;
  if (source.stance == Stance::kMight ||
      (source.stance == Stance::kMay && !is_an_offer(source) && claim.stance != Stance::kMight))
    return false;
  switch (claim.stance) {
    case Stance::kPlain:
    case Stance::kEither:
    case Stance::kDeadline:
      return !is_demand || has_figure ||
             (source.stance == Stance::kMust && claim.stance == Stance::kPlain && is_done_by_reader(claim));
    case Stance::kMay:
      return !is_demand || (has_threshold && source.stance != Stance::kShould &&
                            std::ranges::none_of(source.terms, [](const Term& term) {
                              return term.slot == Slot::kAgent && term.party != Party::kYou;
                            }));
    case Stance::kMust:
      return is_demand ? source.is_request
                       : is_sole || (source.stance == Stance::kPlain && is_a_chore(source)) ||
                             (has_threshold && (has_purpose || !source.has_verb ||
                                                (source.main_verb() == nullptr && source.family == Family::kNone &&
                                                 source.stance == Stance::kPlain))) ||
                             (has_figure && source.stance == Stance::kPlain && has_trait(source.terms, Trait::kStake));
    case Stance::kShould:
    case Stance::kOrder:
      return is_demand || is_sole || has_purpose;
    case Stance::kMight:
      break;
  }
  return true;
}

// Whether a sum goes to the reader.
bool is_gained(const Statement& statement) {
  if (has_trait(statement.terms, Trait::kBenefit)) return true;
  return (statement.family == Family::kGain || statement.family == Family::kInclude) &&
         gainer(statement) != Party::kWe && std::ranges::any_of(statement.terms, [&](const Term& term) {
           return term.is_money() && !term.amount->is_free && term.slot == Slot::kPatient &&
                  (term.is_head || std::ranges::any_of(statement.terms, [&](const Term& head) {
                     return head.phrase == term.phrase && head.has(Trait::kPrice, Trait::kStake);
                   }));
         });
}

bool family_follows(const Statement& claim, const Statement& source) {
  if (claim.family == Family::kGain && source.family == Family::kGain) return false;  // Their gainers differ.
  const auto is_sum = [](const Term& term) {
    return term.amount && !term.is_date() && !term.is_duration() && !term.amount->value.units.empty();
  };
  if (std::ranges::any_of(claim.terms, is_sum) && is_gained(claim) != is_gained(source)) return false;
  if (claim.family == Family::kInclude) return source.stance == Stance::kPlain && source.family != Family::kPrice;
  if (claim.family == Family::kPrice && has_trait(claim.terms, Trait::kPay) && !has_trait(claim.terms, Trait::kPrice) &&
      claim.stance == Stance::kMay && source.stance != Stance::kPlain)
    return true;
  if (claim.family == Family::kPrice)
    return std::ranges::any_of(claim.terms, [](const Term& term) { return term.amount != nullptr; }) &&
           (source.family != Family::kInclude ||
            (is_included(source) &&
             std::ranges::any_of(claim.terms, [](const Term& term) { return term.amount && term.amount->is_free; })));
  if (claim.family == Family::kGain && gainer(claim) == Party::kWe) return false;
  return source.family != Family::kPrice || claim.has_money() || std::ranges::any_of(claim.terms, is_sum);
}

}  // namespace

bool forces_fit(const Alignment& alignment) {
  const bool affirms = !alignment.claim.negated && !alignment.source.negated;
  const bool denies = alignment.claim.negated && alignment.source.negated;
  const bool names_act =
      alignment.claim.main_verb() != nullptr || alignment.source.main_verb() != nullptr || !alignment.source.has_verb;
  return (stances_agree(alignment) || (affirms && stance_follows(alignment))) &&
         (families_agree(alignment.claim, alignment.source, false) ||
          (affirms && family_follows(alignment.claim, alignment.source)) ||
          (denies && names_act && alignment.claim.family != Family::kPrice &&
           alignment.source.family != Family::kPrice));
}

// A claim with no verb of its own, "Cancellation is free", does not say whether one may or does.
bool stances_agree(const Alignment& alignment) {
  const Statement& claim = alignment.claim;
  const Statement& source = alignment.source;
  const auto is_plain_or_may = [](Stance stance) {
    return stance == Stance::kPlain || stance == Stance::kMay || is_loose(stance);
  };
  if (claim.stance == source.stance || demands_the_condition(claim, source, alignment)) return true;
  const bool is_price = claim.family == Family::kPrice || source.family == Family::kPrice;
  if (claim.negated || source.negated) {
    const auto denies = [&](const Statement& each) {
      return is_plain_or_may(each.stance) || each.stance == Stance::kOrder;
    };
    if (denies(claim) && denies(source)) return true;
    // What is not taken need not be given.
    if (claim.negated && source.negated && claim.stance == Stance::kMust && source.stance == Stance::kPlain)
      return source.main_verb() == nullptr && claim.main_verb() == nullptr && source.family != Family::kInclude &&
             source.family != Family::kGain;
    if (claim.negated == source.negated)
      return claim.stance == Stance::kShould && (source.stance == Stance::kOrder || source.stance == Stance::kMay);
    // What must be done is not forbidden.
    const Statement& denied = claim.negated ? claim : source;
    return denied.stance == Stance::kMay && (claim.negated ? source : claim).stance == Stance::kMust;
  }
  // What must be done within a time can be done within it.
  const bool shares_deadline = std::ranges::any_of(alignment.pairs, [](const Pair& pair) {
    return pair.stated->amount && pair.stated->zone == Zone::kMain &&
           (pair.stated->amount->within || pair.stated->amount->side == Side::kBy);
  });
  const bool shares_notice = std::ranges::any_of(
      alignment.pairs, [](const Pair& pair) { return pair.stated->amount && pair.stated->amount->demanded; });
  const bool has_other_doer = std::ranges::any_of(
      source.terms, [](const Term& term) { return term.slot == Slot::kAgent && term.party != Party::kYou; });
  switch (source.stance) {
    case Stance::kPlain:
      return is_plain_or_may(claim.stance) || (claim.stance == Stance::kMust && is_price);
    case Stance::kMay: {
      const Term* const verb = source.main_verb();
      const bool is_a_noun = verb != nullptr && verb->doer != Party::kWe && claim.main_verb() == nullptr &&
                             claim.has_money() && alignment.twin(*verb) != nullptr && alignment.twin(*verb)->in_subject;
      // "We can hold it for you" is an offer to.
      const bool is_offered = (verb == nullptr && source.family == Family::kNone && claim.family == Family::kGain) ||
                              (source.is_offer && verb != nullptr && verb->doer == Party::kWe &&
                               verb->has(Trait::kRoutine, Trait::kServing));
      return claim.stance == Stance::kMight || is_loose(claim.stance) ||
             (claim.stance == Stance::kPlain && (is_a_noun || is_offered || is_priced(alignment))) ||
             (claim.stance == Stance::kOrder && tells_how(alignment)) ||
             (claim.stance == Stance::kMust && tells_how(alignment) && shares_notice);
    }
    case Stance::kMust:
      return claim.stance == Stance::kDeadline || claim.stance == Stance::kOrder || claim.stance == Stance::kShould ||
             (claim.stance == Stance::kPlain && is_price) ||
             (claim.stance == Stance::kMay && shares_deadline && !has_other_doer);
    case Stance::kShould:
      // "Please give us 10 days' notice" is a rule, politely put.
      return claim.stance == Stance::kOrder || (source.is_request && (shares_notice || shares_deadline) &&
                                                (claim.stance == Stance::kMust || claim.stance == Stance::kDeadline));
    case Stance::kOrder:
      return claim.stance != Stance::kPlain && claim.stance != Stance::kMight;
    case Stance::kEither:
      return is_plain_or_may(claim.stance);
    case Stance::kDeadline:
      return is_plain_or_may(claim.stance) || claim.stance == Stance::kMust;
    case Stance::kMight:
      break;
  }
  return false;
}

// To be charged $40 is not to get it, and what is available need not be included.
bool families_agree(const Statement& claim, const Statement& source, bool is_note) {
  const auto pays = [](const Statement& statement) {
    return std::ranges::any_of(statement.terms,
                               [](const Term& term) { return term.slot == Slot::kVerb && term.has(Trait::kPay); });
  };
  if (pays(claim) && pays(source) && !claim.has_money() && !source.has_money()) return true;
  // What is available for $5 costs that.
  const auto is_its_price = [](const Term& term) {
    return term.is_money() &&
           (term.link == Link::kFor || term.link == Link::kPlace || term.amount->value.bound == Bound::kAtLeast);
  };
  if (source.stance == Stance::kEither && claim.family != Family::kInclude && claim.has_money() &&
      std::ranges::any_of(source.terms, is_its_price) && !has_trait(source.terms, Trait::kBenefit) &&
      (claim.family != Family::kGain || std::ranges::any_of(claim.terms, is_its_price)))
    return true;
  // What is asked for is given.
  if ((has_trait(claim.terms, Trait::kWarning) || has_trait(source.terms, Trait::kWarning)) && !claim.has_money() &&
      !source.has_money() && claim.stance != Stance::kPlain && source.stance != Stance::kPlain &&
      source.family != Family::kInclude && claim.family != Family::kInclude &&
      (claim.family == Family::kNone || source.family == Family::kNone))
    return true;
  // "We take no deposit" and "You pay no deposit".
  if (claim.negated && source.negated && claim.family == Family::kPrice && source.family == Family::kNone &&
      source.stance != Stance::kMay && source.main_verb() == nullptr)
    return true;
  if (claim.family == source.family)
    return claim.family != Family::kGain || gainer(claim) == Party::kNone || gainer(source) == Party::kNone ||
           gainer(claim) == gainer(source);
  if (claim.family == Family::kGain && gainer(claim) == Party::kWe && claim.stance != Stance::kMust && !is_note)
    return false;
  const bool is_gain = source.family == Family::kGain || has_trait(source.terms, Trait::kBenefit);
  const bool is_free =
      std::ranges::any_of(source.terms, [](const Term& term) { return term.amount && term.amount->is_free; });
  const bool either_denies = claim.negated || source.negated;
  switch (claim.family) {
    case Family::kPrice:
      return is_free ||
             (source.has_money() && source.family != Family::kGain && source.family != Family::kInclude &&
              (!is_gain || has_trait(source.terms, Trait::kPrice))) ||
             has_trait(source.terms, Trait::kPrice);
    case Family::kInclude:
      if (!either_denies && (is_free || (source.family == Family::kGain && source.stance == Stance::kPlain &&
                                         gainer(source) != Party::kWe)))
        return true;
      return !either_denies && source.main_verb() == nullptr && source.stance == Stance::kPlain &&
             source.family != Family::kPrice && std::ranges::any_of(source.terms, [](const Term& term) {
               return term.slot == Slot::kAgent && term.party == Party::kNone;
             });
    case Family::kGain:
      if (source.family == Family::kInclude) return !either_denies;
      return is_free || (source.family != Family::kPrice && (is_gain || !source.has_money()));
    case Family::kNone:
      break;
  }
  if (source.family == Family::kInclude) return !either_denies;
  if (source.family == Family::kPrice) return claim.has_money() || has_trait(claim.terms, Trait::kPrice);
  return !source.has_money() || is_free || has_trait(claim.terms, Trait::kBenefit);
}

bool keeps_permission(const Alignment& alignment) {
  const auto verb_of = [](const Statement& statement) {
    return std::ranges::find(statement.terms, Slot::kVerb, &Term::slot);
  };
  const auto stated = verb_of(alignment.source);
  const auto claimed = verb_of(alignment.claim);
  if (stated == alignment.source.terms.end() || !stated->has(Trait::kAllow) || alignment.source.negated ||
      claimed == alignment.claim.terms.end() || alignment.twin(*claimed) != nullptr)
    return true;
  return claimed->has(Trait::kAllow, Trait::kUsing, Trait::kPrice) ||
         std::ranges::any_of(alignment.pairs, [](const Pair& pair) {
           return pair.stated->amount && pair.stated->zone == Zone::kMain && !pair.stated->in_subject;
         });
}

bool tenses_agree(Tense claimed, Tense stated, bool is_note) {
  if (claimed == stated) return true;
  if (stated == Tense::kOpen) return is_note || claimed == Tense::kPresent;
  return stated == Tense::kPast && claimed == Tense::kOpen;
}

}  // namespace warrant::claims::prose
