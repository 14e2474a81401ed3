// Words for a status, and for where a row stands in time.
#include <algorithm>
#include <bit>
#include <utility>

#include "base/text.h"
#include "claims/catalog/headers.h"
#include "claims/confidence.h"
#include "claims/reading/predicate_finder.h"
#include "knowledge/names.h"

namespace warrant::claims::predicates {
namespace {

Formula state_test(const StateWords& state, bool reached) {
  return formula(reached ? Op::kReached : Op::kInState, formula(Op::kCell, state.column),
                 literal_of({.text = state.state.cell.empty() ? state.state.name : state.state.cell}));
}

}  // namespace

// The words in order, with only grammar between them. Those of a verb may have been used already.
Bits PredicateFinder::find_run(std::span<const WordPtr> words, Bits allowed) const {
  Bits found = 0;
  each_of(allowed, [&](int start) {
    Bits run = 0;
    int at = start;
    for (const WordPtr& word : words) {
      while (run != 0 && at < clause_.size() && clause_.item(at).word && !clause_.item(at).is_content_word() &&
             word->is_content())
        ++at;
      const Item& item = clause_.item(at);
      const bool is_verb = clause_.position(at).place == Place::kVerb;
      if (!among(allowed, at) || !item.word ||
          !(item.word->key == word->key ||
            (is_verb && same_lemma(*item.word, *word) && word->inflection == Inflection::kPast)))
        return;
      run |= bit(at++);
    }
    if (found == 0) found = run;
  });
  return found;
}

void PredicateFinder::try_state(const StateWords& state) {
  // "Shipped to Madrid" gives the destination and the status at once.
  Bits shared = 0;
  for (const Condition& each : draft_.conditions) {
    const bool is_text =
        each.column != nullptr && each.column->kind == ColumnKind::kText && each.kind == Condition::Kind::kValue;
    const bool is_plain_date = each.column != nullptr && each.column->traits.has(Trait::kPlanned);
    each_of(each.items, [&](int at) {
      if (clause_.position(at).place == Place::kVerb && (is_text || is_plain_date) && state.state.is_milestone &&
          !clause_.item(at).has(Tag::kInception))
        shared |= bit(at);
    });
  }
  Bits words = find_run(state.words, (draft_.unused(clause_.all() & ~clause_.mentions()) | shared) & ~settled_);
  if (words == 0 || (!is_said_of_the_row(words) && clause_.position(last_of(words)).place != Place::kComplement))
    return;
  const Bits content = words & clause_.where([](const Item& item) { return item.is_content_word(); });
  const int at = first_of(content != 0 ? content : words);
  const VerbGroup* verb = clause_.group(clause_.position(at).group);
  const bool is_verb = clause_.position(at).place == Place::kVerb;
  const bool is_past = verb != nullptr && (verb->tense == Tense::kPast || (is_verb && !verb->finite && verb->passive));
  const bool is_participle = clause_.item(at).word->inflection == Inflection::kPast;
  // "Ships on Monday" and "is being shipped" say nothing of what has happened.
  if (is_verb && state.words.front()->inflection == Inflection::kPast &&
      (verb->tense == Tense::kFuture || (!is_past && !is_participle)))
    return;
  if (verb != nullptr && verb->tense == Tense::kFuture) return;
  // "The waitlist for X" is a thing of its own.
  if (clause_.item(first_of(words) - 1).role() == Role::kDefinite && last_of(words) == last_of(clause_.phrase_of(at)) &&
      among(clause_.subject(), at))
    return;
  // The negation is part of the state's own name: "not in stock".
  const bool takes_its_not =
      verb != nullptr && verb->negated && (words & bits(verb->begin, verb->end) & clause_.with(Role::kNot)) != 0;
  const bool is_in_column = !state.state.cell.empty() || !state.state.same_as.empty();
  if (!is_in_column && state.state.is_first && (shared & words) != 0) return;
  // "In stock" is no status of a row whose stock is counted.
  if (!is_in_column && std::ranges::count_if(draft_.conditions, [&](const Condition& each) {
                         return (each.items & words) != 0 && each.kind == Condition::Kind::kMeasure;
                       }) != 0)
    return;
  if (takes_its_not || (!is_in_column && (shared & words) == 0 &&
                        (clause_.item(at).has(Tag::kLight) || clause_.item(at).has(Tag::kInception)) && is_verb))
    return;
  const bool has_amount = std::ranges::count(draft_.conditions, Condition::Kind::kMeasure, &Condition::kind) != 0;
  if (state.state.cell.empty() && std::popcount(words) == 1 &&
      ((has_amount && clause_.item(at).has(Tag::kYield)) ||
       (clause_.item(at).has(Tag::kLight) && among(clause_.subject(), first_of(draft_.unused_words() & ~words)))))
    return;
  Formula test = state_test(state, is_past && state.state.is_milestone);
  if (!state.state.cell.empty() && !state.state.is_milestone && stands_alone(state)) {
    test.op = Op::kIs;
    test.args[1].literal.terms = draft_.vocabulary().knowledge().named(knowledge::name_key(state.state.cell));
  }
  const bool is_denied = take_denial(words);
  std::optional<Formula> choice =
      is_denied || test.op == Op::kIs ? std::nullopt : surely(state, test.op == Op::kReached);
  if (is_denied) test = formula(Op::kNot, std::move(test));
  // A state that the row has left may still be one that it was in.
  const bool has_passed = is_past && !state.state.is_milestone && !state.state.is_exit && !state.state.is_end;
  if (!is_in_column) wide_ |= words;
  const bool may_be_another =
      !is_in_column && std::ranges::count(state.column->table->columns, ColumnRole::kStatus, &Column::role) > 1;
  offer({.at = at,
         .items = words,
         .column = state.column,
         .test = std::move(test),
         .choice = std::move(choice),
         .loose = has_passed || may_be_another,
         .confidence = state.state.cell.empty() ? confidence::kListed : confidence::kExact},
        !state.state.cell.empty() ? 0
        : is_in_column            ? cost::kListedWording
                                  : cost::kFromContext);
}

// The "closed" orders of a column that has that word are those that surely are, and not those that were cancelled.
std::optional<Formula> PredicateFinder::surely(const StateWords& state, bool reached) {
  std::vector<std::string> cells;
  for (const StateWords& other : draft_.vocabulary().of(*draft_.table()).states) {
    if (other.column == state.column && !other.state.cell.empty()) cells.push_back(other.state.cell);
  }
  const std::string& said = !state.state.cell.empty()     ? state.state.cell
                            : state.state.same_as.empty() ? state.state.name
                                                          : state.state.same_as;
  std::vector<Formula> tests;
  Formula wide{.op = Op::kOr};
  bool has_doubt = false;
  for (const std::string& cell : cells) {
    Truth truth = in_state(cell, said, reached);
    has_doubt = has_doubt || truth == Truth::kUnknown;
    if (truth == Truth::kUnknown) truth = in_state_among(cells, cell, said, reached);
    const Formula is_it =
        formula(Op::kIs, value_of_row(*state.column),
                literal_of({.text = cell, .terms = draft_.vocabulary().knowledge().named(knowledge::name_key(cell))}));
    if (truth == Truth::kTrue) tests.push_back(is_it);
    if (truth != Truth::kFalse) wide.args.push_back(is_it);
  }
  const bool is_its_own_word = !state.state.cell.empty() || !state.state.same_as.empty();
  if (!has_doubt || tests.empty() || (wide.args.size() != tests.size() && !is_its_own_word)) return std::nullopt;
  Formula narrow = tests.size() == 1 ? std::move(tests.front()) : Formula{.op = Op::kOr, .args = std::move(tests)};
  draft_.widenings.emplace_back(narrow, std::move(wide));
  return narrow;
}

// Whether no other value of the column is a case of this one.
bool PredicateFinder::stands_alone(const StateWords& state) const {
  return std::ranges::none_of(draft_.vocabulary().of(*draft_.table()).states, [&](const StateWords& other) {
    return other.column == state.column && !other.state.cell.empty() && &other != &state &&
           in_state(other.state.cell, state.state.cell, false) == Truth::kTrue;
  });
}

// "In the latest week"
void PredicateFinder::try_latest(const Column& column) {
  const int word = first_of(draft_.unused(Tag::kAfter));
  const Item& noun = clause_.item(word + 1);
  if (word < 0 || column.period.empty() || column.is_private ||
      clause_.item(word).word->degree != Degree::kSuperlative || !noun.word || noun.word->key != column.period ||
      clause_.item(word - 1).role() != Role::kDefinite || clause_.position(word).preposition < 0)
    return;
  const Formula cell = value_of_row(column);
  offer({.at = word,
         .items = bit(word) | bit(word + 1),
         .column = &column,
         .test = formula(Op::kAtLeast, cell, formula(Op::kMax, rows_of(*column.table), cell)),
         .confidence = confidence::kListed},
        cost::kListedWording);
}

// "Your next trip", "her last order", "upcoming bookings": rows by where they stand beside today.
void PredicateFinder::try_turn() {
  const int word = first_of(draft_.unused(Tag::kComing) | draft_.unused(Tag::kAfter));
  const Table& table = *draft_.table();
  const Bits rest = clause_.phrase_of(word) & bits(word + 1, clause_.size());
  const bool is_coming = clause_.item(word).has(Tag::kComing);
  if (word < 0 || (!is_coming && clause_.item(word).word->degree != Degree::kSuperlative) ||
      draft_.vocabulary().of(table).of_people ||
      ((rest & draft_.used & clause_.mentions()) == 0 &&
       row_noun(draft_.vocabulary(), table, clause_, rest, true) == 0))
    return;
  const Column* date = table.own_date();
  if (date == nullptr) return;
  const Formula cell = value_of_row(*date);
  Formula test = formula(is_coming ? Op::kAtLeast : Op::kAtMost, cell, formula(Op::kNow));
  const Item& noun = clause_.item(last_of(rest));
  if (clause_.item(word).has(Tag::kQualifier) || !is_coming) {
    if (noun.word && noun.word->plural) return;
    const Bits own = clause_.phrase_of(word) | (among(clause_.subject(), word) ? clause_.subject() : 0) |
                     clause_.where([](const Item& item) { return item.is_optional; });
    const Formula& base = draft_.anchor->referent.base;
    const Formula rivals = formula(
        Op::kFilter, set_of(base.op == Op::kReferring ? base : rows_of(table), conditions_among(draft_, own)), test);
    test = formula(
        Op::kAnd, test,
        formula(is_coming ? Op::kAtMost : Op::kAtLeast, cell, formula(is_coming ? Op::kMin : Op::kMax, rivals, cell)));
  }
  // Which rows take a turn is seldom said in full.
  draft_.is_unsure = true;
  offer({.at = word, .items = bit(word), .column = date, .test = std::move(test), .confidence = confidence::kAssumed},
        cost::kBareWording);
}

// "Is overdue for a recall", "the rabies shot is overdue"
void PredicateFinder::try_overdue(const Column& column) {
  const int word = first_of(draft_.unused(Tag::kOverdue) & ~clause_.with(Role::kPreposition));
  if (word < 0 || column.kind != ColumnKind::kDate || !column.traits.has(Trait::kPlanned) || column.is_private) return;
  const Cue cue = find_modifiers(draft_, draft_.vocabulary().of(column), draft_.unused_words(), word);
  const std::string& words = column.senses.front().words;
  const Bits own = cue.items | (draft_.unused_words() & clause_.where([&](const Item& item) {
                     return item.word && words.starts_with(item.word->key + " ");
                   }));
  // That the row's own due date has passed does not show that it is still open.
  if ((own & ~clause_.with(Tag::kExpected) & ~bit(word)) == 0 || cue.untold != nullptr ||
      repeats_the_table(words.substr(0, words.find(' ')), column.table))
    return;
  offer({.at = word,
         .items = own | bit(word),
         .column = &column,
         .test = formula(Op::kBelow, value_of_row(column), formula(Op::kNow)),
         .confidence = confidence::kListed},
        cost::kFromContext);
}

// "It has shipped", where there is a date of shipping and no status.
void PredicateFinder::try_event(const Column& column, const Cue& cue) {
  const VerbGroup* verb = clause_.group(clause_.position(cue.head).group);
  if (verb == nullptr || verb->head != cue.head || (verb->tense != Tense::kPast && !verb->passive) ||
      verb->tense == Tense::kFuture || column.traits.has(Trait::kPlanned) || clause_.item(cue.head).has(Tag::kLight) ||
      clause_.item(cue.head).has(Tag::kExpected))
    return;
  const Formula test = formula(Op::kAtMost, formula(Op::kCell, &column), formula(Op::kNow));
  offer({.at = cue.head, .items = cue.items, .column = &column, .test = test, .confidence = confidence::kListed},
        cue.cost + cost::kBareWording);
}

}  // namespace warrant::claims::predicates
