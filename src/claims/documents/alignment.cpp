#include "claims/documents/alignment.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "claims/documents/amounts.h"
#include "claims/documents/vocabulary.h"

namespace warrant::claims::prose {
namespace {

bool is_main_light_verb(const Term& term) {
  return term.slot == Slot::kVerb && term.has(Trait::kLight) && term.list < 0;
}

// How well the neighbours and the place of two terms fit, to choose among several with the same word.
int closeness(const Statement& claim, const Term& claimed, const Statement& source, const Term& stated) {
  int score = (claimed.key == stated.key ? 2 : 0) + (claimed.zone == stated.zone ? 1 : 0) +
              (claimed.slot == stated.slot ? 1 : 0) + (claimed.link == stated.link ? 1 : 0) +
              (claimed.anchor == stated.anchor ? 3 : 0) + (claimed.negated == stated.negated ? 3 : 0);
  for (const Term& ours : claim.terms) {
    if (ours.phrase != claimed.phrase || &ours == &claimed) continue;
    for (const Term& theirs : source.terms) {
      if (theirs.phrase == stated.phrase && &theirs != &stated && same_word(ours, theirs)) score += 4;
    }
  }
  return score;
}

void pair_best(Alignment& alignment, auto fits, bool changed) {
  std::vector<std::tuple<int, const Term*, const Term*>> options;
  for (const Term& claimed : alignment.claim.terms) {
    for (const Term& stated : alignment.source.terms) {
      if (fits(claimed, stated))
        options.emplace_back(-closeness(alignment.claim, claimed, alignment.source, stated), &claimed, &stated);
    }
  }
  std::ranges::sort(options);
  for (const auto& [score, claimed, stated] : options) {
    if (alignment.twin(*claimed) == nullptr && alignment.twin(*stated) == nullptr)
      alignment.pairs.push_back({claimed, stated, changed});
  }
}

// A near word that the page also has, or a kind of what a rule is about: "dogs" for "animals are not allowed".
bool stands_in_for(const Term& claimed, const Statement& claim, const Term& stated, const Statement& source) {
  if (!claimed.is_word() || !stated.is_word() || has_word(source.terms, claimed) || has_word(claim.terms, stated))
    return false;
  const bool names_subject = stated.in_subject && stated.is_head && stated.slot != Slot::kAdjunct;
  if (are_near(claimed, stated))
    return !claimed.is_person() &&
           (claimed.is_verb || stated.is_verb || (!names_subject && !claimed.has(Trait::kRestrictive)));
  const bool restricts = source.negated ? source.stance != Stance::kMust : source.stance == Stance::kMust;
  return restricts && claim.negated == source.negated && names_subject && !claimed.is_verb && !claimed.is_name &&
         !claimed.on_page && !stated.negated &&
         is_kind_of(word_for(claimed.word->base)->entry.above, *word_for(stated.word->base));
}

void pair_in_order(Alignment& alignment) {
  for (const Term& claimed : alignment.claim.terms) {
    for (const Term& stated : alignment.source.terms) {
      if (!claimed.amount || !stated.amount || alignment.twin(stated) != nullptr) continue;
      const Agreement agreement = compare_amounts(*claimed.amount, *stated.amount);
      if (agreement == Agreement::kApart) continue;
      alignment.pairs.push_back({&claimed, &stated, agreement == Agreement::kOther});
      break;
    }
  }
}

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
  if (a.doer != Party::kNone && b.doer != Party::kNone && a.doer != b.doer) return false;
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

const Term* Alignment::twin(const Term& term) const {
  for (const Pair& pair : pairs) {
    if (pair.claimed == &term) return pair.stated;
    if (pair.stated == &term) return pair.claimed;
  }
  return nullptr;
}

std::size_t Alignment::changes() const {
  return static_cast<std::size_t>(std::ranges::count_if(pairs, &Pair::changed));
}

Alignment align(const Statement& claim, const Statement& source, Pairing pairing) {
  Alignment alignment{claim, source, {}};
  pair_best(
      alignment,
      [](const Term& a, const Term& b) {
        return !is_main_light_verb(a) && !is_main_light_verb(b) && !a.has(Trait::kWe, Trait::kYou) && same_word(a, b);
      },
      false);
  // A verb that says little on one side may be spelled out on the other: "are required" and "requirement".
  pair_best(
      alignment,
      [](const Term& a, const Term& b) {
        return is_main_light_verb(a) != is_main_light_verb(b) && !a.has(Trait::kPrice) && same_word(a, b);
      },
      false);
  const std::size_t firm = alignment.pairs.size();
  pair_best(
      alignment,
      [&](const Term& a, const Term& b) {
        return !is_main_light_verb(a) && !is_main_light_verb(b) && stands_in_for(a, claim, b, source);
      },
      false);
  for (Pair& pair : std::span(alignment.pairs).subspan(firm)) pair.is_loose = true;
  const auto agree = [](Agreement wanted) {
    return [wanted](const Term& a, const Term& b) {
      return a.amount && b.amount && compare_amounts(*a.amount, *b.amount) == wanted;
    };
  };
  if (pairing == Pairing::kByOrder) {
    pair_in_order(alignment);
  } else {
    pair_best(alignment, agree(Agreement::kSame), false);
    pair_best(alignment, agree(Agreement::kOther), true);
  }
  std::ranges::sort(alignment.pairs, {}, &Pair::claimed);
  return alignment;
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

bool keeps_figures(const Alignment& alignment) {
  return std::ranges::all_of(alignment.pairs, [&](const Pair& pair) {
    const Term& a = *pair.claimed;
    const Term& b = *pair.stated;
    if (a.negated != b.negated || (a.zone == Zone::kUnless) != (b.zone == Zone::kUnless)) return false;
    if (std::ranges::any_of(alignment.pairs, [&](const Pair& other) { return are_swapped(pair, other); })) return false;
    return !pair.changed || (links_agree(a, b) && zones_agree(alignment, pair) &&
                             keeps_governor(alignment, a, alignment.claim, b, alignment.source) &&
                             keeps_governor(alignment, b, alignment.source, a, alignment.claim));
  });
}

}  // namespace warrant::claims::prose
