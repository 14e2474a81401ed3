#include "claims/documents/entailment.h"

#include <algorithm>

#include "claims/documents/amounts.h"

namespace warrant::claims::prose {
namespace {

bool is_loose(Stance stance) { return stance == Stance::kEither || stance == Stance::kDeadline; }

// A claim with no verb of its own, "Cancellation is free", does not say whether one may or does.
bool stances_agree(const Alignment& alignment) {
  const Statement& claim = alignment.claim;
  const Statement& source = alignment.source;
  const auto is_plain_or_may = [](Stance stance) {
    return stance == Stance::kPlain || stance == Stance::kMay || is_loose(stance);
  };
  if (claim.stance == source.stance) return true;
  const bool is_price = claim.family == Family::kPrice || source.family == Family::kPrice;
  if (claim.negated || source.negated) {
    const auto denies = [&](const Statement& each) {
      return is_plain_or_may(each.stance) || each.stance == Stance::kOrder;
    };
    if (denies(claim) && denies(source)) return true;
    if (claim.negated == source.negated) return claim.stance == Stance::kShould && source.stance == Stance::kOrder;
    // What must be done is not forbidden.
    const Statement& denied = claim.negated ? claim : source;
    return denied.stance == Stance::kMay && (claim.negated ? source : claim).stance == Stance::kMust;
  }
  switch (source.stance) {
    case Stance::kPlain:
      return is_plain_or_may(claim.stance) || (claim.stance == Stance::kMust && is_price);
    case Stance::kMay: {
      const Term* const verb = source.main_verb();
      const bool is_a_noun = verb != nullptr && verb->doer != Party::kWe && claim.main_verb() == nullptr &&
                             claim.has_money() && alignment.twin(*verb) != nullptr && alignment.twin(*verb)->in_subject;
      const bool is_offered = verb == nullptr && source.family == Family::kNone && claim.family == Family::kGain;
      return claim.stance == Stance::kMight || is_loose(claim.stance) ||
             (claim.stance == Stance::kPlain && (is_a_noun || is_offered));
    }
    case Stance::kMust:
      return claim.stance == Stance::kDeadline || claim.stance == Stance::kOrder ||
             (claim.stance == Stance::kPlain && is_price);
    case Stance::kShould:
      return claim.stance == Stance::kOrder;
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

// "We give" and "you get" are the same, and "you give" is not.
Party gainer(const Statement& statement) {
  const auto verb = std::ranges::find_if(
      statement.terms, [](const Term& term) { return term.slot == Slot::kVerb && term.has(Trait::kGain); });
  if (verb == statement.terms.end() || verb->doer == Party::kNone) return Party::kNone;
  return verb->has(Trait::kGiving) == (verb->doer == Party::kWe) ? Party::kYou : Party::kWe;
}

// To be charged $40 is not to get it, and what is available need not be included.
bool families_agree(const Statement& claim, const Statement& source, bool is_note) {
  if (claim.family == source.family)
    return claim.family != Family::kGain || gainer(claim) == Party::kNone || gainer(source) == Party::kNone ||
           gainer(claim) == gainer(source);
  if (claim.family == Family::kGain && gainer(claim) == Party::kWe && claim.stance != Stance::kMust && !is_note)
    return false;
  const bool is_gain = source.family == Family::kGain || has_trait(source.terms, Trait::kBenefit);
  const bool is_free =
      std::ranges::any_of(source.terms, [](const Term& term) { return term.amount && term.amount->is_free; });
  const bool is_denied = claim.negated || source.negated;
  switch (claim.family) {
    case Family::kPrice:
      return is_free ||
             (source.has_money() && source.family != Family::kGain && source.family != Family::kInclude &&
              (!is_gain || has_trait(source.terms, Trait::kPrice))) ||
             has_trait(source.terms, Trait::kPrice);
    case Family::kInclude:
      return !is_denied && source.main_verb() == nullptr && source.stance == Stance::kPlain &&
             source.family != Family::kPrice && std::ranges::any_of(source.terms, [](const Term& term) {
               return term.slot == Slot::kAgent && term.party == Party::kNone;
             });
    case Family::kGain:
      if (source.family == Family::kInclude) return !is_denied;
      return is_free || (source.family != Family::kPrice && (is_gain || !source.has_money()));
    case Family::kNone:
      break;
  }
  if (source.family == Family::kInclude) return !is_denied;
  if (source.family == Family::kPrice) return claim.has_money() || has_trait(claim.terms, Trait::kPrice);
  return !source.has_money() || is_free || has_trait(claim.terms, Trait::kBenefit);
}

bool tenses_agree(Tense claimed, Tense stated, bool is_note) {
  if (claimed == stated) return true;
  if (stated == Tense::kOpen) return is_note || claimed == Tense::kPresent;
  return stated == Tense::kPast && claimed == Tense::kOpen;
}

class Judgement {
 public:
  Judgement(const Alignment& alignment, const Surroundings& around)
      : alignment_(alignment), claim_(alignment.claim), source_(alignment.source), around_(around) {}

  [[nodiscard]] Comparison run() const {
    Comparison result{.shared = alignment_.pairs.size() - alignment_.changes()};
    const bool opposite = claim_.negated != source_.negated;
    if (alignment_.pairs.empty() || !tenses_agree(claim_.tense, source_.tense, around_.is_note) ||
        !stances_agree(alignment_) || !families_agree(claim_, source_, around_.is_note) || !says_something() ||
        (opposite && alignment_.changes() != 0))
      return result;
    const auto is_new = [&](const Term& term) { return !is_paired(term) && !may_add(term); };
    if (std::ranges::any_of(claim_.terms, is_new) || !keeps_structure(alignment_) || !keeps_quantity() ||
        !keeps_conjunctions())
      return result;
    for (const Term& term : source_.terms) {
      if (is_paired(term) ? drops_only(term) : !may_drop(term)) result.dropped.push_back(term);
    }
    std::ranges::copy_if(alignment_.pairs, std::back_inserter(result.changes), &Pair::changed);
    using enum Comparison::Kind;
    const bool differs = opposite || !result.changes.empty();
    result.kind = result.dropped.empty() ? (differs ? kConflicts : kSupports) : differs ? kUnrelated : kNarrower;
    return result;
  }

 private:
  [[nodiscard]] bool is_paired(const Term& term) const { return alignment_.twin(term) != nullptr; }

  [[nodiscard]] bool any_paired(const Statement& statement, auto wanted) const {
    return std::ranges::any_of(statement.terms, [&](const Term& term) { return is_paired(term) && wanted(term); });
  }
  [[nodiscard]] bool phrase_is_paired(const Statement& statement, int phrase) const {
    return any_paired(statement, [&](const Term& term) { return term.phrase == phrase; });
  }

  // One shared word is a claim only with a verb that says something: "Dogs are allowed".
  [[nodiscard]] bool says_something() const {
    const auto is_topic = [&](const Term& term) {
      return !is_paired(term) && term.is_word() &&
             (has_word(around_.topics, term) || has_word(around_.conditions, term));
    };
    const std::size_t known =
        alignment_.pairs.size() + static_cast<std::size_t>(std::ranges::count_if(claim_.terms, is_topic));
    if (!claim_.has_verb && source_.has_verb && !claim_.has_money()) return false;
    if (known > 1 || claim_.main_verb() != nullptr) return true;
    return around_.is_note || claim_.family != Family::kNone || claim_.stance != Stance::kPlain || claim_.negated ||
           source_.negated;
  }

  // Words that are mere grammar for the comparison, on either side.
  [[nodiscard]] bool is_idle(const Term& term, const Statement& own, const Statement& other) const {
    using enum Trait;
    if (term.amount || term.negated) return false;
    if (term.list >= 0) return term.has(kGeneric) && term.is_head && phrase_is_paired(own, term.phrase);
    if (term.has(kAfter)) return any_paired(other, [](const Term& each) { return each.anchor; });
    if (term.has(kWe, kYou)) return !term.exclusive;
    if (term.party != Party::kNone) return term.link != Link::kPer && term.link != Link::kMarked && !term.exclusive;
    if (term.slot == Slot::kVerb) return term.has(kLight);
    if (term.is_verb && term.has(kLight, kGain) && !term.anchor && term.link != Link::kMarked) return true;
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
             (each.phrase + 1 == term.phrase || (each.slot == Slot::kVerb && term.slot == Slot::kPatient));
    };
    if (term.has(kContract) && term.is_head && any_paired(own, is_given_notice))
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
      return each.has(kGeneric) && each.is_word() && term.is_word() && !each.is_verb && !each.anchor &&
             !is_paired(each);
    });
  }

  [[nodiscard]] bool may_add(const Term& term) const {
    using enum Trait;
    if (term.has(kPronoun) && term.in_subject) return !source_.has_subject && !around_.is_note;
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
    return narrows_as_before(term);
  }

  // "The fee" may be called "the late fee" after a sentence about that.
  [[nodiscard]] bool narrows_as_before(const Term& term) const {
    return any_paired(claim_, [&](const Term& head) {
      if (head.phrase != term.phrase || !alignment_.twin(head)->definite) return false;
      return std::ranges::any_of(around_.previous, [&](const Term& earlier) {
        return same_word(earlier, term) && !earlier.negated &&
               std::ranges::any_of(around_.previous, [&](const Term& noun) {
                 return noun.phrase == earlier.phrase && same_word(noun, head);
               });
      });
    });
  }

  // Whether what is said of a list is said of each member.
  [[nodiscard]] bool distributes(const Term& member) const {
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
             member.link == Link::kTo;
    if (source_.negated) return member.alternative || member.slot == Slot::kAdjunct || member.slot == Slot::kPatient;
    return !member.alternative || source_.stance == Stance::kMay || source_.stance == Stance::kEither ||
           member.link == Link::kFor;
  }

  [[nodiscard]] bool drops_member(const Term& term) const {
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
  [[nodiscard]] bool is_detail(const Term& term) const {
    using enum Trait;
    const bool is_free =
        std::ranges::any_of(source_.terms, [](const Term& each) { return each.amount && each.amount->is_free; });
    const bool is_limited = std::ranges::any_of(source_.terms, &Term::exclusive);
    if (claim_.negated || source_.negated || term.zone != Zone::kMain || term.negated || term.fronted) return false;
    if (term.has(kManner)) return true;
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
    if (is_routine && source_.stance == Stance::kPlain && !is_bargain && purpose != source_.terms.end() &&
        !term.amount && !is_paired(*purpose) &&
        (term.phrase == purpose->phrase || (term.phrase == purpose->phrase + 1 && term.link == Link::kNone)))
      return true;
    const bool is_time = in_phrase(
        [](const Term& each) { return each.amount && (each.amount->within || each.amount->value.date.second >= 0); });
    if (!is_time || is_free || term.governor >= 0) return false;
    return (source_.stance == Stance::kMust && term.is_duration() && !is_bargain) ||
           (source_.stance == Stance::kPlain && is_routine);
  }

  [[nodiscard]] bool may_drop(const Term& term) const {
    using enum Trait;
    if (term.has(kPronoun)) return term.in_subject && !around_.topics.empty() && around_.previous.empty();
    if (term.zone == Zone::kAside || is_idle(term, source_, claim_) || drops_member(term) || is_detail(term))
      return true;
    if (term.anchor) {
      const auto is_anchor = [](const Term& each) { return each.anchor; };
      if (!term.amount && std::ranges::none_of(claim_.terms, is_anchor) && !any_paired(source_, is_anchor))
        return term.has(kMilestone, kGeneric, kPronoun);
    }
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
    // "Valet" is "valet parking" under the heading "Parking".
    return term.is_word() && !term.negated && term.list < 0 && term.is_head && has_word(around_.topics, term) &&
           !term.has(kBenefit) && phrase_is_paired(source_, term.phrase);
  }

  // "Only if" is not "if". That we ship to Canada only does mean that we ship to Canada.
  [[nodiscard]] bool drops_only(const Term& term) const {
    if (!term.exclusive || std::ranges::any_of(claim_.terms, &Term::exclusive)) return false;
    return term.zone != Zone::kMain || term.link == Link::kMarked || term.link == Link::kWith ||
           (term.amount && term.slot != Slot::kPatient) || std::ranges::any_of(claim_.terms, &Term::universal);
  }

  // "All" and "only" need to be stated.
  [[nodiscard]] bool keeps_quantity() const {
    const auto is_in = [](const Statement& statement, bool Term::* flag) {
      return std::ranges::any_of(statement.terms, flag);
    };
    if (is_in(claim_, &Term::exclusive) && !any_paired(claim_, [&](const Term& term) {
          return term.exclusive && alignment_.twin(term) != nullptr && alignment_.twin(term)->exclusive;
        }))
      return false;
    if (claim_.negated != source_.negated && is_in(claim_, &Term::exclusive)) return false;
    if (!is_in(claim_, &Term::universal) || claim_.negated || source_.negated || source_.stance == Stance::kMust)
      return true;
    return std::ranges::all_of(claim_.terms, [&](const Term& term) {
      const Term* const twin = alignment_.twin(term);
      if (!term.universal || !term.is_head) return true;
      return twin != nullptr ? twin->universal || twin->link == Link::kPer : is_in(source_, &Term::universal);
    });
  }

  // "A or B" for "A and B" only where each holds alone.
  [[nodiscard]] bool keeps_conjunctions() const {
    return std::ranges::all_of(alignment_.pairs, [&](const Pair& pair) {
      if (pair.claimed->list < 0 || pair.claimed->alternative == pair.stated->alternative) return true;
      if (pair.stated->list < 0) return !pair.claimed->alternative;
      return pair.stated->zone == Zone::kUnless ||
             (distributes(*pair.stated) && source_.stance != Stance::kMust && pair.stated->zone == Zone::kMain);
    });
  }

  const Alignment& alignment_;
  const Statement& claim_;
  const Statement& source_;
  const Surroundings& around_;
};

}  // namespace

Comparison compare(const Statement& claim, const Statement& source, const Surroundings& around) {
  Comparison result = Judgement(align(claim, source, Pairing::kByValue), around).run();
  if (result.kind != Comparison::Kind::kUnrelated) return result;
  // The same words in the same order, with the numbers in each other's places.
  const Alignment ordered = align(claim, source, Pairing::kByOrder);
  if (ordered.changes() < 2 || !std::ranges::is_sorted(ordered.pairs, {}, &Pair::stated)) return result;
  Comparison swapped = Judgement(ordered, around).run();
  return swapped.kind == Comparison::Kind::kConflicts ? swapped : result;
}

}  // namespace warrant::claims::prose
