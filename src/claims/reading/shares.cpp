// A part of a whole: "30% of revenue", "half of the orders", "65% of its goal".
#include <algorithm>
#include <utility>

#include "claims/confidence.h"
#include "claims/reading/draft.h"
#include "claims/reading/relations.h"

namespace warrant::claims {

void read_share(const Draft& start, std::vector<Reading>& readings) {
  const Clause& clause = *start.clause;
  const int figure = first_of(start.unused(clause.where([](const Item& item) { return item.is_percentage(); })));
  if (figure < 0 || !clause.item(figure + 1).word_is(Preposition::kOf) || start.table() == nullptr) return;
  const Bits after = bits(figure + 1, among(clause.subject(), figure) ? clause.verb()->begin : clause.size());
  Draft draft = start;
  draft.used |=
      bit(figure) | draft.unused(Tag::kShare) | (after & (clause.with(Role::kEvery) | clause.with(Tag::kTotal)));
  const Bits noun = row_noun(draft.vocabulary(), *draft.table(), clause, clause.phrase_of(figure + 1), false);
  std::vector<Measure> wholes = find_measures(draft, draft.unused_words() & after, -1);
  std::erase_if(wholes, [](const Measure& each) { return each.items == 0; });
  if (wholes.empty() && noun != 0) wholes.push_back({nullptr, noun});
  if (wholes.size() != 1) return;
  take(draft, wholes[0]);
  for (Draft& bound : bind_values(draft)) {
    std::vector<Measure> parts = find_measures(bound, bound.unused_words() & ~after, -1);
    std::erase_if(parts, [](const Measure& each) {
      return each.items == 0 || each.column == nullptr || each.column->traits.has(Trait::kShare);
    });
    const Column* whole = wholes[0].column;
    const Column* part = parts.size() == 1 ? parts[0].column : whole;
    if (parts.size() == 1) take(bound, parts[0]);
    // "74% of the invoice" is of its total.
    if (whole == nullptr && part != nullptr) whole = measured_against(bound, *part);
    if (whole == nullptr && part != nullptr) continue;
    const bool is_a_target = whole != nullptr && (wholes[0].items & clause.with(Tag::kTarget)) != 0;
    if (is_a_target && part == whole) part = measured_against(bound, *whole);
    if (is_a_target && part == nullptr) continue;
    bind_predicates(bound);
    bound.is_unsure = bound.is_unsure || bound.is_wide;
    std::vector<Condition> all = inherited_conditions(bound);
    std::ranges::copy(with_negations(bound, bound.conditions), std::back_inserter(all));
    std::vector<Condition> wider = conditions_among(bound, after);
    for (const Condition& each : conditions_among(bound, clause.subject() & ~after)) {
      if (clause.position(each.at).preposition == 0) wider.push_back(each);
    }
    const Formula own = set_of(draft.anchor->referent.base, all);
    const bool is_its_own = (clause.phrase_of(figure + 1) & clause.with(Role::kPossessive)) != 0;
    if (part == whole && !draft.anchor->referent.name && all.size() == wider.size()) continue;
    const Formula total = part != whole ? own : set_of(rows_of(*draft.table()), wider);
    if (part == whole && is_its_own) continue;
    // "Of all charges" may be of their total, rather than of the one that is named.
    bound.is_unsure =
        bound.is_unsure || (part != whole && !is_a_target && !whole->traits.has(Trait::kMain) &&
                            measured_against(bound, *whole) != nullptr && measured_against(bound, *whole) != part);
    const Formula claim =
        formula(Op::kIs, formula(Op::kShare, value_over(part, own, Op::kSum), value_over(whole, total, Op::kSum)),
                literal_of(literal_at(bound, figure)));
    bound.confidence = confidence::kDerivedWord;
    readings.push_back(finish(bound, {claim_of(bound, claim)}));
    readings.back().subject = std::make_shared<const Referent>(
        Referent{.table = draft.table(), .base = draft.anchor->referent.base, .conditions = all});
  }
}

}  // namespace warrant::claims
