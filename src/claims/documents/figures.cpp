#include "claims/documents/figures.h"

#include <vector>

#include "claims/documents/force.h"
#include "claims/documents/structure.h"

namespace warrant::claims::prose {
namespace {

// What is left of one side.
struct Remainder {
  std::vector<const Term*> terms;

  [[nodiscard]] bool any(auto wanted) const {
    return std::ranges::any_of(terms, [&](const Term* term) { return wanted(*term); });
  }
};

// It sets apart some cases from others, or makes the figure one of another thing: "each", "more", "in total".
bool sets_apart(const Term& term) {
  using enum Trait;
  if (!term.is_word()) return !term.has(kWe, kYou);
  return term.negated || term.is_name || term.link == Link::kPer || term.word->degree != Degree::kPlain ||
         term.has(kRestrictive, kRate, kReckoning, kWithdrawn, kExcepting) ||
         (term.is_person() && term.party == Party::kNone && !term.has(kAnybody));
}

class FigureCheck {
 public:
  FigureCheck(const Alignment& alignment, const Gist& gist)
      : alignment_(alignment), added_{gist.unexplained}, dropped_{gist.dropped}, telling_(gist.evidence - gist.loose) {
    // A case that the claim picks out may be an exception, unless much else is shared.
    for (const Term& term : gist.added) {
      if (term.amount || (telling_ < 2 && !term.is_verb && term.is_theme)) picks_a_case_ = true;
    }
  }

  [[nodiscard]] bool run() const {
    if (telling_ == 0 || picks_a_case_ || added_.terms.size() > telling_ || dropped_.terms.size() > telling_ + 3)
      return false;
    // "The 120-night trial" is no figure for anything but the trial.
    const auto measures_another = [&](const Pair& pair) {
      return pair.changed && !pair.claimed->is_head && added_.any([&](const Term& noun) {
        return noun.phrase == pair.claimed->phrase && noun.is_head && !pair.claimed->is_money();
      });
    };
    if (std::ranges::any_of(alignment_.pairs, measures_another)) return false;
    if (added_.any([&](const Term& term) { return may_be_another_case(term); }) ||
        (telling_ < kSureEvidence && dropped_.any([&](const Term& term) { return may_be_a_condition(term); })) ||
        replaces_a_noun())
      return false;
    const auto is_verb = [](const Term& term) { return term.is_verb; };
    if (telling_ < kSureEvidence && added_.any(is_verb) && dropped_.any(is_verb)) return false;
    return keeps_figures(alignment_);
  }

 private:
  // With so many words in common, a condition that is left out does not make it another statement.
  static constexpr std::size_t kSureEvidence = 3;

  [[nodiscard]] bool any_paired(const Statement& statement, auto wanted) const {
    return std::ranges::any_of(statement.terms,
                               [&](const Term& term) { return alignment_.twin(term) != nullptr && wanted(term); });
  }

  [[nodiscard]] bool zone_is_paired(const Statement& statement, const Term& term) const {
    return any_paired(statement, [&](const Term& each) { return each.zone == term.zone; });
  }

  [[nodiscard]] bool may_be_another_case(const Term& term) const {
    const Statement& claim = alignment_.claim;
    if (sets_apart(term) || term.list >= 0 || term.anchor) return true;
    if (term.zone != Zone::kMain) return !zone_is_paired(claim, term) || !term.is_verb;
    if (term.is_verb) return term.slot != Slot::kVerb && term.is_past_form();
    if (term.has(Trait::kColourless, Trait::kMild) && term.word->inflection == Inflection::kIng) return false;
    if (term.word->entry.adverb > term.word->entry.noun) return false;
    // Another name for the figure itself: "a $20 levy".
    const bool names_figure =
        any_paired(claim, [&](const Term& each) { return each.amount && each.phrase == term.phrase; });
    if (term.has(Trait::kBenefit)) return true;
    return !names_figure && (term.in_subject || term.slot == Slot::kAdjunct || !term.is_head);
  }

  [[nodiscard]] bool may_be_a_condition(const Term& term) const {
    const Statement& source = alignment_.source;
    if (telling_ > 1 && !term.negated && term.zone == Zone::kMain &&
        (term.amount ? term.amount->value.bound == Bound::kExact : !term.is_word() || !sets_apart(term)) &&
        !(term.in_subject && !term.bracketed) && term.link != Link::kFor)
      return false;
    if (term.zone != Zone::kMain) return !zone_is_paired(source, term) || sets_apart(term);
    // Where, when and how it is done does not change how much.
    const bool is_circumstance =
        !term.in_subject && !term.fronted && term.link != Link::kFor && term.link != Link::kPer;
    // Nor does the price of a thing change how long it lasts.
    const bool is_of_price = term.is_money() || (term.has(Trait::kRate) && &term != source.terms.data() &&
                                                 (&term - 1)->is_money() && alignment_.twin(*(&term - 1)) == nullptr);
    if (is_of_price && !term.in_subject && !alignment_.claim.has_money() &&
        (!term.amount || term.amount->value.bound == Bound::kExact))
      return false;
    if (term.amount) return !is_circumstance || !(term.is_date() || term.amount->within);
    if (term.has(Trait::kAble) || term.has(Trait::kContract)) return false;
    if (sets_apart(term)) return true;
    if (term.is_verb || is_circumstance) return false;
    return !any_paired(source, [&](const Term& each) { return each.phrase == term.phrase; }) ||
           (term.is_past_form() && !term.is_head);
  }

  // "The cleaning fee" for "the booking fee".
  [[nodiscard]] bool replaces_a_noun() const {
    return std::ranges::any_of(alignment_.pairs, [&](const Pair& pair) {
      const auto beside = [](const Term& paired) {
        return [&](const Term& term) { return !term.is_verb && term.phrase == paired.phrase; };
      };
      return added_.any(beside(*pair.claimed)) && dropped_.any(beside(*pair.stated)) && telling_ < 3;
    });
  }

  const Alignment& alignment_;
  Remainder added_;
  Remainder dropped_;
  std::size_t telling_;  // Words and figures of the claim that pick the statement out.
  bool picks_a_case_ = false;
};

}  // namespace

bool gives_other_figure(const Alignment& alignment, const Gist& gist) {
  const Statement& claim = alignment.claim;
  const Statement& source = alignment.source;
  if (alignment.changes() == 0 || claim.negated != source.negated || !tenses_agree(claim.tense, source.tense, false) ||
      (claim.stance == Stance::kMight) != (source.stance == Stance::kMight))
    return false;
  // What is paid is not what is gained, and "free" is a figure only for the very thing that has the price.
  const auto is_of_free = [](const Pair& pair) {
    return pair.changed && (pair.claimed->amount->is_free || pair.stated->amount->is_free);
  };
  // The statement may have the claimed figure too, in words that were not understood.
  const auto is_there = [&](const Pair& pair) {
    return pair.changed && std::ranges::any_of(source.terms, [&](const Term& term) {
             return term.amount && alignment.twin(term) == nullptr &&
                    (is_same_figure(*pair.claimed->amount, *term.amount) ||
                     (!term.is_date() && term.amount->value.number == pair.claimed->amount->value.number));
           });
  };
  if (std::ranges::any_of(alignment.pairs, is_of_free) || std::ranges::any_of(alignment.pairs, is_there)) return false;
  if (claim.family != Family::kNone && source.family != Family::kNone && !families_agree(claim, source, false) &&
      !forces_fit(alignment))
    return false;
  return FigureCheck(alignment, gist).run();
}

}  // namespace warrant::claims::prose
