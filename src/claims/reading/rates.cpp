// One column of a row over another: "$27.50 per line", "works out at €170 a week".
#include <algorithm>
#include <utility>

#include "claims/reading/draft.h"

namespace warrant::claims {
namespace {

bool is_money(const Item& item) {
  return item.mention && item.mention->is_number() && !item.mention->value->units.empty() &&
         item.mention->value->units.front()->is_money();
}

// The column that counts the things, or measures in the unit, that the word at `at` names.
const Column* take_divisor(Draft& draft, int at) {
  const Item& item = draft.item(at);
  const auto is_in_that_unit = [&](const Column& column) {
    const knowledge::Unit* unit = knowledge::find_unit(column.unit);
    return unit != nullptr && column.role == ColumnRole::kMeasure && !column.is_private &&
           std::ranges::any_of(words_of(column.unit + " " + column.senses.front().words), [&](const WordPtr& word) {
             return knowledge::find_unit(word->key) == unit &&
                    likeness(*item.word, *word_for(word->base)) != Likeness::kNone;
           });
  };
  const std::vector<Column>& columns = draft.table()->columns;
  if (std::ranges::count_if(columns, is_in_that_unit) == 1) {
    draft.used |= bit(at);
    return &*std::ranges::find_if(columns, is_in_that_unit);
  }
  const std::vector<Measure> found = find_measures(draft, draft.unused_words() & draft.clause->phrase_of(at), -1);
  if (item.has(Tag::kPeriodic) || found.size() != 1 || found[0].items == 0 || found[0].column == nullptr ||
      found[0].column->traits.has(Trait::kMoney) || found[0].column->computed || found[0].cost >= cost::kUntoldWord)
    return nullptr;
  take(draft, found[0]);
  return found[0].column;
}

const Column* take_dividend(Draft& draft) {
  std::vector<Measure> found = find_measures(draft, draft.unused_words(), -1);
  std::erase_if(found, [](const Measure& each) {
    return each.items == 0 || each.column == nullptr || !each.column->traits.has(Trait::kMoney) ||
           each.column->computed;
  });
  if (found.size() == 1) return take(draft, found[0]), found[0].column;
  const auto is_the_price = [](const Column& column) {
    return column.traits.has(Trait::kMoney) && !column.traits.has(Trait::kBuying) && !column.is_private;
  };
  const std::vector<Column>& columns = draft.table()->columns;
  const bool is_alone = std::ranges::count_if(columns, is_the_price) == 1;
  const auto is_it = [&](const Column& column) {
    return is_the_price(column) && (is_alone || column.traits.has(Trait::kMain));
  };
  return found.empty() && std::ranges::count_if(columns, is_it) == 1 ? &*std::ranges::find_if(columns, is_it) : nullptr;
}

// "Rent per month" over a term of twelve months is no price of a month.
bool is_a_rate_already(const Column& column, const Item& divisor) {
  const std::vector<WordPtr> words = phrase_words(column.senses.front().words + " " + column.unit);
  return std::ranges::any_of(words, [&](const WordPtr& word) {
    return likeness(*word, *divisor.word) != Likeness::kNone ||
           (word->has(Tag::kPeriodic) && divisor.has(Tag::kPeriodic));
  });
}

}  // namespace

void read_rate(const Draft& start, std::vector<Reading>& readings) {
  const Clause& clause = *start.clause;
  const int amount = last_of(start.unused(clause.where(is_money)));
  if (amount < 0 || start.table() == nullptr) return;
  const bool has_per = clause.item(amount + 1).word && clause.item(amount + 1).word->key == "per";
  const int noun = amount + (has_per ? 2 : 1);
  // Only words of arithmetic tell a share of the price from a price that is itself for each week.
  const bool is_worked_out = (clause.with(Tag::kTotal) | clause.with(Tag::kMean)) != 0;
  if (!clause.item(noun).is_content_word() || (!has_per && !clause.item(noun).has(Tag::kPeriodic)) || !is_worked_out)
    return;
  Draft draft = start;
  draft.used |= bits(amount, noun) | clause.with(Tag::kTotal) | clause.with(Tag::kMean);
  const Column* divisor = take_divisor(draft, noun);
  const Column* dividend = divisor == nullptr ? nullptr : take_dividend(draft);
  if (dividend == nullptr || is_a_rate_already(*dividend, clause.item(noun))) return;
  draft.cost += cost::kByUnitAlone;
  // As bare numbers, since the quotient's unit is the one that the words give.
  Literal literal = literal_at(draft, amount);
  const knowledge::Unit* unit = knowledge::find_unit(divisor->unit);
  Formula count = value_of_row(*divisor);
  if (unit != nullptr)
    count =
        formula(Op::kRatio, std::move(count),
                literal_of({.text = "1 " + divisor->unit,
                            .value = StatedValue{.number = {1, 0}, .units = knowledge::units_named(divisor->unit)}}));
  draft.conditions.push_back({.kind = Condition::Kind::kState,
                              .at = amount,
                              .items = bit(amount),
                              .test = formula(Op::kIs, formula(Op::kRatio, value_of_row(*dividend), std::move(count)),
                                              literal_of(std::move(literal)))});
  read_statement(draft, readings);
}

}  // namespace warrant::claims
