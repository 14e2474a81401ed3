// What a verb and its tense take for granted about the life of a row: that it is still there, or was carried out.
#include <algorithm>
#include <utility>

#include "claims/reading/cues.h"
#include "claims/reading/draft.h"

namespace warrant::claims {
namespace {

// That the status is none of the column's values for which `is_bad` holds.
std::optional<Formula> in_none_of(const TableWords& table, const auto& is_bad) {
  std::vector<Formula> tests;
  for (const StateWords& state : table.states) {
    if (state.state.cell.empty() || !is_bad(state.state)) continue;
    const Formula same = formula(Op::kIs, formula(Op::kCell, state.column), literal_of({.text = state.state.cell}));
    tests.push_back(unless_empty(state.column, formula(Op::kNot, same)));
  }
  return tests.empty() ? std::nullopt : std::optional(all_of(std::move(tests)));
}

}  // namespace

std::optional<Formula> is_alive(const Draft& draft) {
  if (draft.table() == nullptr || (draft.table()->column_with(ColumnRole::kEnd) == nullptr &&
                                   draft.table()->column_with(ColumnRole::kStatus) == nullptr))
    return std::nullopt;
  std::vector<Formula> tests;
  if (auto status = in_none_of(draft.vocabulary().of(*draft.table()),
                               [](const State& state) { return state.is_end || state.is_exit; }))
    tests.push_back(std::move(*status));
  for (const auto& [role, op] : {std::pair(ColumnRole::kEnd, Op::kAtLeast), {ColumnRole::kStart, Op::kAtMost}}) {
    const Column* column = draft.table()->column_with(role);
    if (column != nullptr && !column->is_private)
      tests.push_back(unless_empty(column, formula(op, formula(Op::kCell, column), formula(Op::kNow))));
  }
  return tests.empty() ? std::nullopt : std::optional(all_of(std::move(tests)));
}

std::vector<Condition> life_conditions(const Draft& draft) {
  const Clause& clause = *draft.clause;
  const VerbGroup* verb = clause.verb();
  std::vector<Condition> found;
  if (draft.table() == nullptr || verb == nullptr || clause.item(verb->begin).mark == ':') return found;
  const auto add = [&](std::optional<Formula> test, bool loose) {
    if (test)
      found.push_back({.kind = Condition::Kind::kState,
                       .at = verb->end - 1,
                       .test = std::move(*test),
                       .loose = loose || verb->negated});
  };
  const auto any = [&](const auto& test) { return std::ranges::any_of(draft.conditions, test); };
  for (const Condition& each : draft.conditions) {
    const VerbGroup* own = clause.group(clause.position(each.at).group);
    if (each.column == nullptr || each.column->kind != ColumnKind::kDate || each.kind != Condition::Kind::kValue ||
        own == nullptr || own->tense != Tense::kPast || each.test.op != Op::kIs ||
        clause.item(own->head).has(Tag::kExpected))
      continue;
    const Item& head = clause.item(own->head);
    const bool is_its_verb = among(each.items, own->head);
    const bool is_then = clause.preposition_of(each.at) == Preposition::kIn && !own->passive;
    const bool happened = is_then && head.word && !head.has(Tag::kInception) && !head.has(Tag::kLight) &&
                          each.literal.value && each.literal.value->date.day != 0;
    // "Ended in May" does not hold of an end that is still to come.
    if (happened || ((is_its_verb || each.column->role == ColumnRole::kStart) &&
                     !each.column->traits.has(Trait::kPlanned) && each.column->table == draft.table()))
      add(formula(Op::kAtMost, each.test.args[0], formula(Op::kNow)),
          !is_then || !is_its_verb || each.column->role != ColumnRole::kStart || !draft.anchor->referent.single ||
              !draft.stands_alone());
  }
  if (any([&](const Condition& each) {
        return each.column != nullptr && each.column->table == draft.table() &&
               (each.column->role == ColumnRole::kStatus || each.column->role == ColumnRole::kEnd ||
                each.column->role == ColumnRole::kStart);
      }))
    return found;
  const TableWords& words = draft.vocabulary().of(*draft.table());
  const bool is_still = clause.with(Tag::kStill) != 0;
  const bool of_a_noun =
      verb->copula && (draft.used & clause.subject() & ~draft.anchor->items & ~clause.mentions()) != 0;
  const bool is_tenure = words.of_people || (draft.table()->column_with(ColumnRole::kEnd) != nullptr && is_still);
  if (verb->tense == Tense::kPresent && !of_a_noun &&
      (is_still || (is_tenure && !verb->have &&
                    any([](const Condition& each) { return each.kind == Condition::Kind::kValue || !each.items; }))))
    add(is_alive(draft), !words.of_people || (verb->head < 0 && !is_still));
  const Item& head = clause.item(verb->head);
  const bool is_event =
      head.word &&
      ((!head.has(Tag::kInception) && (!is_among(*head.word, words.made) || verb->tense == Tense::kFuture)) ||
       (head.has(Tag::kExpected) && verb->tense != Tense::kPast)) &&
      !head.has(Tag::kNaming) &&
      (!head.has(Tag::kLight) || is_among(*head.word, words.done) || head.word->base == "hold" ||
       head.has(Tag::kEvent));
  const bool is_about_amounts = !draft.conditions.empty() && !any([](const Condition& each) {
    return each.kind != Condition::Kind::kMeasure && each.kind != Condition::Kind::kName;
  });
  const bool is_dated =
      verb->copula && verb->tense != Tense::kPast && !of_a_noun && any([&](const Condition& each) {
        return each.column != nullptr && each.column->kind == ColumnKind::kDate && !among(clause.subject(), each.at);
      });
  // Whoever "has an appointment" has not cancelled it, and a slot that is offered is free.
  const bool has_one = (verb->have || clause.presents) && verb->tense == Tense::kPresent && draft.anchor->at < 0 &&
                       (clause.with(Role::kIndefinite) & bits(verb->end, verb->end + 1)) != 0;
  for (const Column& column : has_one ? std::span(draft.table()->columns) : std::span<const Column>()) {
    if (column.kind == ColumnKind::kFlag && column.senses.front().modifiers.empty() &&
        word_for(column.senses.front().words)->has(Tag::kLight))
      add(unless_empty(&column, flag_test(column, true)), true);
  }
  if (has_one)
    add(in_none_of(draft.vocabulary().of(*draft.table()), [](const State& state) { return state.is_exit; }), true);
  const bool is_a_standing_fact = verb->tense == Tense::kPresent && verb->passive && !head.has(Tag::kExpected);
  if (((is_event && !is_a_standing_fact) || is_dated) && !is_about_amounts &&
      (!words.of_people || verb->tense == Tense::kFuture) &&
      !(verb->tense == Tense::kPast && head.has(Tag::kExpected))) {
    add(in_none_of(draft.vocabulary().of(*draft.table()), [](const State& state) { return state.is_exit; }), true);
    // Nobody travelled on a sailing that was cancelled.
    for (const Column* link : draft.columns) {
      if (link->refers_to == nullptr || link->refers_to == draft.table() ||
          draft.vocabulary().of(*link->refers_to).of_people)
        continue;
      if (auto test =
              in_none_of(draft.vocabulary().of(*link->refers_to), [](const State& state) { return state.is_exit; }))
        add(formula(Op::kThe, formula(Op::kJoin, link), std::move(*test)), true);
    }
  }
  return found;
}

}  // namespace warrant::claims
