#include "claims/reading/relations.h"

#include <algorithm>
#include <bit>

#include "claims/catalog/headers.h"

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
           (other.unit == target.unit || other.traits.has(Trait::kMoney)) && !other.is_private;
  };
  const auto is_chief = [&](const Column& other) {
    // A "sales target" is for sales, and a "maximum cost per click" is not.
    const auto is_its_word = [&](const WordPtr& word) {
      return word->has(Tag::kTarget) || word->has(Tag::kPeriodic) || word->has(Tag::kHead) ||
             is_a_container(word->key, target) ||
             std::ranges::any_of(draft.vocabulary().of(other).wordings, [&](const Wording& wording) {
               return wording.form != Wording::Form::kBare && same_lemma(*word, *wording.terms[wording.head].word);
             });
    };
    const std::vector<WordPtr> words = phrase_words(target.senses.front().words);
    const bool is_a_target = std::ranges::any_of(words, [](const WordPtr& word) { return word->has(Tag::kTarget); });
    return is_alike(other) && other.traits.has(Trait::kMain) &&
           (!is_a_target || std::ranges::all_of(words, is_its_word));
  };
  const std::vector<Column>& columns = draft.table()->columns;
  if (std::ranges::count_if(columns, is_chief) == 1) return &*std::ranges::find_if(columns, is_chief);
  // Any amount of money is not what a budget is for.
  return !target.traits.has(Trait::kMoney) && std::ranges::count_if(columns, is_alike) == 1
             ? &*std::ranges::find_if(columns, is_alike)
             : nullptr;
}

namespace {

// The row's own column that the words name, or else that of a row to which it refers.
std::optional<Measure> find_target(const Draft& draft, Bits words) {
  const auto the_one = [&](const Draft& from) {
    std::vector<Measure> found = find_measures(from, words, -1);
    std::erase_if(found, [](const Measure& each) {
      return each.column == nullptr || each.items == 0 || each.column->computed ||
             each.column->role != ColumnRole::kMeasure;
    });
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
  };
  std::optional<Measure> best = the_one(draft);
  for (const Column& borrowed : draft.vocabulary().of(*draft.table()).borrowed) {
    const Column& own = *borrowed.computed->column;
    const Anchor parent{.referent = {.table = own.table}};
    Draft there = draft;
    there.anchor = &parent;
    const std::optional<Measure> found = the_one(there);
    if (found && found->column == &own && (!best || std::popcount(found->items) > std::popcount(best->items)))
      best = Measure{&borrowed, found->items, found->cost + cost::kThroughJoin};
  }
  return best;
}

}  // namespace

std::optional<ColumnPair> take_column_pair(Draft& draft) {
  const Clause& clause = *draft.clause;
  const int word = first_of(draft.unused(Tag::kExceed) | draft.unused(Tag::kMiss));
  if (word < 0 || draft.table() == nullptr) return std::nullopt;
  const std::optional<Measure> target = find_target(draft, draft.unused_words() & bits(word + 1, clause.size()));
  if (!target) return std::nullopt;
  std::vector<Measure> actuals = find_measures(draft, draft.unused_words() & bits(0, word), -1);
  std::erase_if(actuals, [&](const Measure& each) {
    return each.column == nullptr || each.items == 0 || each.column == target->column || each.column->computed ||
           each.column->dimension != target->column->dimension;
  });
  const Column* actual = actuals.size() == 1 ? actuals[0].column : measured_against(draft, *target->column);
  if (actual == nullptr) return std::nullopt;
  take(draft, *target);
  if (actuals.size() == 1) take(draft, actuals[0]);
  draft.used |= bit(word);
  return ColumnPair{actual, target->column, word, clause.item(word).has(Tag::kExceed)};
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
