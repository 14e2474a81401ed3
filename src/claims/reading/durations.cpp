// The time between two dates of a row, or since one: "arrived a week late", "has been open for 30 days".
#include <algorithm>
#include <optional>
#include <utility>

#include "claims/reading/cues.h"
#include "claims/reading/draft.h"

namespace warrant::claims {
namespace {

bool is_a_length_of_time(const Item& item) {
  return item.mention && item.mention->is_number() && !item.mention->value->units.empty() &&
         item.mention->value->units.front()->dimension == "time";
}

// The one column of dates or times that these words name.
const Column* take_date(Draft& draft, Bits words, bool planned) {
  // An "order" that is overdue is the row, and not the day on which it was ordered.
  words &= ~row_noun(draft.vocabulary(), *draft.table(), *draft.clause, words & draft.clause->subject(), false);
  std::vector<Measure> found;
  for (const Column& column : draft.table()->columns) {
    if (!column.is_dated() || column.is_private || (column.traits.has(Trait::kPlanned) && !planned)) continue;
    std::optional<Cue> best;
    for (const Wording& wording : draft.vocabulary().of(column).wordings) {
      const std::optional<Cue> cue =
          wording.form == Wording::Form::kBare
              ? std::nullopt
              : find_cue(draft, wording, draft.unused_words() & words, draft.unused_words() & words, -1);
      if (cue && cue->untold == nullptr && (!best || cue->cost < best->cost)) best = cue;
    }
    if (best) found.push_back({&column, best->items, best->cost});
  }
  order_by(found, &Measure::cost);
  if (found.empty() || (found.size() > 1 && found[1].cost < found[0].cost + cost::kTie)) return nullptr;
  take(draft, found[0]);
  return found[0].column;
}

// The later date and the earlier one.
std::optional<std::pair<Formula, Formula>> two_ends(Draft& draft, int amount) {
  const Clause& clause = *draft.clause;
  const Item& next = clause.item(amount + 1);
  const auto cell = [](const Column* column) { return formula(Op::kCell, column); };
  const Bits before = bits(0, amount);
  const Bits after = bits(amount + 2, clause.size());
  const bool is_later =
      next.has(Tag::kAfter) || next.has(Tag::kOverdue) || (next.has(Tag::kMore) && next.word->entry.adverb > 0);
  if (is_later || next.has(Tag::kBefore) || (next.has(Tag::kExceed) && clause.item(amount + 2).has(Tag::kExpected)) ||
      (next.has(Tag::kLess) && next.word->entry.adverb > 0)) {
    draft.used |= bit(amount + 1) | (clause.item(amount + 2).word_is(Preposition::kThan) ? bit(amount + 2) : 0);
    const Column* one = take_date(draft, before, false);
    const Column* other = take_date(draft, after, true);
    // "Late" is later than it was planned.
    const auto is_planned = [](const Column& column) {
      return column.traits.has(Trait::kPlanned) && column.kind == ColumnKind::kDate && !column.is_private;
    };
    const bool is_of_the_plan = amount + 2 == clause.size() || clause.item(clause.size() - 1).has(Tag::kExpected);
    if (is_of_the_plan && other == nullptr) draft.used |= after & clause.with(Tag::kExpected);
    if (other == nullptr && is_of_the_plan && std::ranges::count_if(draft.table()->columns, is_planned) == 1)
      other = &*std::ranges::find_if(draft.table()->columns, is_planned);
    // What "is ten days overdue" has not happened yet.
    const VerbGroup* verb = clause.verb();
    if (one == nullptr && other != nullptr && is_later && is_planned(*other) && verb != nullptr && verb->copula &&
        verb->tense == Tense::kPresent)
      return std::pair(formula(Op::kNow), cell(other));
    if (one == nullptr || other == nullptr || one == other) return std::nullopt;
    return is_later ? std::pair(cell(one), cell(other)) : std::pair(cell(other), cell(one));
  }
  // "has 15 days left"
  if (const Column* end = draft.table()->column_with(ColumnRole::kEnd);
      end != nullptr && !end->is_private && next.word &&
      likeness(*next.word, *word_for("remaining")) != Likeness::kNone) {
    draft.used |= bit(amount + 1);
    return std::pair(cell(end), formula(Op::kNow));
  }
  // "took eight days from pickup to delivery"
  if (const int to = first_of(after & clause.where([](const Item& item) { return item.word_is(Preposition::kTo); }));
      next.word_is(Preposition::kFrom) && to >= 0) {
    const Column* first = take_date(draft, bits(amount, to), false);
    const Column* last = take_date(draft, bits(to, clause.size()), false);
    return first == nullptr || last == nullptr ? std::nullopt : std::optional(std::pair(cell(last), cell(first)));
  }
  const VerbGroup* verb = clause.verb();
  const bool is_ago = next.word && next.word->key == "ago";
  if (!is_ago && (verb == nullptr || clause.item(verb->begin).role() != Role::kHave || verb->have ||
                  clause.preposition_of(amount) != Preposition::kFor))
    return std::nullopt;
  draft.used |= is_ago ? bit(amount + 1) : 0;
  const Column* since = take_date(draft, before, false);
  if (since == nullptr && !is_ago && verb->copula) since = draft.table()->column_with(ColumnRole::kStart);
  return since == nullptr || since->kind != ColumnKind::kDate
             ? std::nullopt
             : std::optional(std::pair(formula(Op::kNow), cell(since)));
}

}  // namespace

void read_duration(const Draft& start, std::vector<Reading>& readings) {
  const int amount = last_of(start.unused(start.clause->where(is_a_length_of_time)));
  if (amount < 0 || start.table() == nullptr) return;
  Draft draft = start;
  const auto ends = two_ends(draft, amount);
  if (!ends) return;
  draft.used |= bit(amount);
  draft.cost += cost::kBareWording;
  const Literal literal = literal_at(draft, amount);
  // People round the years and months since a date, so only days are held to.
  const bool is_rough = literal.value->units.front()->scale > knowledge::find_unit("weeks")->scale;
  draft.conditions.push_back(
      {.kind = Condition::Kind::kState,
       .at = amount,
       .items = bit(amount),
       .test = formula(Op::kIs, formula(Op::kDifference, ends->first, ends->second), literal_of(literal)),
       .loose = is_rough && literal.value->bound == Bound::kExact});
  read_statement(draft, readings);
}

}  // namespace warrant::claims
