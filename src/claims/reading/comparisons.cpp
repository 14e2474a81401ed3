// One amount against another: "cheaper than", "$20 more than", "rose 8% from Q1 to Q4".
#include <algorithm>
#include <utility>

#include "claims/confidence.h"
#include "claims/reading/draft.h"
#include "claims/reading/relations.h"
#include "claims/spans/calendar.h"

namespace warrant::claims {
namespace {

using Sides = std::pair<Formula, Formula>;

bool is_amount(const Item& item) {
  return item.mention && item.mention->is_number() && !item.mention->is_ordinal &&
         !item.mention->value->could_be_year && item.mention->rows.empty();
}

// The clause with these items' phrases no longer hanging on "than" or "from", so that they are read as any others.
Clause without_prepositions(const Clause& clause, Bits items) {
  Clause opened = clause;
  each_of(items, [&](int at) {
    Position& position = opened.positions[static_cast<std::size_t>(at)];
    position.preposition = -1;
    // "Than Ada's", with nothing after it.
    position.is_owner = position.is_owner && last_of(clause.phrase_of(at)) + 1 < clause.size();
    position.place = position.place == Place::kVerb ? position.place : Place::kLoose;
  });
  return opened;
}

// "Fell in November" is from October.
std::vector<Condition> period_before(std::span<const Condition> conditions) {
  for (Condition condition : conditions) {
    const Column* column = condition.column;
    if (column == nullptr || column->period.empty() || condition.test.op != Op::kIs || !condition.literal.value ||
        condition.literal.value->bound != Bound::kExact)
      continue;
    const std::optional<StatedValue> before = one_period_before(*condition.literal.value, column->period);
    if (!before) continue;
    condition.literal = {.value = before};
    condition.test.args[1] = literal_of(condition.literal);
    return {condition};
  }
  return {};
}

// Two values of one measure, each over the rows that its own side of the clause describes.
class TwoSides {
 public:
  TwoSides(Draft& draft, Bits first, Bits second) : draft_(draft), first_(first), second_(second) {}

  std::optional<Sides> values(int adjective, bool any_kind = false) {
    const Bits sums = draft_.unused(Tag::kTotal);
    aggregate_ = take_aggregate(draft_);
    // "Total" may be the measure's own name.
    const Bits words =
        draft_.unused_words() | (find_measures(draft_, draft_.unused_words(), adjective, any_kind).empty() ? sums : 0);
    std::vector<Measure> left = find_measures(draft_, words & ~second_, adjective, any_kind);
    std::vector<Measure> right = find_measures(draft_, words & ~first_, adjective, any_kind);
    // "More holds than copies"
    if (std::vector<Measure> own = find_measures(draft_, words & second_, -1, any_kind);
        own.size() == 1 && own[0].items != 0 && own[0].column != nullptr &&
        own[0].column->role == ColumnRole::kMeasure && own[0].cost < cost::kUntoldWord) {
      // It was looked for without the adjective, which says which way the comparison goes.
      const auto alike = std::ranges::find(right, own[0].column, &Measure::column);
      if (alike != right.end()) own[0].direction = alike->direction;
      right = std::move(own);
    }
    if (left.size() != 1 && right.size() != 1) return std::nullopt;
    // One side may name the measure for both.
    if (left.size() != 1 || (right.size() == 1 && (left[0].items == 0 || left[0].cost >= cost::kUntoldWord) &&
                             right[0].cost < cost::kUntoldWord))
      left = right;
    if (right.size() != 1 || (right[0].items & second_) == 0) right = left;
    if (adjective >= 0 && left[0].direction == 0) return std::nullopt;
    take(draft_, left[0]);
    draft_.used |= right[0].items;
    direction = left[0].direction;
    column = left[0].column;
    bind_predicates(draft_);
    const std::vector<Condition> mine = conditions_among(draft_, first_);
    std::vector<Condition> theirs = conditions_among(draft_, second_);
    if (theirs.empty() && looks_back) theirs = period_before(draft_.conditions);
    if (theirs.empty() && left[0].column == right[0].column) return std::nullopt;
    const auto has = [](const std::vector<Condition>& list, const Condition& wanted) {
      return std::ranges::count(list, wanted.column, &Condition::column) != 0;
    };
    std::vector<Condition> one = draft_.table() == nullptr ? std::vector<Condition>() : inherited_conditions(draft_);
    for (const Condition& earlier : draft_.anchor->referent.conditions) {
      if (has(theirs, earlier) && !has(mine, earlier) && !has(one, earlier) &&
          !has(conditions_among(draft_, ~first_ & ~second_), earlier))
        one.push_back(earlier);
    }
    std::ranges::copy(conditions_among(draft_, ~second_), std::back_inserter(one));
    const bool names_other = std::ranges::count(theirs, Condition::Kind::kName, &Condition::kind) != 0;
    // "Ada's bill was higher in May than in June" is Ada's on both sides.
    const bool differs_by_the_rest = !theirs.empty() && std::ranges::all_of(theirs, [&](const Condition& each) {
      return std::ranges::any_of(one, [&](const Condition& own) {
        return own.column == each.column && !among(draft_.clause->subject(), own.at);
      });
    });
    std::vector<Condition> other = theirs;
    for (const Condition& each : one) {
      const bool is_of_the_first =
          among(draft_.clause->subject(), each.at) &&
          (names_other || (!draft_.vocabulary().of(*draft_.table()).of_facts && !differs_by_the_rest)) &&
          (first_ & draft_.clause->subject()) != 0;
      if (!has(theirs, each) && !is_of_the_first) other.push_back(each);
    }
    // "more than Paid Social in November" is about November on both sides.
    const bool is_parallel =
        names_other || std::ranges::any_of(theirs, [&](const Condition& each) { return has(one, each); });
    if (!is_parallel && left[0].column == right[0].column && !draft_.anchor->referent.name) return std::nullopt;
    for (const Condition& each : theirs) {
      const bool is_period = each.column != nullptr &&
                             (each.column->role == ColumnRole::kPeriod || each.column->kind == ColumnKind::kDate);
      const bool stands_apart = std::ranges::any_of(theirs, [&](const Condition& own) {
        return (own.kind == Condition::Kind::kName || has(mine, own)) &&
               draft_.clause->position(own.at).phrase < draft_.clause->position(each.at).phrase &&
               draft_.clause->position(each.at).preposition > own.at;
      });
      if (!has(one, each) && each.kind != Condition::Kind::kName &&
          (is_period || (stands_apart && !names_other) || draft_.vocabulary().of(*draft_.table()).of_facts))
        one.push_back(each);
    }
    scope = one;
    const Formula& base = draft_.anchor->referent.base;
    const Formula rows =
        names_other || (draft_.anchor->referent.name && !theirs.empty() && draft_.anchor->referent.single)
            ? rows_of(*draft_.table())
            : base;
    Sides sides{value(left[0].column, set_of(base, one)), value(right[0].column, set_of(rows, other))};
    const auto is_said_of_both = [&](const Condition& each) {
      return std::ranges::any_of(one, [&](const Condition& own) { return are_alike(own.test, each.test); });
    };
    // Nothing is compared with itself: "refunded a week after you gave it".
    if (are_alike(sides.first, sides.second) ||
        (left[0].column == right[0].column && std::ranges::all_of(other, is_said_of_both)))
      return std::nullopt;
    return sides;
  }

  bool looks_back = false;  // With no other side, it is the period before.
  int direction = 0;
  const Column* column = nullptr;
  std::vector<Condition> scope;

 private:
  [[nodiscard]] Formula value(const Column* of, const Formula& set) const {
    const bool is_one = set.op == Op::kNamed && set.literal.terms.size() == 1;
    return value_over(of, set,
                      aggregate_                                             ? aggregate_
                      : of != nullptr && !is_one && is_additive(*of, draft_) ? std::optional(Op::kSum)
                                                                             : std::nullopt);
  }

  Draft& draft_;
  Bits first_;
  Bits second_;
  std::optional<Op> aggregate_;
};

// That `high` lies above `low`, and by so much if the item at `amount` says.
Formula exceeds(const Draft& draft, const Formula& high, const Formula& low, int amount, bool from_high,
                const Column* column) {
  Formula order = formula(Op::kAbove, high, low);
  if (amount < 0) return order;
  Literal literal = literal_at(draft, amount);
  literal.terms.clear();
  const bool in_points = draft.item(amount + 1).has(Tag::kPoints);
  Formula gap = formula(Op::kDifference, high, low);
  if (draft.item(amount + 1).has(Tag::kTimes)) {
    gap = formula(Op::kRatio, high, low);
  } else if (draft.item(amount).is_percentage() && !in_points) {
    Formula relative =
        formula(Op::kAbsolute, from_high ? formula(Op::kChange, high, low) : formula(Op::kChange, low, high));
    // Of two percentages, "5% more" is said of points as well.
    if (column != nullptr && column->traits.has(Trait::kShare))
      return formula(Op::kAnd, std::move(order),
                     formula(Op::kKnown, formula(Op::kIs, std::move(relative), literal_of(std::move(literal)))));
    gap = std::move(relative);
  }
  return formula(Op::kAnd, std::move(order), formula(Op::kIs, std::move(gap), literal_of(std::move(literal))));
}

void conclude(Draft& draft, Formula claim, std::vector<Condition> scope, std::vector<Reading>& readings) {
  const VerbGroup* verb = draft.clause->verb();
  if (verb != nullptr && verb->negated) {
    draft.used |= bits(verb->begin, verb->end) & draft.clause->with(Role::kNot);
    claim = formula(Op::kNot, std::move(claim));
  }
  draft.confidence = confidence::kDerivedWord;
  // "May was up 20%" takes its measure from earlier words, and may take its rows from them too.
  draft.is_unsure = draft.is_unsure || (!draft.has_named_measure && !draft.anchor->referent.name &&
                                        !draft.scene->discourse.referents.empty() && !draft.columns.empty() &&
                                        draft.columns.back() == draft.scene->discourse.column);
  readings.push_back(finish(draft, {claim_of(draft, std::move(claim))}));
  Referent next = draft.anchor->referent;
  if (!next.single) next.conditions = std::move(scope);
  readings.back().subject = std::make_shared<const Referent>(std::move(next));
}

// "beat the target by $31,000"
void read_against_target(Draft draft, std::vector<Reading>& readings) {
  const Clause& clause = *draft.clause;
  const std::optional<ColumnPair> pair = take_column_pair(draft);
  if (!pair || clause.item(first_of(clause.mentions()) + 1).word_is(Preposition::kOf)) return;
  int amount = -1;
  Bits stated = 0;
  each_of(draft.unused(clause.where(is_amount)), [&](int at) {
    if (clause.preposition_of(at) == Preposition::kBy ||
        (at < pair->word && !among(clause.subject(), at) && (bits(at + 1, pair->word) & ~clause.phrase_of(at)) == 0))
      amount = at;
    else
      stated |= bit(at);
  });
  // "In three of the five weeks" counts rows, and a "30% target" is no amount of money.
  const auto is_no_such_amount = [&](const Item& item) {
    if (!is_amount(item)) return false;
    const auto units = item.mention->value->units;
    return pair->actual->traits.has(Trait::kMoney) ? units.empty() || !units.front()->is_money()
                                                   : item.is_percentage() != pair->actual->traits.has(Trait::kShare);
  };
  if ((stated & clause.where(is_no_such_amount)) != 0) return;
  draft.used |= bit(amount) | stated |
                (amount >= 0 && amount < pair->word ? bits(amount, pair->word) & clause.with(Tag::kYield) : 0);
  const Clause opened = without_prepositions(clause, clause.phrase_of(pair->word));
  draft.clause = &opened;
  for (Draft& bound : bind_values(draft)) {
    std::vector<Condition> scope = inherited_conditions(bound);
    std::ranges::copy(bound.conditions, std::back_inserter(scope));
    const Formula set = set_of(draft.anchor->referent.base, scope);
    bound.used |= bound.unused(Role::kPossessive);
    const auto value = [&](const Column* column) {
      return value_over(
          column, set,
          is_additive(*column, bound) && !draft.anchor->referent.single ? std::optional(Op::kSum) : std::nullopt);
    };
    std::vector<Formula> tests{
        pair->is_above ? exceeds(bound, value(pair->actual), value(pair->target), amount, false, pair->actual)
                       : exceeds(bound, value(pair->target), value(pair->actual), amount, true, pair->actual)};
    each_of(stated, [&](int at) {
      tests.push_back(
          formula(Op::kIs, value(at < pair->word ? pair->actual : pair->target), literal_of(literal_at(bound, at))));
    });
    conclude(bound, all_of(std::move(tests)), scope, readings);
  }
}

// "heavier than 2 kg"
void read_against_literal(Draft draft, int adjective, int value, std::vector<Reading>& readings) {
  draft.used |= bit(value);
  for (const Measure& measure : find_measures(draft, draft.unused_words(), adjective)) {
    Draft with_measure = draft;
    if (measure.column == nullptr ||
        (measure.column->kind != ColumnKind::kNumber && !draft.item(value).mention->value->could_be_year))
      continue;
    take(with_measure, measure);
    with_measure.conditions.push_back(
        {.kind = Condition::Kind::kState,
         .at = value,
         .items = bit(value),
         .column = measure.column,
         .test = formula(measure.direction > 0 ? Op::kAbove : Op::kBelow, value_of_row(*measure.column),
                         literal_of(literal_at(draft, value)))});
    for (const auto read : {read_statement, read_count, read_quantified}) read(with_measure, readings);
  }
}

}  // namespace

void read_comparison(const Draft& start, std::vector<Reading>& readings) {
  const Clause& clause = *start.clause;
  read_against_target(start, readings);
  const Bits as = clause.where([](const Item& item) { return item.word_is(Preposition::kAs); });
  const int same = first_of(start.unused(Tag::kSame));
  int pivot = first_of(start.unused(clause.where([](const Item& item) { return item.word_is(Preposition::kThan); })));
  int adjective = last_of(clause.where([](const Item& item) {
    return item.word && item.word->degree == Degree::kComparative;
  }) & bits(0, pivot));
  // "Twice the storage of Basic", "2.6 times Ada's"
  const int times = first_of(start.unused(Tag::kTimes));
  const bool multiplies = pivot < 0 && std::popcount(as) < 2 && is_amount(clause.item(times - 1)) &&
                          (clause.mentions() & bits(times, clause.size())) != 0 &&
                          clause.item(times + 1).role() != Role::kPreposition;
  if (multiplies) {
    pivot = times;
  } else if (pivot < 0 && (same >= 0 || std::popcount(as) > 1)) {
    pivot = last_of(as);
    adjective = same >= 0 ? -1 : first_of(as) + 1;
  } else if (pivot < 0) {
    adjective = pivot = first_of(start.unused(Tag::kBefore) | start.unused(Tag::kAfter) |
                                 (start.unused(Tag::kExceed) & ~clause.with(Role::kPreposition)));
  }
  if (pivot < 0 || (adjective < 0 && same < 0 && !multiplies) || pivot + 1 >= clause.size() || start.anchor->at > pivot)
    return;
  Draft draft = start;
  draft.used |= bit(pivot) | bit(adjective) | bit(same);
  const Item& after = clause.item(pivot + 1);
  // "As long as 44 days" is a bound, and no comparison.
  if (after.mention && after.mention->is_number() && clause.item(pivot).word_is(Preposition::kAs)) return;
  if (adjective >= 0 && after.mention && after.mention->value && after.mention->rows.empty() &&
      after.mention->holdings.size() <= (after.mention->is_number() ? 9U : 0U) && !after.mention->value->is_date)
    read_against_literal(draft, adjective, pivot + 1, readings);
  // "After it was ordered" compares two dates of one row.
  if (draft.table() == nullptr || ((clause.mentions() & bits(pivot, clause.size())) == 0 &&
                                   (clause.item(pivot).has(Tag::kAfter) || clause.item(pivot).has(Tag::kBefore))))
    return;
  // "$20 more", "five times as much", "4 more visits", "by $20"
  const Bits before_it =
      clause.phrase_of(adjective) | clause.phrase_of(first_of(as) - 1) | clause.phrase_of(adjective - 1);
  int amount = last_of(clause.where(is_amount) & before_it & bits(0, std::max(adjective, 0)) & ~clause.subject());
  each_of(clause.where(is_amount) & bits(pivot, clause.size()),
          [&](int at) { amount = clause.preposition_of(at) == Preposition::kBy ? at : amount; });
  if (multiplies) amount = times - 1;
  draft.used |=
      bit(amount) | (amount < 0 ? 0 : bit(amount + 1) & (clause.with(Tag::kTimes) | clause.with(Tag::kPoints)));
  const Bits second = bits(pivot, clause.size());
  const Clause opened = without_prepositions(clause, multiplies ? second : clause.phrase_of(pivot));
  Anchor unplaced = *draft.anchor;
  unplaced.at = -1;
  draft.clause = &opened;
  draft.anchor = &unplaced;
  draft.other_side = second;
  // "More than you expected" names no second row.
  draft.is_unsure = draft.is_unsure || ((clause.mentions() & second & ~bit(amount)) == 0 && draft.anchor->inherited);
  for (Draft& bound : bind_values(draft)) {
    TwoSides sides(
        bound,
        ~second &
            ~(adjective < 0 ? bits(std::max(same, 0), same < 0 ? 0 : pivot)
                            : clause.phrase_of(adjective) | bit(clause.verb() == nullptr ? -1 : clause.verb()->head)) &
            (clause.mentions() | (multiplies ? 0 : bits(last_of(clause.phrase_of(adjective)) + 1, pivot))),
        second);
    const std::optional<Sides> values = sides.values(adjective, same >= 0);
    if (!values) continue;
    bound.anchor = start.anchor;
    // "You need A before you take B" orders no numbers.
    bound.is_unsure =
        bound.is_unsure ||
        (clause.item(pivot).word_is(Preposition::kMarked) && sides.column != nullptr && !sides.column->is_dated() &&
         (!start.stands_alone() || sides.column->role != ColumnRole::kMeasure || clause.item(pivot).has(Tag::kBefore) ||
          clause.item(pivot).has(Tag::kAfter)));
    const auto& [left, right] = *values;
    const bool is_as = clause.item(pivot).word_is(Preposition::kAs);
    if (same >= 0 || (is_as && amount < 0)) {
      conclude(bound,
               formula(same >= 0             ? Op::kIs
                       : sides.direction < 0 ? Op::kAtMost
                                             : Op::kAtLeast,
                       left, right),
               sides.scope, readings);
    } else {
      conclude(bound,
               sides.direction >= 0 ? exceeds(bound, left, right, amount, false, sides.column)
                                    : exceeds(bound, right, left, amount, true, sides.column),
               sides.scope, readings);
    }
  }
}

void read_change(const Draft& start, std::vector<Reading>& readings) {
  const Clause& clause = *start.clause;
  const int word = first_of((start.unused(Tag::kRise) | start.unused(Tag::kFall)) & ~clause.mentions());
  // "Grew every month" says more than two ends can show.
  if (word < 0 || start.table() == nullptr || (clause.with(Tag::kPeriodic) & bits(word, clause.size())) != 0) return;
  // Each phrase belongs to the "from" or the "to" before it. Without either, it is about the later value.
  Bits earlier = 0;
  Bits later = 0;
  Preposition side = Preposition::kNone;
  int amount = -1;
  for (int at = 0; at < clause.size(); ++at) {
    const Item& item = clause.item(at);
    if (item.word_is(Preposition::kFrom) || item.word_is(Preposition::kMarked)) side = Preposition::kFrom;
    if (item.word_is(Preposition::kTo)) side = Preposition::kTo;
    if (item.word_is(Preposition::kBy) || at == word || clause.position(at).place == Place::kVerb)
      side = Preposition::kNone;
    if (side == Preposition::kNone && is_amount(item) && !among(clause.subject(), at)) amount = at;
    earlier |= side == Preposition::kFrom ? bit(at) : 0;
    later |= side == Preposition::kTo ? bit(at) : 0;
  }
  const Bits stated = clause.where(is_amount) & (earlier | later);
  Draft draft = start;
  draft.used |= bit(word) | bit(amount) | stated | (earlier & clause.with(Role::kPreposition)) |
                draft.unused(Tag::kPoints) | (bit(amount + 1) & clause.with(Tag::kTimes));
  // "Compared with the week before" is what is meant anyway.
  for (const Column& column : start.table()->columns) {
    const Bits noun =
        earlier & clause.where([&](const Item& item) { return item.word && item.word->key == column.period; });
    if (noun != 0 && (earlier & clause.mentions()) == 0) draft.used |= noun | (earlier & clause.with(Tag::kPrevious));
  }
  const Clause opened = without_prepositions(clause, earlier | later);
  draft.other_side = earlier;
  draft.clause = &opened;
  for (Draft& bound : bind_values(draft)) {
    TwoSides sides(bound, later, earlier);
    sides.looks_back = true;
    const std::optional<Sides> values = sides.values(-1);
    if (!values) continue;
    const auto& [after, before] = *values;
    std::vector<Formula> tests{clause.item(word).has(Tag::kRise)
                                   ? exceeds(bound, after, before, amount, false, sides.column)
                                   : exceeds(bound, before, after, amount, true, sides.column)};
    each_of(stated, [&](int at) {
      tests.push_back(formula(Op::kIs, among(earlier, at) ? before : after, literal_of(literal_at(bound, at))));
    });
    conclude(bound, all_of(std::move(tests)), sides.scope, readings);
  }
}

}  // namespace warrant::claims
