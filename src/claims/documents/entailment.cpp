#include "claims/documents/entailment.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "claims/documents/amounts.h"
#include "claims/documents/figures.h"
#include "claims/documents/force.h"
#include "claims/documents/gist.h"
#include "claims/documents/structure.h"

namespace warrant::claims::prose {
namespace {

class Judgement {
 public:
  Judgement(const Alignment& alignment, const Surroundings& around)
      : alignment_(alignment),
        claim_(alignment.claim),
        source_(alignment.source),
        around_(around),
        left_(alignment, around) {}

  [[nodiscard]] Comparison run() const {
    Comparison result{.shared = alignment_.pairs.size() - alignment_.changes()};
    const bool opposite = claim_.negated != source_.negated;
    if (alignment_.pairs.empty() || !tenses_agree(claim_.tense, source_.tense, around_.is_note) ||
        !stances_agree(alignment_) || !families_agree(claim_, source_, around_.is_note) || !says_something() ||
        (opposite && alignment_.changes() != 0))
      return result;
    for (const Term& term : claim_.terms) {
      if (left_.is_paired(term) || left_.may_add(term)) continue;
      left_.narrows(term) ? result.added.push_back(term) : result.unexplained.push_back(&term);
    }
    for (const Pair& pair : alignment_.pairs) {
      if (pair.is_loose) result.added.push_back(*pair.claimed);
    }
    if (!keeps_structure(alignment_) || !keeps_quantity() || !keeps_conjunctions()) return result;
    for (const Term& term : source_.terms) {
      if (left_.is_paired(term) ? left_.drops_only(term) : !left_.may_drop(term)) result.dropped.push_back(term);
    }
    std::ranges::copy_if(alignment_.pairs, std::back_inserter(result.changes), &Pair::changed);
    using enum Comparison::Kind;
    const bool differs = opposite || !result.changes.empty();
    result.kind = result.dropped.empty() ? (differs ? kConflicts : kSupports) : differs ? kUnrelated : kNarrower;
    if (!result.unexplained.empty()) result.kind = result.kind == kSupports && !claim_.negated ? kPartial : kUnrelated;
    // What is said of some may be an exception that the source does not mention.
    const auto is_nearby = [&](const Term& term) { return has_word(around_.nearby, term); };
    if (differs && !std::ranges::all_of(result.added, is_nearby)) result.kind = kUnrelated;
    return result;
  }

  // The same where the wording is free: the more two statements share, the more may be left over.
  [[nodiscard]] Comparison run_freely(const Gist& gist) const {
    Comparison result{.shared = alignment_.pairs.size() - alignment_.changes(), .is_loose = true};
    const bool opposite = claim_.negated != source_.negated;
    if (gist.evidence + alignment_.changes() < (gist.liberties + gist.added.size() == 0 ? 1 : kLeastEvidence) ||
        gist.liberties > gist.evidence || !gist.dropped.empty() || !tenses_agree(claim_.tense, source_.tense, false) ||
        (opposite && alignment_.changes() != 0) || !says_something() || !keeps_sense(alignment_) || !keeps_quantity() ||
        !keeps_conjunctions())
      return result;
    std::ranges::copy_if(alignment_.pairs, std::back_inserter(result.changes), &Pair::changed);
    result.unexplained = gist.unexplained;
    result.added = gist.added;
    result.is_aside = !forces_fit(alignment_);
    using enum Comparison::Kind;
    if (opposite || !result.changes.empty()) {
      const bool is_plain = gist.unexplained.empty() && gist.added.empty() && gist.liberties == 0 && !result.is_aside;
      result.kind = is_plain ? kConflicts : kUnrelated;
    } else if (gist.unexplained.empty()) {
      result.kind = result.is_aside ? kUnrelated : kSupports;
    } else if (!claim_.negated &&
               (!result.is_aside || source_.stance == Stance::kPlain || source_.stance == Stance::kMust)) {
      result.kind = kPartial;
    }
    return result;
  }

 private:
  static constexpr std::size_t kLeastEvidence = 2;

  // One shared word is a claim only with a verb that says something: "Dogs are allowed".
  [[nodiscard]] bool says_something() const {
    const auto is_topic = [&](const Term& term) {
      return !left_.is_paired(term) && term.is_word() &&
             (has_word(around_.topics, term) || has_word(around_.conditions, term));
    };
    const std::size_t known =
        alignment_.pairs.size() + static_cast<std::size_t>(std::ranges::count_if(claim_.terms, is_topic));
    if (!claim_.has_verb && source_.has_verb && !claim_.has_money() &&
        (source_.main_verb() == nullptr || !left_.is_paired(*source_.main_verb()) || known < 4))
      return false;
    if (known > 1 || claim_.main_verb() != nullptr) return true;
    return around_.is_note || claim_.family != Family::kNone || claim_.stance != Stance::kPlain || claim_.negated ||
           source_.negated;
  }

  // "All" and "only" need to be stated.
  [[nodiscard]] bool keeps_quantity() const {
    const auto is_in = [](const Statement& statement, bool Term::* flag) {
      return std::ranges::any_of(statement.terms, flag);
    };
    if (is_in(claim_, &Term::exclusive) && !left_.any_paired(claim_, [&](const Term& term) {
          return (term.exclusive || (claim_.has_loose_only && !term.in_subject && !term.is_verb)) &&
                 alignment_.twin(term)->exclusive;
        }))
      return false;
    if (claim_.negated != source_.negated && is_in(claim_, &Term::exclusive)) return false;
    // What is done or charged as a rule is so each time.
    const bool is_rule =
        source_.stance == Stance::kPlain &&
        (source_.family == Family::kPrice || source_.main_verb() != nullptr ||
         (source_.family == Family::kNone && source_.has_money())) &&
        !has_trait(source_.terms, Trait::kBenefit) &&
        std::ranges::none_of(source_.terms, [](const Term& term) { return term.amount && term.amount->is_free; }) &&
        std::ranges::none_of(claim_.clause.main,
                             [](const Term& term) { return term.key == term_of_class(Trait::kUniversal).key; });
    if (is_rule || !is_in(claim_, &Term::universal) || claim_.negated || source_.negated ||
        source_.stance == Stance::kMust)
      return true;
    return std::ranges::all_of(claim_.terms, [&](const Term& term) {
      const Term* const twin = alignment_.twin(term);
      if (!term.universal || !term.is_head || term.amount || term.zone != Zone::kMain) return true;
      // "On any trip over two hours" is no wider than "on trips over two hours".
      if (twin != nullptr && twin->is_plural() && term.slot == Slot::kAdjunct && !term.is_plural()) return true;
      return twin != nullptr ? twin->universal || twin->link == Link::kPer || twin->has(Trait::kAnybody)
                             : is_in(source_, &Term::universal) || has_trait(source_.terms, Trait::kAnybody);
    });
  }

  // "A or B" for "A and B" only where each holds alone.
  [[nodiscard]] bool keeps_conjunctions() const {
    return std::ranges::all_of(alignment_.pairs, [&](const Pair& pair) {
      if (pair.claimed->list < 0 || pair.claimed->alternative == pair.stated->alternative) return true;
      if (pair.stated->list < 0) return !pair.claimed->alternative;
      return pair.stated->zone == Zone::kUnless ||
             (left_.distributes(*pair.stated) && source_.stance != Stance::kMust && pair.stated->zone == Zone::kMain);
    });
  }

  const Alignment& alignment_;
  const Statement& claim_;
  const Statement& source_;
  const Surroundings& around_;
  Leftovers left_;
};

// What holds over $75 holds over $100, and who is given at least 60 days is given at least 30.
bool is_weaker(const Alignment& alignment, const Pair& change) {
  const Amount& claimed = *change.claimed->amount;
  const Amount& stated = *change.stated->amount;
  if (change.claimed->exclusive || change.claimed->negated || change.claimed->zone == Zone::kUnless) return false;
  if (limits_the_case(*change.claimed, alignment.claim) && limits_the_case(*change.stated, alignment.source))
    return is_narrower(claimed, stated);
  // A demand for less than is asked misleads whoever meets it.
  const bool is_floor = claimed.value.bound == Bound::kAtLeast || claimed.value.bound == Bound::kAbove;
  return is_floor && alignment.claim.stance == Stance::kPlain && alignment.source.stance == Stance::kPlain &&
         !alignment.claim.negated && change.claimed->slot != Slot::kAdjunct && is_narrower(stated, claimed);
}

// The same words in the same order, with the numbers in each other's places.
std::vector<Pair> swapped_figures(const Statement& claim, const Statement& source, const Surroundings& around) {
  if (std::ranges::count_if(claim.terms, [](const Term& term) { return term.amount != nullptr; }) < 2) return {};
  const Alignment ordered = align(claim, source, Pairing::kByOrder);
  if (ordered.changes() < 2 || !std::ranges::is_sorted(ordered.pairs, {}, &Pair::stated)) return {};
  Comparison result = Judgement(ordered, around).run();
  return result.kind == Comparison::Kind::kConflicts ? std::move(result.changes) : std::vector<Pair>();
}

// "You can visit without an appointment" and "You do not need an appointment to visit", each as the other. Nothing if
// the claim is not of the other form.
std::optional<Statement> as_exemption(const Statement& source, const Statement& claim) {
  const auto waives = [](const Statement& each) {
    return each.negated && each.stance == Stance::kMust && each.main_verb() == nullptr &&
           has_trait(each.terms, Trait::kRequire);
  };
  const auto is_lacking = [](const Term& term) {
    return term.negated && term.link == Link::kWith && term.zone == Zone::kMain && !term.in_subject;
  };
  const auto allows = [&](const Statement& each) {
    return !each.negated && each.stance == Stance::kMay && std::ranges::any_of(each.terms, is_lacking);
  };
  const bool is_waiver = waives(source);
  if (is_waiver ? !allows(claim) : !allows(source) || !waives(claim)) return std::nullopt;
  Statement turned = source;
  for (Term& term : turned.terms) {
    if (is_waiver ? term.slot == Slot::kPatient : is_lacking(term)) term.negated = is_waiver;
    if (term.has(Trait::kManner) && !is_waiver) term.set(Trait::kEmpty);
  }
  // What is not needed has to be what may be gone without.
  const auto is_needless = [&](const Term& term) {
    return term.slot == Slot::kPatient && std::ranges::any_of(source.terms, [&](const Term& each) {
             return is_lacking(each) && same_word(each, term);
           });
  };
  if (!is_waiver && std::ranges::none_of(claim.terms, is_needless)) return std::nullopt;
  std::tie(turned.negated, turned.stance) = std::tie(claim.negated, claim.stance);
  return turned;
}

Comparison judge(const Alignment& alignment, const Surroundings& around) {
  using enum Comparison::Kind;
  if (!keeps_permission(alignment)) return {.shared = alignment.pairs.size() - alignment.changes()};
  const Judgement judgement(alignment, around);
  Comparison result = judgement.run();
  if (result.kind == kSupports || result.kind == kConflicts || alignment.pairs.empty()) return result;
  if (std::vector<Pair> changes = swapped_figures(alignment.claim, alignment.source, around); !changes.empty())
    return {.kind = kConflicts, .changes = std::move(changes), .shared = result.shared};
  if (around.is_note) return result;
  const Gist gist = gist_of(alignment, around);
  if (Comparison free = judgement.run_freely(gist);
      free.kind != kUnrelated && (free.kind != kPartial || result.kind != kNarrower))
    return free;
  if (!gives_other_figure(alignment, gist)) return result;
  result = {.kind = kConflicts, .shared = result.shared, .is_loose = true};
  std::ranges::copy_if(alignment.pairs, std::back_inserter(result.changes), &Pair::changed);
  return result;
}

}  // namespace

Comparison compare(const Statement& claim, const Statement& source, const Surroundings& around) {
  const Alignment alignment = align(claim, source, Pairing::kByValue);
  Comparison result = judge(alignment, around);
  for (const Pair& pair : alignment.pairs) {
    if (pair.claimed->is_word()) result.words.push_back(pair.claimed);
  }
  result.has_other_figure = alignment.changes() != 0;
  if (const std::optional<Statement> turned = alignment.pairs.size() > 1 ? as_exemption(source, claim) : std::nullopt) {
    if (Comparison other = judge(align(claim, *turned, Pairing::kByValue), around);
        other.kind == Comparison::Kind::kSupports)
      std::tie(result.kind, result.added) = std::tie(other.kind, other.added);
  }
  if (!result.changes.empty() &&
      (has_trait(claim.clause.main, Trait::kSupposing) ||
       std::ranges::all_of(result.changes, [&](const Pair& change) { return is_weaker(alignment, change); })))
    result.kind = Comparison::Kind::kUnrelated;
  return result;
}

}  // namespace warrant::claims::prose
