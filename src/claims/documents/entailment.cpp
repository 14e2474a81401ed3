#include "claims/documents/entailment.h"

#include <algorithm>

#include "claims/documents/figures.h"
#include "claims/documents/force.h"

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

 private:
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
             (left_.distributes(*pair.stated) && source_.stance != Stance::kMust && pair.stated->zone == Zone::kMain);
    });
  }

  const Alignment& alignment_;
  const Statement& claim_;
  const Statement& source_;
  const Surroundings& around_;
  Leftovers left_;
};

}  // namespace

Comparison compare(const Statement& claim, const Statement& source, const Surroundings& around) {
  const Alignment alignment = align(claim, source, Pairing::kByValue);
  Comparison result = Judgement(alignment, around).run();
  for (const Pair& pair : alignment.pairs) {
    if (pair.claimed->is_word()) result.words.push_back(pair.claimed);
  }
  result.has_other_figure = alignment.changes() != 0;
  if (result.has_other_figure && has_trait(claim.clause.main, Trait::kSupposing)) {
    result.kind = Comparison::Kind::kUnrelated;
    return result;
  }
  if (result.kind != Comparison::Kind::kUnrelated && result.kind != Comparison::Kind::kPartial) return result;
  // The same words in the same order, with the numbers in each other's places.
  const Alignment ordered = align(claim, source, Pairing::kByOrder);
  const bool is_swapped = ordered.changes() >= 2 && std::ranges::is_sorted(ordered.pairs, {}, &Pair::stated) &&
                          Judgement(ordered, around).run().kind == Comparison::Kind::kConflicts;
  if (!is_swapped && !gives_other_figure(alignment, around)) return result;
  result.kind = Comparison::Kind::kConflicts;
  result.is_loose = !is_swapped;
  result.changes.clear();
  std::ranges::copy_if((is_swapped ? ordered : alignment).pairs, std::back_inserter(result.changes), &Pair::changed);
  return result;
}

}  // namespace warrant::claims::prose
