#include "claims/documents/structure.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "claims/documents/vocabulary.h"

namespace warrant::claims::prose {
namespace {

// "30 days of delivery" and "after delivery, 30 days".
bool is_counted_from(const Term& term) {
  return term.link == Link::kMarked ? term.marker == term_of_class(Trait::kAfter).key : term.anchor;
}

// "After it is installed" and "once it is installed".
bool follows_event(const Term& term) {
  if (term.amount || term.anchor) return false;
  return term.link == Link::kMarked ? is_counted_from(term) : term.zone == Zone::kIf;
}

bool links_agree(const Term& a, const Term& b) {
  // "Plus any difference in fare", and "plus any fare difference".
  if ((a.link == Link::kMarked && !a.is_head && b.link == Link::kPlace) ||
      (b.link == Link::kMarked && !b.is_head && a.link == Link::kPlace))
    return true;
  if (a.link == Link::kMarked || b.link == Link::kMarked)
    return a.marker == b.marker || (is_counted_from(a) && is_counted_from(b)) || (follows_event(a) && follows_event(b));
  if (a.is_duration() && a.link != Link::kFrom && b.link != Link::kFrom) return true;
  if (a.link == b.link || a.anchor || b.anchor || a.is_date()) return true;
  const auto is_bare = [](const Term& term) {
    return term.link == Link::kNone && (!term.is_head || term.zone == Zone::kIf);
  };
  if (is_bare(a) || is_bare(b)) return true;
  const auto allows = [](const Term& linked, const Term& other) {
    switch (linked.link) {
      case Link::kFrom:
        return other.link == Link::kBy || other.slot == Slot::kAgent ||
               (other.link == Link::kPlace && (other.in_subject || linked.in_subject));
      case Link::kTo:
        return other.link == Link::kFor || other.link == Link::kNone || other.link == Link::kPer ||
               other.link == Link::kPlace;
      case Link::kBy:
        return other.link == Link::kFrom || other.link == Link::kWith || other.link == Link::kNone ||
               other.has(Trait::kMeans);
      default:
        return true;
    }
  };
  return allows(a, b) && allows(b, a);
}

// A condition may be said as a word that narrows a noun, but not as what is asserted.
bool zones_agree(const Alignment& alignment, const Pair& pair) {
  const Zone ours = pair.claimed->zone;
  const Zone theirs = pair.stated->zone;
  if (ours == theirs) return true;
  if (ours == Zone::kUnless || theirs == Zone::kUnless || ours == Zone::kAside) return false;
  if (theirs == Zone::kAside) return true;
  const Term& main = ours == Zone::kMain ? *pair.claimed : *pair.stated;
  const Statement& conditional = ours == Zone::kMain ? alignment.source : alignment.claim;
  if (main.in_subject || main.slot == Slot::kAdjunct || main.slot == Slot::kAgent || main.has(Trait::kGeneric))
    return true;
  // "You can cancel for free" and "It is free if you cancel".
  const Statement& plain = ours == Zone::kMain ? alignment.claim : alignment.source;
  const auto is_its_price = [](const Term& term) { return term.is_money() && term.zone == Zone::kMain; };
  if (plain.stance == Stance::kMay && !main.is_money() && conditional.main_verb() == nullptr &&
      std::ranges::any_of(conditional.terms, is_its_price))
    return true;
  if (demands_the_condition(plain, conditional, alignment)) return true;
  if (main.amount || main.slot == Slot::kVerb) return false;
  return main.slot == Slot::kPatient && conditional.has_pronoun ? true : !main.is_head && main.slot == Slot::kPatient;
}

bool roles_agree(const Alignment& alignment, const Pair& pair) {
  const Term& a = *pair.claimed;
  const Term& b = *pair.stated;
  // "You can borrow" is "we lend".
  const bool are_converse =
      a.has(Trait::kTaking) != b.has(Trait::kTaking) && a.has(Trait::kHanding) != b.has(Trait::kHanding);
  if (a.doer != Party::kNone && b.doer != Party::kNone) {
    if ((a.doer != b.doer) != are_converse) return false;
    if (are_converse) return true;
  }
  if (a.slot == Slot::kVerb && b.slot == Slot::kVerb && a.doer != b.doer && alignment.source.stance != Stance::kPlain &&
      !alignment.source.negated && (a.doer == Party::kWe || b.doer == Party::kWe) && !a.has(Trait::kRoutine))
    return false;  // What can be done is done by the reader.
  if (!a.is_head || !b.is_head) return true;
  // "We give members a discount" and "Members get a discount".
  const auto passes_on = [](const Statement& statement) {
    return statement.family == Family::kGain || statement.family == Family::kPrice;
  };
  if (passes_on(alignment.claim) || passes_on(alignment.source)) return true;
  // "Expenses need approval" and "Expenses must be approved".
  if ((alignment.claim.main_verb() == nullptr) != (alignment.source.main_verb() == nullptr) && !a.is_person())
    return true;
  const auto opposes = [](const Term& one, const Term& other) {
    return one.slot == Slot::kAgent && (other.slot == Slot::kPatient || other.link == Link::kTo);
  };
  return !opposes(a, b) && !opposes(b, a);
}

// "Items returned within 30 days are refunded" does not say when they are refunded.
bool keeps_governor(const Alignment& alignment, const Term& term, const Statement& own, const Term& twin,
                    const Statement& other) {
  if (term.governor < 0) return true;
  const Term& governor = own.terms[static_cast<std::size_t>(term.governor)];
  const Term* const governor_twin = alignment.twin(governor);
  if (twin.governor >= 0) {
    const Term& theirs = other.terms[static_cast<std::size_t>(twin.governor)];
    return governor_twin == &theirs || governor_twin == nullptr || !governor.is_verb || !theirs.is_verb;
  }
  if (twin.fronted || twin.zone != Zone::kMain) return true;
  // "By buying online three days ahead"
  if (governor_twin != nullptr && governor_twin < &twin && twin.phrase - governor_twin->phrase == 1 &&
      governor_twin->is_word() && governor_twin->word->inflection == Inflection::kIng)
    return true;
  return other.main_verb() != nullptr ? other.main_verb() == governor_twin
                                      : other.family != Family::kGain || twin.slot != Slot::kAdjunct;
}

bool pair_holds(const Alignment& alignment, const Pair& pair) {
  const Term& a = *pair.claimed;
  const Term& b = *pair.stated;
  if (a.negated != b.negated || (a.exclusive && !b.exclusive && a.is_head && !alignment.claim.has_loose_only))
    return false;
  // "When you leave, return it within 5 days", for "within 5 days of leaving".
  const bool sets_off = b.anchor && b.link != Link::kMarked && a.zone == Zone::kIf && b.zone == Zone::kMain &&
                        std::ranges::none_of(alignment.claim.terms, &Term::anchor);
  if (a.anchor != b.anchor && !sets_off && !a.has(Trait::kGeneric) && a.link != Link::kMarked &&
      b.link != Link::kMarked)
    return false;
  return links_agree(a, b) && zones_agree(alignment, pair) && roles_agree(alignment, pair) &&
         keeps_governor(alignment, a, alignment.claim, b, alignment.source) &&
         keeps_governor(alignment, b, alignment.source, a, alignment.claim);
}

// Phrases may be split or joined, but no word may leave one phrase for another: "a late fee on balances" is not "a
// fee on late balances".
bool keeps_phrases(const Alignment& alignment) {
  std::map<int, std::set<int>> forward;
  std::map<int, std::set<int>> backward;
  for (const Pair& pair : alignment.pairs) {
    if (pair.claimed->is_verb || pair.stated->is_verb) continue;
    // The one price may stand anywhere, and so may its period.
    if (pair.claimed->has(Trait::kRate) && alignment.source.has_money() &&
        (pair.claimed->is_head || pair.stated->is_head) && alignment.source.family == Family::kPrice)
      continue;
    if (pair.claimed->is_money() && alignment.source.family == Family::kPrice &&
        std::ranges::count_if(alignment.source.terms, &Term::is_money) == 1)
      continue;
    forward[pair.claimed->phrase].insert(pair.stated->phrase);
    backward[pair.stated->phrase].insert(pair.claimed->phrase);
  }
  return std::ranges::none_of(forward, [&](const auto& each) {
    return each.second.size() > 1 &&
           std::ranges::any_of(each.second, [&](int phrase) { return backward[phrase].size() > 1; });
  });
}

bool are_swapped(const Pair& one, const Pair& other) {
  const Term& a = *one.claimed;
  const Term& b = *other.claimed;
  const Term& x = *one.stated;
  const Term& y = *other.stated;
  if (a.phrase == b.phrase || x.phrase == y.phrase || (x.list >= 0 && x.list == y.list)) return false;
  if ((a.amount != nullptr) != (b.amount != nullptr) || a.is_money() != b.is_money() ||
      a.is_duration() != b.is_duration())
    return false;
  if (!a.amount && (!a.is_head || !b.is_head || !x.is_head || !y.is_head || a.is_verb != b.is_verb)) return false;
  if (a.has(Trait::kMarked, Trait::kRate, Trait::kManner) || b.has(Trait::kMarked, Trait::kRate, Trait::kManner))
    return false;
  const auto place = [](const Term& term) {
    return std::tuple(term.slot, term.link, term.marker, term.zone, term.anchor,
                      term.slot == Slot::kAdjunct && term.in_subject);
  };
  if (place(a) != place(y) || place(b) != place(x)) return false;
  if (place(x) != place(y)) return true;
  // In one and the same place, only their order tells them apart.
  const bool is_ordered = a.amount
                              ? !a.is_date() && a.amount->value.bound == b.amount->value.bound
                              : a.link != Link::kPlace && (a.zone == Zone::kMain || (a.is_person() && b.is_person()));
  return is_ordered && (&a < &b) != (&x < &y) && !a.fronted && !b.fronted && !x.fronted && !y.fronted;
}

// Members of a list stay apart, and those that must all hold do not become a choice.
bool keeps_lists(const Pair& one, const Pair& other) {
  const auto are_apart = [](const Term& a, const Term& b) {
    return a.list >= 0 && a.list == b.list && a.member != b.member;
  };
  const bool ours = are_apart(*one.claimed, *other.claimed);
  const bool theirs = are_apart(*one.stated, *other.stated);
  // The last noun may belong to every member: "Gold and Platinum members".
  const auto shares_head = [](const Term& head, const Term& modifier) {
    return head.is_head && &modifier < &head && !modifier.is_plural() && head.list >= 0;
  };
  if (ours && !theirs) {
    const bool in_one = one.stated->list >= 0 && one.stated->list == other.stated->list;
    return one.stated->zone != Zone::kMain || (one.claimed->zone == Zone::kIf && !one.claimed->alternative) ||
           (in_one && (one.stated->is_head || other.stated->is_head));
  }
  if (theirs && !ours) {
    if (one.claimed->phrase == other.claimed->phrase &&
        (shares_head(*one.stated, *other.stated) || shares_head(*other.stated, *one.stated)))
      return true;
    if (one.claimed->list >= 0 && one.claimed->list == other.claimed->list) return false;
    return !one.stated->alternative && one.stated->zone != Zone::kMain;
  }
  return true;
}

bool zone_has_denial(const Statement& statement, Zone zone) {
  return std::ranges::any_of(statement.terms, [&](const Term& term) { return term.zone == zone && term.negated; });
}

// "If you do not have a card" and "if you have no card" put the denial on different words of one condition.
bool denies_alike(const Alignment& alignment, const Pair& pair) {
  const auto is_by_denial = [](const Term& term, const Statement& own) {
    return term.zone == Zone::kIf && std::ranges::any_of(own.terms, [&](const Term& each) {
             return each.negated && each.zone == term.zone && each.list == term.list && each.member == term.member &&
                    each.phrase == term.phrase - 1 && each.is_verb && each.has(Trait::kColourless, Trait::kLight);
           });
  };
  return pair.claimed->negated ? is_by_denial(*pair.stated, alignment.source)
                               : is_by_denial(*pair.claimed, alignment.claim);
}

// One side has the word after "unless", and the other in a condition that is denied.
bool excepts_alike(const Alignment& alignment, const Pair& pair) {
  const bool is_ours = pair.claimed->zone == Zone::kUnless;
  const Term& other = is_ours ? *pair.stated : *pair.claimed;
  const Statement& excepting = is_ours ? alignment.claim : alignment.source;
  const Statement& denying = is_ours ? alignment.source : alignment.claim;
  if (zone_has_denial(excepting, Zone::kUnless) || other.list >= 0) return false;
  return other.negated || (other.zone == Zone::kIf && zone_has_denial(denying, Zone::kIf));
}

}  // namespace

bool demands_the_condition(const Statement& demand, const Statement& grant, const Alignment& alignment) {
  const Term* const granted = grant.main_verb();
  const Term* const purpose = granted != nullptr ? alignment.twin(*granted) : nullptr;
  if (purpose == nullptr || demand.negated || grant.negated ||
      (demand.stance != Stance::kMust && demand.stance != Stance::kOrder))
    return false;
  const bool is_purpose =
      purpose->slot != Slot::kVerb &&
      (purpose->link == Link::kFor || purpose->in_subject || std::ranges::any_of(demand.terms, [&](const Term& term) {
         return term.is_verb && term.link == Link::kFor && term.phrase + 1 == purpose->phrase;
       }));
  return is_purpose &&
         std::ranges::any_of(grant.terms, [](const Term& term) { return term.exclusive && term.zone == Zone::kIf; });
}

bool keeps_structure(const Alignment& alignment) {
  for (const Pair& one : alignment.pairs) {
    if (!pair_holds(alignment, one)) return false;
    for (const Pair& other : alignment.pairs) {
      if (&one < &other && (are_swapped(one, other) || !keeps_lists(one, other))) return false;
    }
  }
  return keeps_phrases(alignment);
}

bool is_a_precondition(const Term& term) {
  if (term.link == Link::kMarked || term.link == Link::kFrom || term.anchor) return false;
  if (term.amount && (term.amount->within || term.amount->ahead || term.is_date() || term.link == Link::kPlace))
    return false;
  return term.zone == Zone::kIf || ((term.link == Link::kWith || term.link == Link::kFor) && term.in_subject);
}

bool keeps_sense(const Alignment& alignment) {
  bool asserts_condition = false;
  bool supposes_outcome = false;
  std::size_t figures = 0;
  std::size_t kinds = 0;
  for (const Pair& one : alignment.pairs) {
    const Term& a = *one.claimed;
    const Term& b = *one.stated;
    // "Unless it is late" is "if it is not late", which denies just one of its words.
    if ((a.zone == Zone::kUnless) == (b.zone == Zone::kUnless)
            ? is_denied(a) != is_denied(b) && !denies_alike(alignment, one)
            : !excepts_alike(alignment, one))
      return false;
    if (a.amount && a.amount->is_free) continue;
    const auto has_marker = [](const Term& term) {
      return term.link == Link::kMarked && !term_for(term.marker).has(Trait::kEmpty);
    };
    const auto follows_alike = [](const Term& term, const Term& twin) {
      return term.marker == term_of_class(Trait::kAfter).key && is_a_precondition(twin);
    };
    const bool is_marked = (has_marker(a) || has_marker(b)) && !follows_alike(a, b) && !follows_alike(b, a);
    const bool is_directed = (a.link == Link::kFrom) != (b.link == Link::kFrom) && !(a.amount && a.amount->ahead);
    const bool is_added = a.marker == term_of_class(Trait::kPlus).key && b.link != Link::kMarked;
    if (((is_marked && !is_added) || is_directed) && !links_agree(a, b)) return false;
    if ((a.is_person() || b.is_person() || a.has(Trait::kAct, Trait::kNotice)) &&
        alignment.claim.main_verb() != nullptr &&
        !(a.is_verb && !a.has(Trait::kNotice) && (a.doer == Party::kNone || b.doer == Party::kNone)) &&
        !roles_agree(alignment, one))
      return false;
    // A participle after the main verb is only a manner: "submitted in writing within 90 days".
    const auto is_governed = [](const Term& term, const Statement& own) {
      if (term.governor < 0) return false;
      const Term& governor = own.terms[static_cast<std::size_t>(term.governor)];
      return governor.in_subject || governor.zone != Zone::kMain || !governor.word->is_participle();
    };
    if ((is_governed(a, alignment.claim) && !keeps_governor(alignment, a, alignment.claim, b, alignment.source)) ||
        (is_governed(b, alignment.source) && !keeps_governor(alignment, b, alignment.source, a, alignment.claim)))
      return false;
    const auto is_asserted = [](const Term& term) {
      return term.zone == Zone::kMain && !term.in_subject && term.slot != Slot::kAdjunct;
    };
    asserts_condition = asserts_condition || (b.zone == Zone::kIf && is_asserted(a));
    supposes_outcome = supposes_outcome ||
                       (a.zone == Zone::kIf && is_asserted(b) && !b.is_verb && (b.amount || b.has(Trait::kBenefit))) ||
                       (a.zone == Zone::kIf && b.slot == Slot::kVerb);
    if (b.zone == Zone::kIf && a.slot == Slot::kVerb && alignment.claim.stance == Stance::kPlain &&
        !alignment.claim.has_money() && alignment.source.main_verb() != nullptr)
      return false;
    figures += a.amount ? 1U : 0U;
    kinds += a.has(Trait::kRestrictive) || a.is_name ? 1U : 0U;
    for (const Pair& other : alignment.pairs) {
      // "Parking and permits" are not "parking permits".
      if (&one < &other &&
          (are_swapped(one, other) || (b.phrase == other.stated->phrase && b.is_word() && other.stated->is_word() &&
                                       b.list < 0 && !keeps_lists(one, other))))
        return false;
    }
  }
  // Only where two words of a kind could have traded places does it matter which phrase each is in.
  return !(asserts_condition && supposes_outcome) && ((figures < 2 && kinds < 2) || keeps_phrases(alignment));
}

bool keeps_figures(const Alignment& alignment) {
  return std::ranges::all_of(alignment.pairs, [&](const Pair& pair) {
    const Term& a = *pair.claimed;
    const Term& b = *pair.stated;
    if (a.negated != b.negated || (a.zone == Zone::kUnless) != (b.zone == Zone::kUnless)) return false;
    if (std::ranges::any_of(alignment.pairs, [&](const Pair& other) { return are_swapped(pair, other); })) return false;
    return !pair.changed || (links_agree(a, b) && (a.is_money() || zones_agree(alignment, pair)) &&
                             keeps_governor(alignment, a, alignment.claim, b, alignment.source) &&
                             keeps_governor(alignment, b, alignment.source, a, alignment.claim));
  });
}

}  // namespace warrant::claims::prose
