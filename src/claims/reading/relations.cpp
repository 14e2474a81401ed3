#include "claims/reading/relations.h"

#include <algorithm>

namespace warrant::claims {

const Column* measured_against(const Draft& draft, const Column& target) {
  for (const Column& measure : draft.vocabulary().of(*draft.table()).measures) {
    const Formula& ratio = *measure.computed;
    if (ratio.op == Op::kShare && ratio.args[0].op == Op::kCell && ratio.args[1].column == &target &&
        ratio.args[0].column->dimension == target.dimension)
      return ratio.args[0].column;
  }
  const auto is_alike = [&](const Column& other) {
    return &other != &target && other.role == ColumnRole::kMeasure && other.dimension == target.dimension &&
           other.unit == target.unit && !other.is_private;
  };
  const std::vector<Column>& columns = draft.table()->columns;
  return std::ranges::count_if(columns, is_alike) == 1 ? &*std::ranges::find_if(columns, is_alike) : nullptr;
}

std::optional<ColumnPair> take_column_pair(Draft& draft) {
  const Clause& clause = *draft.clause;
  const int word = first_of(draft.unused(Tag::kExceed) | draft.unused(Tag::kMiss));
  if (word < 0 || draft.table() == nullptr) return std::nullopt;
  const std::vector<Measure> targets = find_measures(draft, draft.unused_words() & bits(word + 1, clause.size()), -1);
  if (targets.size() != 1 || targets[0].column == nullptr || targets[0].items == 0 ||
      targets[0].column->role != ColumnRole::kMeasure)
    return std::nullopt;
  std::vector<Measure> actuals = find_measures(draft, draft.unused_words() & bits(0, word), -1);
  std::erase_if(actuals, [&](const Measure& each) {
    return each.column == nullptr || each.items == 0 || each.column == targets[0].column;
  });
  const Column* actual = actuals.size() == 1 ? actuals[0].column : measured_against(draft, *targets[0].column);
  if (actual == nullptr) return std::nullopt;
  take(draft, targets[0]);
  if (actuals.size() == 1) take(draft, actuals[0]);
  draft.used |= bit(word);
  return ColumnPair{actual, targets[0].column, word, clause.item(word).has(Tag::kExceed)};
}

void bind_relation(Draft& draft) {
  const std::optional<ColumnPair> pair = take_column_pair(draft);
  if (!pair) return;
  draft.conditions.push_back({.kind = Condition::Kind::kState,
                              .at = pair->word,
                              .items = bit(pair->word),
                              .test = formula(pair->is_above ? Op::kAbove : Op::kBelow, value_of_row(*pair->actual),
                                              value_of_row(*pair->target))});
}

}  // namespace warrant::claims
