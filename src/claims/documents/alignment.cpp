#include "claims/documents/alignment.h"

#include <algorithm>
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

}  // namespace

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
        if (!is_main_light_verb(a) && !is_main_light_verb(b)) return stands_in_for(a, claim, b, source);
        return is_main_light_verb(a) != is_main_light_verb(b) &&
               (a.slot == b.slot || a.has(Trait::kInclude) || b.has(Trait::kInclude)) &&
               !a.has(Trait::kPrice, Trait::kGain) && !b.has(Trait::kPrice, Trait::kGain) && are_near(a, b);
      },
      false);
  for (Pair& pair : std::span(alignment.pairs).subspan(firm)) pair.is_loose = true;
  const Days ours = days_of(claim.terms);
  const Days theirs = days_of(source.terms);
  alignment.covers_days =
      ours.any() && (ours & ~theirs).none() &&
      std::ranges::none_of(alignment.pairs, [](const Pair& pair) { return names_days(*pair.claimed); }) &&
      (ours == theirs || std::ranges::none_of(claim.terms, &Term::exclusive));
  const auto agree = [covers_days = alignment.covers_days](Agreement wanted) {
    return [=](const Term& a, const Term& b) {
      return a.amount && b.amount && !(covers_days && names_days(a)) && compare_amounts(*a.amount, *b.amount) == wanted;
    };
  };
  if (pairing == Pairing::kByOrder) {
    pair_in_order(alignment);
  } else {
    pair_best(alignment, agree(Agreement::kSame), false);
    // A figure that the rule takes in is an instance of it, and no other figure.
    const auto differs = [&](const Term& a, const Term& b) {
      return agree(Agreement::kOther)(a, b) &&
             !(limits_the_case(a, claim) && limits_the_case(b, source) && falls_within(*a.amount, *b.amount));
    };
    pair_best(alignment, differs, true);
  }
  std::ranges::sort(alignment.pairs, {}, &Pair::claimed);
  return alignment;
}

}  // namespace warrant::claims::prose
