// Clauses about all rows or one alone: "every plan", "both fields", "the only one".
#include <algorithm>
#include <functional>
#include <utility>

#include "claims/reading/counted.h"

namespace warrant::claims {
namespace {

// "Both" and "all three" also say how many there are.
void add_size(const Draft& draft, int word, int number, const Formula& set, std::vector<Claim>& claims) {
  if (number < 0 && draft.item(word).role() != Role::kBoth) return;
  const Literal size =
      number >= 0 ? literal_at(draft, number) : Literal{.text = "2", .value = StatedValue{.number = {2, 0}}};
  claims.push_back(claim_of(draft, formula(Op::kKnown, formula(Op::kIs, formula(Op::kCount, set), literal_of(size)))));
}

// "Ashford beat its target in all four months", of a table that has a row for each store and month.
void read_every_period(Draft draft, int word, int number, const Column& period, std::vector<Reading>& readings) {
  const Clause& clause = *draft.clause;
  if (period.period.empty()) return;
  draft.columns.push_back(&period);
  for (Draft& bound : bind_all(draft)) {
    std::vector<Condition> describing = bound.conditions;
    std::vector<Condition> said = bound.conditions;
    const auto describes = [&](const Condition& each) {
      return each.kind == Condition::Kind::kValue && (among(clause.subject(), each.at) || each.column == &period);
    };
    std::erase_if(describing, std::not_fn(describes));
    std::erase_if(said, describes);
    // With nothing to choose the rows by, the amounts are those of each period's sum.
    if (said.empty() || describing.empty()) continue;
    const Formula all = set_of(draft.anchor->referent.base, describing);
    std::vector<Claim> claims{
        claim_of(bound, formula(Op::kEvery, all, joint_test(said))),
        claim_of(bound, formula(Op::kKnown, formula(Op::kIs, formula(Op::kCount, all),
                                                    formula(Op::kCount, formula(Op::kGroup, &period, all)))))};
    add_size(bound, word, number, all, claims);
    readings.push_back(finish_set(bound, std::move(claims), describing));
  }
}

// "Rapid Rooter has been assigned every plumbing job."
void read_every_object(Draft draft, int word, std::vector<Reading>& readings) {
  const Clause& clause = *draft.clause;
  const int number = is_a_count(clause.item(word + 1)) ? word + 1 : -1;
  const std::optional<Counted> counted = counted_at(draft, std::max(word, number) + 1, false);
  if (!counted || draft.anchor->referent.name || draft.anchor->inherited || clause.verb()->negated) return;
  draft.used |= bit(word) | bit(number) | counted->noun;
  if (counted->distinct != nullptr)
    return read_every_period(std::move(draft), word, number, *counted->distinct, readings);
  // "Has four projects, all residential" describes those four.
  draft.is_unsure = draft.is_unsure || clause.item(clause.verb()->begin).is_carried;
  for (Draft& bound : bind_all(draft)) {
    const std::vector<Condition> said = conditions_among(bound, bits(0, word));
    const std::vector<Condition> describing = conditions_among(bound, bits(word, clause.size()));
    if (said.empty() || std::ranges::count(said, Condition::Kind::kMeasure, &Condition::kind) != 0) continue;
    const Formula all = set_of(draft.anchor->referent.base, describing);
    std::vector<Claim> claims{claim_of(bound, formula(Op::kEvery, all, joint_test(said)))};
    add_size(bound, word, number, all, claims);
    readings.push_back(finish_set(bound, std::move(claims), describing));
  }
}

// "X is the only ...", "only X ..."
void read_only(Draft draft, int only, std::vector<Reading>& readings) {
  const Clause& clause = *draft.clause;
  const Anchor& anchor = *draft.anchor;
  if (anchor.inherited ||
      (only > 0 && clause.position(only).place != Place::kComplement && clause.position(only).place != Place::kSubject))
    return;
  draft.used |= bit(only);
  // The one is what stands after an opening "only", or across the verb from "the only".
  const bool opens = only == 0 && (clause.item(1).role() != Role::kContent || clause.item(1).mention);
  const Bits own_side = opens || !among(clause.subject(), only) ? clause.subject() : clause.all() & ~clause.subject();
  if (anchor.at >= 0 && !among(own_side, anchor.at)) return;
  if (anchor.referent.name && !opens) take_class_noun(draft, only);
  Formula base = draft.table() != nullptr ? rows_of(*draft.table()) : Formula();
  if (const auto counted = draft.table() != nullptr ? counted_at(draft, only + 1, false) : std::nullopt)
    draft.used |= counted->distinct != nullptr ? counted->noun : 0;
  for (Draft& bound : bind_all(draft)) {
    std::vector<Condition> rest = with_negations(bound, conditions_among(bound, ~own_side));
    std::vector<Condition> one = conditions_among(bound, own_side);
    if (anchor.referent.name)
      one.push_back({.test = formula(Op::kIs, formula(Op::kSelf), literal_of(anchor.referent.base.literal))});
    if (const auto kind = std::ranges::find(rest, Op::kIsA, [](const Condition& each) { return each.test.op; });
        kind != rest.end())
      base = {.op = Op::kInstances, .literal = kind->test.literal};
    if (one.empty() || base.op == Op::kLiteral) continue;
    // With nothing to choose the rows by, something of the clause was missed.
    bound.is_unsure = bound.is_unsure || rest.empty() || bound.is_wide ||
                      clause.item(last_of(clause.subject())).mark == '\'' ||
                      (!draft.scene->discourse.referents.empty() && draft.table() != nullptr &&
                       row_noun(draft.vocabulary(), *draft.table(), clause, clause.all(), true) == 0);
    const Formula set = set_of(base, rest);
    readings.push_back(finish(bound, {claim_of(bound, formula(Op::kAnd, formula(Op::kSome, set),
                                                              formula(Op::kEvery, set, joint_test(one))))}));
    if (anchor.referent.name) readings.back().subject = std::make_shared<const Referent>(anchor.referent);
  }
}

}  // namespace

void read_quantified(const Draft& start, std::vector<Reading>& readings) {
  const Clause& clause = *start.clause;
  if (const int only = first_of(start.unused(Role::kOnly)); only >= 0 && !is_a_count(clause.item(only + 1)))
    read_only(start, only, readings);
  const Bits quantifiers = start.unused(clause.with(Role::kEvery) | clause.with(Role::kBoth));
  const int word = first_of(quantifiers & clause.subject());
  if (word < 0)
    return quantifiers == 0 || clause.verb() == nullptr ? void()
                                                        : read_every_object(start, first_of(quantifiers), readings);
  const int number =
      is_a_count(clause.item(word + 1)) && !clause.item(word + 1).mention->value->could_be_year ? word + 1 : -1;
  const std::optional<Counted> counted = counted_at(start, std::max(word, number) + 1, false);
  const bool of_earlier = start.anchor->inherited && (start.anchor->referent.several || !start.anchor->referent.name) &&
                          (!counted || clause.item(word + 1).role() == Role::kPluralPronoun);
  if (!of_earlier && (!counted || counted->distinct != nullptr || !ranges_over_rows(start, counted->head))) return;
  Draft draft = start;
  const bool not_all = clause.item(word - 1).role() == Role::kNot;
  const int except = first_of(draft.unused(Tag::kExcept));
  draft.used |= bit(word) | bit(number) | bit(except) | (not_all ? bit(word - 1) : 0) | (counted ? counted->noun : 0);
  // What follows "except" is read as any other phrase.
  Clause opened = clause;
  const Bits excepted = except < 0 ? 0 : clause.phrase_of(except);
  each_of(excepted, [&](int at) { opened.positions[static_cast<std::size_t>(at)].preposition = -1; });
  draft.clause = &opened;
  draft.other_side = excepted;
  for (Draft& bound : bind_all(draft)) {
    // A note on one row is no claim about the others.
    bound.is_unsure = bound.is_unsure || std::ranges::any_of(bound.conditions, [](const Condition& each) {
                        return each.column != nullptr && each.column->role == ColumnRole::kText;
                      });
    std::vector<Condition> describing = of_earlier ? inherited_conditions(bound) : std::vector<Condition>();
    std::ranges::copy(
        with_negations(bound, conditions_among(bound, clause.subject() & ~excepted & bits(0, clause.verb()->begin))),
        std::back_inserter(describing));
    const std::vector<Condition> said = with_negations(bound, conditions_among(bound, ~clause.subject() & ~excepted));
    const std::vector<Condition> exceptions = conditions_among(bound, excepted);
    if (said.empty() || (except >= 0 && exceptions.empty())) continue;
    const Formula& base = draft.anchor->referent.base;
    const Formula all = set_of(base, describing);
    const Formula rest = except < 0 ? all : formula(Op::kFilter, all, formula(Op::kNot, joint_test(exceptions)));
    Formula claim = formula(Op::kEvery, rest, joint_test(said));
    std::vector<Claim> claims{claim_of(bound, not_all ? formula(Op::kNot, std::move(claim)) : std::move(claim))};
    if (except >= 0)
      claims.push_back(claim_of(bound, formula(Op::kEvery, formula(Op::kFilter, all, joint_test(exceptions)),
                                               formula(Op::kNot, joint_test(said)))));
    add_size(bound, word, number, all, claims);
    readings.push_back(finish_set(bound, std::move(claims), describing));
  }
}

}  // namespace warrant::claims
