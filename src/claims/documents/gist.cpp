#include "claims/documents/gist.h"

#include <algorithm>

#include "claims/documents/amounts.h"
#include "claims/documents/vocabulary.h"

namespace warrant::claims::prose {
namespace {

// With fewer telling words in common, one word on each side may be all that the two are about.
constexpr std::size_t kEvidenceToSubstitute = 3;

bool sets_case_apart(const Term& term) {
  return term.has(Trait::kRestrictive, Trait::kRate, Trait::kReckoning, Trait::kWithdrawn) || term.is_name ||
         (term.is_person() && term.party == Party::kNone);
}

bool names_an_act(const Term& term) {
  if (!term.is_word()) return false;
  return term.is_verb || term.has(Trait::kAct) || (term.word->is_participle() && !term.has(Trait::kVague)) ||
         (term.word->entry.verb > term.word->entry.noun && !term.has(Trait::kVague));
}

bool says_little(const Term& term) {
  using enum Trait;
  if (!term.is_word()) return false;
  if (!term.is_verb && term.has(kVague, kFrame)) return true;
  return term.has(kSlight, kMild, kColourless, kLight, kEither) &&
         (names_an_act(term) || term.word->entry.noun <= term.word->entry.adjective || term.has(kLight));
}

bool is_one(const Term& term) {
  return term.amount && !term.amount->is_ordinal && term.amount->value.units.empty() && !term.is_date() &&
         term.amount->value.bound == Bound::kExact && term.amount->value.number.to_double() == 1;
}

class GistReader {
 public:
  GistReader(const Alignment& alignment, const Surroundings& around)
      : alignment_(alignment),
        claim_(alignment.claim),
        source_(alignment.source),
        around_(around),
        left_(alignment, around) {}

  Gist run() {
    for (const Pair& pair : alignment_.pairs) {
      gist_.evidence += !pair.changed && is_telling(*pair.claimed) ? 1U : 0U;
      if (pair.is_loose) gist_.added.push_back(*pair.claimed);
      gist_.loose += pair.is_loose && is_telling(*pair.claimed) ? 1U : 0U;
    }
    gist_.evidence += alignment_.covers_days ? 1U : 0U;
    for (const Term& term : claim_.terms) {
      if (!left_.is_paired(term)) read_claimed(term);
    }
    for (const Term& term : source_.terms) {
      if (left_.is_paired(term) ? left_.drops_only(term) : !may_lose(term)) gist_.dropped.push_back(&term);
    }
    refuse_substitutes();
    return std::move(gist_);
  }

 private:
  // It stands free of negation, "only" and "per", which give any word weight.
  static bool is_plain(const Term& term) {
    return !term.negated && !term.exclusive && term.link != Link::kPer && !term.is_name && !term.has(Trait::kReckoning);
  }

  void read_claimed(const Term& term) {
    using enum Trait;
    const bool is_over_it = has_word(around_.topics, term) || has_word(around_.conditions, term);
    if (left_.may_add(term)) {
      gist_.evidence += is_over_it && is_telling(term) ? 1U : 0U;
      if (is_over_it && term.has(kAct) && term.is_head && term.in_subject) brought_.push_back(&term);
    } else if (left_.is_empty(term, claim_, source_) || term.has(kPronoun, kPlus) || is_figure_of_before(term) ||
               is_said_by_inclusion(term)) {
      return;
    } else if (left_.narrows(term) || is_instance(term) || is_from_around(term, is_over_it)) {
      gist_.added.push_back(term);
      if (term.is_word() && !is_over_it) brought_.push_back(&term);
    } else if (says_little(term) && is_plain(term) && !left_.is_lone_member(term, claim_) && !names_another_act(term)) {
      ++gist_.liberties;
      brought_.push_back(&term);
    } else {
      gist_.unexplained.push_back(&term);
    }
  }

  // What is included costs nothing more.
  [[nodiscard]] bool is_said_by_inclusion(const Term& term) const {
    return is_included(source_) && !claim_.negated &&
           (term.amount ? term.amount->is_free : term.has(Trait::kPrice) && claim_.has_money());
  }

  // Drinks that are allowed in the hall need not be sold there.
  [[nodiscard]] bool names_another_act(const Term& term) const {
    return term.has(Trait::kAct) && term.slot == Slot::kVerb &&
           !left_.any_paired(source_, [](const Term& each) { return each.amount && each.zone == Zone::kMain; }) &&
           std::ranges::none_of(alignment_.pairs, [](const Pair& pair) { return pair.stated->slot == Slot::kVerb; });
  }

  // "The $49 joining fee", after the sentence that gives its amount.
  [[nodiscard]] bool is_figure_of_before(const Term& term) const {
    if (!term.amount || term.amount->is_free) return false;
    const auto is_it = [&](const Term& each) {
      return each.amount && compare_amounts(*term.amount, *each.amount) == Agreement::kSame;
    };
    const bool is_stated = std::ranges::any_of(around_.previous, is_it) || std::ranges::any_of(around_.topics, is_it);
    return is_stated &&
           std::ranges::none_of(source_.terms,
                                [&](const Term& each) {
                                  return each.amount && !each.amount->is_free && !left_.is_paired(each) &&
                                         compare_amounts(*term.amount, *each.amount) != Agreement::kApart;
                                }) &&
           std::ranges::any_of(claim_.terms, [&](const Term& noun) {
             return noun.phrase == term.phrase && &noun > &term && noun.is_head &&
                    (has_word(around_.previous, noun) || has_word(around_.topics, noun)) &&
                    (noun.in_subject || noun.definite || noun.slot == Slot::kAdjunct);
           });
  }

  // "A 30 lb dog", for "dogs up to 40 lb".
  bool is_instance(const Term& term) {
    // "Your $150 order" also says that there is one.
    const auto is_owned = [](const Term& each) { return each.key == term_of_class(Trait::kPossessive).key; };
    if (!term.amount || !limits_the_case(term, claim_) ||
        (term.zone != Zone::kIf && std::ranges::any_of(claim_.clause.main, is_owned)))
      return false;
    const auto rule = std::ranges::find_if(source_.terms, [&](const Term& each) {
      return each.amount && !left_.is_paired(each) && limits_the_case(each, source_) && !each.negated &&
             !term.negated && each.marker == term.marker && falls_within(*term.amount, *each.amount);
    });
    if (rule == source_.terms.end()) return false;
    applied_ = &*rule;
    ++gist_.evidence;
    return true;
  }

  // A word that the headings or the sentences nearby supply, as a circumstance and not as one more thing promised.
  [[nodiscard]] bool is_from_around(const Term& term, bool is_over_it) const {
    using enum Trait;
    if (!term.is_word() || term.negated || term.link == Link::kPer || left_.is_lone_member(term, claim_) ||
        term.zone == Zone::kUnless || (term.exclusive && !left_.phrase_is_paired(claim_, term.phrase)))
      return false;
    const bool is_nearby =
        has_word(around_.nearby, term) ||
        (has_word(around_.siblings, term) && (!term.has(kBenefit) || has_word(around_.previous, term)));
    // A rule holds for whatever else the page speaks of, unless it makes an exception, which is looked for later.
    const bool is_known =
        term.is_theme || (term.on_page && gist_.evidence >= kEvidenceToSubstitute && !term.is_verb &&
                          !term.has(kAct, kBenefit, kPrice, kStake, kMeans, kManner) && term.link != Link::kMarked &&
                          !term.anchor && term.word->entry.noun > term.word->entry.adjective &&
                          (term.zone == Zone::kIf || term.link == Link::kFor || (term.in_subject && !term.is_head)));
    const bool is_the_readers = term.is_theme && term.is_person() && !term.in_subject && term.link == Link::kNone &&
                                !term.has(kRestrictive) && std::ranges::none_of(source_.terms, [&](const Term& each) {
                                  return each.is_person() && each.party == Party::kNone && !left_.is_paired(each);
                                });
    if (!is_over_it && (!(is_nearby || is_known) || (sets_case_apart(term) && !is_the_readers))) return false;
    const bool is_given = term.is_head && term.zone == Zone::kMain && !term.in_subject && term.link == Link::kNone &&
                          term.slot != Slot::kAdjunct && !left_.phrase_is_paired(claim_, term.phrase);
    if (term.slot == Slot::kVerb) return is_over_it && source_.main_verb() == nullptr && !term.has(kBenefit);
    if (term.has(kBenefit))
      return !is_given && (is_over_it || is_nearby) &&
             (term.slot == Slot::kAdjunct || is_over_it ||
              (!term.is_head && term.in_subject && !source_.has_money() && !has_trait(source_.terms, kBenefit)));
    if (is_given)
      return (claim_.family == Family::kNone && claim_.main_verb() != nullptr) ||
             (term.is_theme && claim_.family == Family::kPrice);
    // What has the price is not for the claim to choose.
    return is_over_it || is_nearby || !term.in_subject || !source_.has_money() || term.slot == Slot::kAdjunct;
  }

  bool may_lose(const Term& term) {
    using enum Trait;
    if (left_.may_drop(term) || left_.is_empty(term, source_, claim_) || &term == applied_) return true;
    if (is_a_gloss(term) || is_said_by_age(term) || names_the_charge(term)) return true;
    if (term.amount) return is_spare_figure(term);
    // "These are guaranteed", which has only its heading to point to.
    if (term.has(kPointer)) return term.in_subject && around_.previous.empty() && !around_.conditions.empty();
    if (!term.is_word() || term.negated || term.link == Link::kPer) return false;
    const bool is_slight = says_little(term) && (!term.is_name || term.has(kFrame)) &&
                           (term.is_verb || (term.is_head && !term.has(kVague, kFrame))
                                ? is_idle_act(term)
                                : term.is_head && left_.phrase_is_paired(source_, term.phrase));
    if (!is_slight && !is_understood_head(term) && !describes_a_gift(term) && !is_understood_object(term) &&
        !is_the_pages_subject(term) && !is_named_before(term))
      return false;
    ++gist_.liberties;
    if (is_slight || term.is_head) lost_.push_back(&term);
    return true;
  }

  // "Adult (18 to 64): $89" and "Small (6 kinds): $14" explain a name. "Bags (up to 20 kg): free" sets a limit.
  [[nodiscard]] bool is_a_gloss(const Term& term) const {
    if (!term.bracketed || !term.in_subject || source_.main_verb() != nullptr || !source_.has_money()) return false;
    const bool is_of_person = left_.any_paired(source_, [](const Term& each) {
      return each.in_subject && !each.bracketed && each.is_person() && each.party == Party::kNone;
    });
    const auto is_count = [&](const Term& each) {
      return each.bracketed && each.amount && !each.is_date() &&
             (is_of_person || (each.amount->value.bound == Bound::kExact && each.amount->value.units.empty() &&
                               each.phrase == term.phrase));
    };
    return (term.amount || !is_of_person) && std::ranges::any_of(source_.terms, is_count) &&
           std::ranges::none_of(claim_.terms, [&](const Term& each) { return each.amount && !left_.is_paired(each); });
  }

  // Whoever is under 5 is a child.
  [[nodiscard]] bool is_said_by_age(const Term& term) const {
    if (!term.has(Trait::kAged) || !term.is_head || term.negated || term.list >= 0 || &term == &source_.terms.back())
      return false;
    const Term& age = *(&term + 1);
    return age.amount && age.amount->value.bound != Bound::kExact && !age.is_money() && left_.is_paired(age) &&
           std::ranges::none_of(claim_.terms, [&](const Term& each) {
             return each.is_word() && each.phrase == alignment_.twin(age)->phrase - 1 && !left_.is_paired(each) &&
                    each.party == Party::kNone && !each.has(Trait::kAnybody, Trait::kAged);
           });
  }

  // "A $50 lockout fee applies if we cannot get in" is a charge of $50 for that.
  [[nodiscard]] bool names_the_charge(const Term& term) const {
    using enum Trait;
    const auto in_phrase = [&](auto wanted) {
      return std::ranges::any_of(source_.terms,
                                 [&](const Term& each) { return each.phrase == term.phrase && wanted(each); });
    };
    return term.is_word() && !term.is_head && !term.negated && term.zone == Zone::kMain && !sets_case_apart(term) &&
           claim_.family == Family::kPrice && !source_.negated &&
           in_phrase([&](const Term& each) { return each.is_money() && &each < &term && left_.is_paired(each); }) &&
           in_phrase([](const Term& each) { return each.is_head && each.has(kPrice); }) &&
           left_.any_paired(source_, [](const Term& each) {
             return each.is_verb && (each.zone == Zone::kIf || (each.slot == Slot::kVerb && !each.has(kLight)));
           });
  }

  [[nodiscard]] bool is_idle_act(const Term& term) const {
    if (term.anchor || left_.is_lone_member(term, source_)) return false;
    // To plan to do a thing is not to do it, and what is not to be done is the whole of a ban.
    const bool leads_a_verb = &term != &source_.terms.back() && (&term + 1)->is_verb && (&term + 1)->link == Link::kFor;
    if (term.slot == Slot::kVerb)
      return !leads_a_verb &&
             (!source_.negated || !term.has(Trait::kAct, Trait::kPay) || has_trait(source_.terms, Trait::kBenefit));
    // A condition does not go with its verb.
    return left_.any_paired(source_, [&](const Term& each) {
      return each.zone == term.zone && std::abs(each.phrase - term.phrase) <= 2 && each.party == Party::kNone &&
             (term.zone != Zone::kMain || each.phrase >= term.phrase);
    });
  }

  // "One" may be an article or a pronoun: "includes one bag", "one adult may", "if one dies", "a new one".
  [[nodiscard]] bool is_no_count(const Term& one) const {
    const bool is_article = !one.exclusive && left_.any_paired(source_, [&](const Term& noun) {
      const Term& twin = *alignment_.twin(noun);
      return noun.is_head && noun.is_word() && &noun > &one && noun.phrase <= one.phrase + 1 && noun.link == one.link &&
             !twin.is_plural() && !twin.universal && !twin.definite;
    });
    if (is_article || one.link != Link::kNone) return is_article;
    const Term* const before = &one == source_.terms.data() ? nullptr : &one - 1;
    const bool opens_condition =
        one.zone == Zone::kIf && (one.is_head || before == nullptr || before->zone != one.zone);
    return one.in_subject || opens_condition ||
           (one.is_head && before != nullptr && before->is_word() &&
            before->word->entry.adjective > before->word->entry.verb);
  }

  [[nodiscard]] bool is_spare_figure(const Term& term) const {
    using enum Trait;
    if (source_.negated || claim_.negated || term.negated) return false;
    // What is given free is given.
    if (term.amount->is_free)
      return source_.family != Family::kPrice && claim_.family != Family::kPrice && !claim_.has_money() &&
             source_.has_verb && (source_.family != Family::kNone || source_.main_verb() != nullptr);
    if (is_one(term)) return is_no_count(term);
    // The amount of a fee that is the subject, or that is waived, only names it.
    const bool is_waived =
        left_.any_paired(source_, [](const Term& each) { return each.amount && each.amount->is_free; });
    return term.amount->value.bound == Bound::kExact && !term.amount->value.units.empty() && !term.is_duration() &&
           !term.is_date() && term.link == Link::kNone && (term.in_subject || is_waived) && term.zone == Zone::kMain &&
           left_.any_paired(source_, [&](const Term& each) {
             return each.phrase == term.phrase && each.is_head && each.has(kPrice, kStake) && &each > &term;
           });
  }

  // "Matinees" are "matinee performances" on a page about performances.
  [[nodiscard]] bool is_understood_head(const Term& term) const {
    using enum Trait;
    if (!term.is_head || term.is_verb || term.has(kBenefit, kPrice, kStake) || sets_case_apart(term)) return false;
    const bool is_topic = has_word(around_.topics, term);
    if (!is_topic && !term.has(kKind) && !term.is_theme) return false;
    if (!is_topic && term.has(kAct) && term.in_subject) return false;
    return left_.any_paired(source_, [&](const Term& each) {
      return each.phrase == term.phrase && &each + 1 == &term && each.is_word() && alignment_.twin(each)->is_head;
    });
  }

  // "Pets collected after 11", on a page that is all about pets.
  [[nodiscard]] bool is_the_pages_subject(const Term& term) const {
    return term.is_pervasive && term.is_head && !term.is_verb && !term.exclusive && term.list < 0 &&
           term.zone != Zone::kUnless && !sets_case_apart(term) &&
           !term.has(Trait::kBenefit, Trait::kPrice, Trait::kStake) &&
           (gist_.evidence >= kEvidenceToSubstitute || term.slot == Slot::kAdjunct) &&
           std::ranges::all_of(brought_, [](const Term* each) { return names_an_act(*each) || !each->is_head; });
  }

  // "Before coming in", for "before entering your home".
  [[nodiscard]] bool is_understood_object(const Term& term) const {
    if (!term.is_head || !term.anchor || &term == source_.terms.data() || sets_case_apart(term)) return false;
    const Term& verb = *(&term - 1);
    return verb.is_verb && verb.anchor && left_.is_paired(verb) && !verb.has(Trait::kAct) &&
           std::ranges::none_of(
               claim_.terms, [&](const Term& each) { return each.anchor && each.is_word() && !left_.is_paired(each); });
  }

  // Who is given two mesh boosters is given two boosters.
  [[nodiscard]] bool describes_a_gift(const Term& term) const {
    using enum Trait;
    if (term.is_head || term.is_verb || term.in_subject || term.zone != Zone::kMain || term.link != Link::kNone ||
        term.fronted || source_.negated || claim_.negated || term.is_past_form() || sets_case_apart(term) ||
        term.universal || term.has(kMinimum, kMaximum) || claim_.has_loose_only ||
        (source_.family != Family::kGain && source_.has_verb) || source_.stance != Stance::kPlain)
      return false;
    return left_.any_paired(source_, [&](const Term& head) {
      const bool is_counted = std::ranges::any_of(source_.terms, [&](const Term& each) {
        return each.phrase == term.phrase && each.amount && each.amount->value.units.empty() && !each.amount->is_free;
      });
      return head.phrase == term.phrase && head.is_head && &head > &term && (!head.is_plural() || is_counted) &&
             !head.has(kBenefit, kGeneric, kPrice) && std::ranges::none_of(source_.terms, [&](const Term& each) {
               return each.phrase == term.phrase && (each.has(kBenefit) || (each.amount && !is_counted));
             });
    });
  }

  // What the question or the claim's own earlier words have named need not be named again.
  [[nodiscard]] bool is_named_before(const Term& term) const {
    return term.zone == Zone::kMain && !term.is_verb && !term.exclusive && term.list < 0 &&
           (term.in_subject || term.slot == Slot::kPatient) &&
           std::ranges::any_of(
               claim_.asked,
               [&](const Term& each) { return same_word(each, term) && !each.negated && each.list < 0; }) &&
           (left_.phrase_is_paired(source_, term.phrase) || gist_.unexplained.empty()) && brought_.empty();
  }

  // One word in the place of another is no omission. Two that say little may stand for each other on enough evidence.
  void refuse_substitutes() {
    using enum Trait;
    for (const Term& term : source_.terms) {
      if (left_.is_paired(term) || !term.is_word() || term.has(kEmpty) || std::ranges::count(gist_.dropped, &term) != 0)
        continue;
      if (std::ranges::any_of(brought_, [&](const Term* other) { return is_replaced_by(term, *other); }))
        gist_.dropped.push_back(&term);
    }
  }

  [[nodiscard]] bool is_replaced_by(const Term& stated, const Term& claimed) const {
    using enum Trait;
    if (names_an_act(stated) && names_an_act(claimed)) {
      if (std::ranges::count(lost_, &stated) == 0 && (stated.slot != Slot::kVerb || !stated.has(kAct))) return false;
      const int acts = (stated.has(kAct) ? 1 : 0) + (claimed.has(kAct) ? 1 : 0);
      return !says_little(claimed) || acts == 2 || gist_.evidence < kEvidenceToSubstitute - (acts == 0 ? 1 : 0);
    }
    if (stated.is_verb || claimed.is_verb || stated.list >= 0 || stated.is_head != claimed.is_head ||
        !stand_alike(claimed, stated))
      return false;
    // "Items" are whatever the page is about, and one word for a figure's kind is as good as another.
    return !(stated.has(kGeneric) && claimed.is_theme && !claimed.is_person()) &&
           !(stated.has(kFrame, kPrice) && claimed.has(kFrame, kVague));
  }

  [[nodiscard]] bool stand_alike(const Term& claimed, const Term& stated) const {
    return std::ranges::any_of(alignment_.pairs, [&](const Pair& pair) {
      return pair.claimed->phrase == claimed.phrase && pair.stated->phrase == stated.phrase;
    });
  }

  const Alignment& alignment_;
  const Statement& claim_;
  const Statement& source_;
  const Surroundings& around_;
  Leftovers left_;
  Gist gist_;
  std::vector<const Term*> brought_;  // The claim's words that the source has nothing for, and that were let pass,
  std::vector<const Term*> lost_;     // and the source's.
  const Term* applied_ = nullptr;     // The bound of a rule, of which the claim gives an instance.
};

}  // namespace

bool is_telling(const Term& term) {
  using enum Trait;
  return term.amount ||
         (term.is_word() && term.party == Party::kNone && !term.has(kLight, kFrame, kRate, kEmpty, kGeneric));
}

Gist gist_of(const Alignment& alignment, const Surroundings& around) { return GistReader(alignment, around).run(); }

}  // namespace warrant::claims::prose
