// Puts the conditions of a clause together as sets and values.
#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "claims/reading/draft.h"

namespace warrant::claims {
namespace {

// A computed measure over several rows is computed from their sums: a margin is no mean of margins.
Formula over_sums(Formula measure, const Formula& set) {
  if (measure.op == Op::kCell) return formula(Op::kSum, set, std::move(measure));
  if (measure.op == Op::kProduct || measure.op == Op::kPlus || measure.op == Op::kDifference)
    return formula(Op::kSum, set, std::move(measure));
  for (Formula& argument : measure.args) argument = over_sums(std::move(argument), set);
  return measure;
}

Formula is_filled(const Column& column) { return formula(Op::kFilled, formula(Op::kCell, &column)); }

// A row that has no battery is not among those whose battery is large.
Formula choice_of(const Condition& condition) {
  Formula test = condition.choice ? *condition.choice : test_of(condition);
  const Column* column = condition.column;
  const bool is_of_its_cell = condition.test.op == Op::kIs ? condition.test.args[0].args.empty()
                                                           : condition.choice || condition.test.op == Op::kOr;
  if (column == nullptr || !is_of_its_cell || column->computed || column->gaps == Gaps::kUnknown ||
      (column->gaps == Gaps::kLikelyNone && condition.kind == Condition::Kind::kMeasure) ||
      (condition.test.op == Op::kIs && condition.test.args[1].literal.flag == false))
    return test;
  return formula(Op::kAnd, is_filled(*column), std::move(test));
}

}  // namespace

bool are_alike(const Formula& one, const Formula& other) {
  const auto is_same_date = [&] {
    return !one.literal.value || !other.literal.value || one.literal.value->date == other.literal.value->date;
  };
  return one.op == other.op && one.column == other.column && one.literal.text == other.literal.text && is_same_date() &&
         std::ranges::equal(one.args, other.args, are_alike);
}

Formula widened(Formula claim, const Draft& draft) {
  for (const auto& [narrow, wide] : draft.widenings) {
    if (are_alike(claim, narrow)) return wide;
  }
  for (Formula& argument : claim.args) argument = widened(std::move(argument), draft);
  return claim;
}

Formula those_with(const Column* column, Formula set) {
  const bool is_one = set.op == Op::kNamed && set.literal.terms.size() == 1;
  if (column == nullptr || column->gaps != Gaps::kNone || is_one || set.op == Op::kGroup) return set;
  return formula(Op::kFilter, std::move(set), is_filled(*column));
}

Formula flag_test(const Column& column, bool yes) {
  return formula(Op::kIs, value_of_row(column), literal_of({.text = yes ? "yes" : "no", .flag = yes}));
}

Formula unless_empty(const Column* column, Formula test) {
  return formula(Op::kOr, formula(Op::kNot, formula(Op::kFilled, formula(Op::kCell, column))), std::move(test));
}

Formula all_of(std::vector<Formula> tests) {
  return tests.size() == 1 ? std::move(tests.front()) : Formula{.op = Op::kAnd, .args = std::move(tests)};
}

Formula test_of(const Condition& condition) {
  return condition.loose ? formula(Op::kKnown, condition.test) : condition.test;
}

Formula joint_test(std::span<const Condition> conditions) {
  std::vector<Formula> tests;
  tests.reserve(conditions.size());
  for (const Condition& condition : conditions) tests.push_back(test_of(condition));
  return all_of(std::move(tests));
}

std::vector<Condition> with_negations(Draft& draft, std::vector<Condition> conditions) {
  const Clause& clause = *draft.clause;
  for (int number = 0; number < std::ssize(clause.groups); ++number) {
    const VerbGroup& group = *clause.group(number);
    const auto is_governed = [&](const Condition& each) {
      const int own = clause.position(each.at).group;
      // "SSO is not included" and "Ada does not own it" deny what their subjects say.
      const bool by_its_verb =
          (each.items & bits(group.begin, clause.size())) != 0 && each.at < group.begin && number == clause.main;
      return each.kind != Condition::Kind::kName &&
             (own == number || by_its_verb || (own > number && !clause.group(own)->finite));
    };
    if (!group.negated) continue;
    order_by(conditions, is_governed);
    std::ranges::subrange rest(std::ranges::find_if(conditions, is_governed), conditions.end());
    if (rest.empty() && number == clause.main && conditions.size() == 1 && draft.anchor->at >= group.end)
      rest = conditions;
    if (rest.empty()) continue;
    const Bits words = bits(group.begin, group.end) & clause.with(Role::kNot);
    draft.used |= words;
    Condition denial = rest.front();
    std::vector<Formula> tests;
    for (const Condition& each : rest) {
      tests.push_back(test_of(each));
      denial.items |= each.items;
    }
    denial.loose = false;
    denial.at = std::max(denial.at, group.begin);
    denial.test = all_of(std::move(tests));
    // Today's data can show that something was so, but not that it never was.
    if ((words & clause.with(Tag::kNever)) != 0 && denial.test.op != Op::kReached)
      denial.test = formula(Op::kKnown, std::move(denial.test));
    if (denial.test.op == Op::kIs && denial.test.args[1].literal.flag) {
      denial.test.args[1].literal.flag = !*denial.test.args[1].literal.flag;
    } else {
      denial.test = formula(Op::kNot, std::move(denial.test));
    }
    denial.kind = Condition::Kind::kState;
    conditions.erase(rest.begin(), rest.end());
    conditions.push_back(std::move(denial));
  }
  order_by(conditions, &Condition::at);
  return conditions;
}

Formula set_of(const Formula& base, std::span<const Condition> conditions) {
  Formula set = base;
  std::vector<Formula> tests;
  for (const Condition& condition : conditions) {
    if (condition.kind == Condition::Kind::kName && set.op == Op::kRows) {
      set = {.op = Op::kNamed, .table = base.table, .literal = condition.literal};
    } else {
      tests.push_back(choice_of(condition));
    }
  }
  return tests.empty() ? set : formula(Op::kFilter, std::move(set), all_of(std::move(tests)));
}

std::vector<Condition> inherited_conditions(const Draft& draft) {
  std::vector<Condition> kept;
  for (const Condition& earlier : draft.anchor->referent.conditions) {
    const bool is_said_anew =
        std::ranges::any_of(draft.conditions, [&](const Condition& own) { return own.column == earlier.column; });
    if (!is_said_anew) kept.push_back(earlier);
    if (is_said_anew && !draft.vocabulary().of(*draft.table()).of_facts) break;
  }
  return kept;
}

std::vector<Condition> conditions_among(const Draft& draft, Bits set) {
  std::vector<Condition> found;
  std::ranges::copy_if(draft.conditions, std::back_inserter(found),
                       [&](const Condition& each) { return among(set, each.at); });
  return found;
}

bool is_additive(const Column& column, const Draft& draft) {
  if (column.table == nullptr || column.role != ColumnRole::kMeasure) return false;
  if (column.computed) return true;
  const Traits traits = column.traits;
  if (traits.has(Trait::kRate) || traits.has(Trait::kShare) || traits.has(Trait::kRank)) return false;
  constexpr auto kAccumulating =
      std::to_array<std::string_view>({"mass", "time", "length", "area", "volume", "energy", "power"});
  const bool accumulates =
      !column.unit.empty() && !contains(column.unit, "/") && std::ranges::count(kAccumulating, column.dimension) != 0;
  return (accumulates && (!draft.anchor->referent.name || draft.anchor->referent.several)) ||
         traits.has(Trait::kMoney) || traits.has(Trait::kCount) || draft.vocabulary().of(*column.table).of_facts;
}

std::optional<Op> take_aggregate(Draft& draft) {
  const Bits least = draft.unused(Tag::kTarget) & draft.clause->with(Tag::kLess);
  const Bits most = draft.unused(Tag::kTarget) & draft.clause->with(Tag::kMore);
  for (const auto& [words, op] : {std::pair(draft.unused(Tag::kMean), Op::kMean),
                                  {draft.unused(Tag::kMedian), Op::kMedian},
                                  {draft.unused(Tag::kFloor) | least, Op::kMin},
                                  {most, Op::kMax},
                                  {draft.unused(Tag::kTotal), Op::kSum}}) {
    if (words == 0) continue;
    draft.used |= words;
    return op;
  }
  return std::nullopt;
}

Formula value_of_row(const Column& column) { return column.computed ? *column.computed : formula(Op::kCell, &column); }

Formula value_over(const Column* column, const Formula& set, std::optional<Op> aggregate) {
  if (column == nullptr) return formula(Op::kCount, set);
  if (column->computed &&
      (!aggregate || aggregate == Op::kSum || (aggregate == Op::kMean && column->computed->op != Op::kDifference)))
    return over_sums(*column->computed, set);
  return aggregate ? formula(*aggregate, those_with(column, set), value_of_row(*column))
                   : formula(Op::kCell, column, set);
}

Literal literal_at(const Draft& draft, int at) {
  const Item& item = draft.item(at);
  Literal literal{.text = item.mention->text,
                  .value = item.mention->value,
                  .span = item.is_carried || item.mention->is_in_words ? TextSpan{} : item.span};
  for (const Candidate& candidate : item.mention->candidates) literal.terms.push_back(candidate.term);
  return literal;
}

Claim claim_of(const Draft& draft, Formula formula) {
  Claim claim{.formula = std::move(formula),
              .span = draft.clause->span_of(draft.clause->all()),
              .confidence = draft.confidence};
  for (const Condition& condition : draft.conditions)
    claim.confidence = std::min(claim.confidence, condition.confidence);
  return claim;
}

}  // namespace warrant::claims
