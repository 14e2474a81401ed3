// What a clause says of a row without giving a value: its status, a yes or no, its class, its life.
#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/catalog/headers.h"
#include "claims/confidence.h"
#include "claims/reading/cues.h"
#include "claims/reading/draft.h"
#include "claims/reading/predicate_finder.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace predicates {

void PredicateFinder::run() {
  for (bool more = true; more;) {
    best_.reset();
    if (const Table* table = draft_.table()) {
      for (const StateWords& state : draft_.vocabulary().of(*table).states) try_state(state);
      for (const Column& column : table->columns) {
        try_flag(column);
        try_interval(column);
        try_nobody(column);
        try_overdue(column);
        try_latest(column);
      }
      try_turn();
    }
    try_graph();
    more = best_.has_value();
    if (more) accept();
  }
  if (draft_.table() != nullptr) add_sex();
  doubt_circumstances();
}

void PredicateFinder::offer(Condition condition, float price) {
  const auto worth = [&](const Condition& each, float own) {
    return own - (3 * cost::kByUnitAlone * static_cast<float>(std::popcount(each.items & draft_.unused_words())));
  };
  if (best_ && std::abs(worth(condition, price) - worth(best_->condition, best_->cost)) < cost::kTie / 2 &&
      condition.column != best_->condition.column) {
    // Two columns have the words, so both must bear them out.
    best_->condition.test = formula(Op::kAnd, std::move(best_->condition.test), std::move(condition.test));
    best_->condition.loose = true;
  } else if (!best_ || worth(condition, price) < worth(best_->condition, best_->cost)) {
    condition.kind = Condition::Kind::kState;
    best_ = {std::move(condition), price};
  }
}

void PredicateFinder::accept() {
  draft_.used |= best_->condition.items;
  draft_.cost += best_->cost;
  settled_ |= best_->condition.items;
  draft_.is_wide = draft_.is_wide || (wide_ & best_->condition.items) != 0;
  draft_.conditions.push_back(std::move(best_->condition));
}

// Whether the words say something of the row, rather than name a thing of their own.
bool PredicateFinder::is_said_of_the_row(Bits words) const {
  const int last = last_of(words);
  const Position& position = clause_.position(last);
  const Bits phrase = clause_.phrase_of(last);
  if (position.place == Place::kVerb) return true;
  if (position.is_owner || clause_.preposition_of(last) == Preposition::kTo) return false;
  const Bits after = phrase & bits(last + 1, clause_.size());
  const bool before_the_row =
      among(after, draft_.anchor->at) ||
      (draft_.table() != nullptr && row_noun(draft_.vocabulary(), *draft_.table(), clause_, after, true) != 0);
  if (before_the_row) return true;
  if ((phrase & settled_) != 0) return false;
  // "Won revenue" is that of the deals that were won.
  if (after != 0 && !draft_.anchor->referent.name && clause_.item(last).word->is_participle() &&
      is_a_status(draft_, *clause_.item(last).word) && (after & ~draft_.used) == 0 && (after & clause_.mentions()) == 0)
    return true;
  // In "the vegan author" it is the author who is vegan.
  if ((after & draft_.used & ~clause_.mentions() & ~settled_) != 0) return false;
  // "Electric seats" are not electric and seats.
  if ((phrase & clause_.mentions() & ~bit(draft_.anchor->at)) != 0 && (phrase & clause_.mentions()) < bit(last))
    return (after & clause_.mentions()) != 0;
  const VerbGroup* verb = clause_.verb();
  if (!among(clause_.subject(), last)) return true;
  // "SSO is included", "Insurance: yes"; but "the warranty costs $5" is about the warranty.
  return std::ranges::none_of(draft_.conditions,
                              [&](const Condition& each) { return each.kind == Condition::Kind::kMeasure; }) &&
         (verb->copula || verb->passive || clause_.item(verb->head).has(Tag::kLight));
}

// Takes "no", "without" and "not" before the words, and "yes" or "no" after a label. Gives whether they deny.
bool PredicateFinder::take_denial(Bits& words) const {
  const Bits near = clause_.phrase_of(first_of(words)) & bits(0, first_of(words));
  const int opening = clause_.position(first_of(words)).preposition;
  Bits denials = draft_.unused(near & (clause_.with(Role::kNone) | clause_.with(Role::kNot)));
  // "No open tickets" counts tickets, and does not call any of them not open.
  const Bits later = clause_.phrase_of(last_of(words)) & bits(last_of(words) + 1, clause_.size());
  if (draft_.table() != nullptr && row_noun(draft_.vocabulary(), *draft_.table(), clause_, later, true) != 0)
    denials &= ~clause_.with(Role::kNone);
  if (clause_.item(opening - 1).role() == Role::kNot && clause_.position(opening - 1).place != Place::kVerb)
    denials |= bit(opening - 1);
  // But not in "3 out of 5".
  const bool follows_a_count = clause_.item(opening - 1).mention && clause_.item(opening - 1).mention->is_number();
  if (clause_.item(opening).has(Tag::kNegative) &&
      !(follows_a_count && clause_.item(opening).word_is(Preposition::kOf)))
    denials |= bit(opening);
  denials |= draft_.unused(Tag::kNegative) & ~words & ~clause_.with(Role::kPreposition);
  if (const VerbGroup* verb = clause_.verb(); verb != nullptr && among(clause_.subject(), last_of(words))) {
    if (clause_.item(verb->end).role() == Role::kNone ||
        (clause_.item(verb->end).role() == Role::kNot && verb->end + 1 == clause_.size()))
      denials |= bit(verb->end);
    if (clause_.item(verb->end).has(Tag::kYes)) words |= bit(verb->end);
  }
  denials &= ~words;
  words |= denials;
  return std::popcount(denials) % 2 == 1;
}

void PredicateFinder::try_graph() {
  const Catalog& catalog = draft_.vocabulary().catalog();
  const knowledge::Knowledge& knowledge = catalog.knowledge();
  if (draft_.table() != nullptr && catalog.predicates().empty()) return;
  for (const TermId term : draft_.anchor->referent.terms) {
    for (const TermId relation : knowledge.relations_from(term)) {
      const Column* predicate = catalog.predicate(relation);
      if (predicate != nullptr && predicate->kind == ColumnKind::kFlag) try_flag(*predicate);
    }
  }
  // "is a television series"
  const Bits words = draft_.unused_words();
  each_of(words, [&](int last) {
    if (clause_.position(last).place != Place::kComplement || clause_.position(last).preposition >= 0 ||
        last != last_of(clause_.phrase_of(last)))
      return;
    std::string before;
    for (int first = last; among(words & clause_.phrase_of(last), first);
         before.insert(0, clause_.item(--first).word ? clause_.item(first).word->key + " " : "")) {
      for (const std::string* noun : {&clause_.item(last).word->key, &clause_.item(last).word->base}) {
        for (const TermId term : knowledge.named(before + *noun)) {
          if (!knowledge.is_class(term) ||
              (draft_.table() != nullptr && std::ranges::count(draft_.table()->source->nouns, *noun) != 0))
            continue;
          offer({.at = last,
                 .items = bits(first, last + 1),
                 .test = {.op = Op::kIsA, .literal = {.text = knowledge.display(term), .terms = {term}}},
                 .confidence = confidence::kExact},
                0);
        }
      }
    }
  });
}

// "Refundable within an hour" and "cancelled on May 20" are each one fact, and not two.
void PredicateFinder::doubt_circumstances() {
  for (const Condition& state : draft_.conditions) {
    if (state.kind != Condition::Kind::kState || state.column == nullptr || among(clause_.subject(), state.at))
      continue;
    const int next = last_of(clause_.phrase_of(last_of(state.items & ~clause_.subject()))) + 1;
    const bool is_an_event = clause_.position(state.at).place == Place::kVerb &&
                             state.column->role == ColumnRole::kStatus && !clause_.item(state.at).has(Tag::kExpected) &&
                             !clause_.item(state.at).has(Tag::kInception);
    for (const Condition& other : draft_.conditions) {
      if (other.column == nullptr || &other == &state ||
          (clause_.position(other.at).preposition < next && other.at + 1 != next) || (other.items & state.items) != 0)
        continue;
      const bool is_a_price = other.column->traits.has(Trait::kMain) && other.column->traits.has(Trait::kMoney);
      const bool qualifies =
          state.column->kind == ColumnKind::kFlag && clause_.position(other.at).preposition <= next && !is_a_price &&
          (!clause_.item(state.at).has(Tag::kLight) || clause_.position(state.at).place == Place::kVerb) &&
          draft_.anchor->at >= 0;
      const bool dates_it = is_an_event && other.column->kind == ColumnKind::kDate &&
                            clause_.position(other.at).group == clause_.position(state.at).group &&
                            clause_.preposition_of(other.at) == Preposition::kIn &&
                            !is_the_only_date(*other.column, state);
      if (qualifies || dates_it)
        draft_.doubt = fmt::format("The data has \"{}\" and \"{}\", but does not say that the one goes with the other.",
                                   state.column->name, other.column->name);
    }
  }
}

// A row with one date happened on that date, if it happened at all.
bool PredicateFinder::is_the_only_date(const Column& date, const Condition& state) const {
  return state.test.op == Op::kReached &&
         std::ranges::count(date.table->columns, ColumnKind::kDate, &Column::kind) == 1;
}

// "Mrs" and "he" say something too, where the table records it.
void PredicateFinder::add_sex() {
  const Bits male = clause_.with(Tag::kMale);
  const Bits words = (male | clause_.with(Tag::kFemale)) & (bit(draft_.anchor->at) | bit(draft_.anchor->at - 1));
  for (const Column& column : draft_.table()->columns) {
    if (words == 0 || !column.traits.has(Trait::kSex) || column.is_private) continue;
    const MentionPtr sex = mention_of((words & male) != 0 ? "male" : "female", draft_.vocabulary());
    Literal literal{.text = sex->text};
    for (const Candidate& candidate : sex->candidates) literal.terms.push_back(candidate.term);
    draft_.used |= words;
    draft_.conditions.push_back(
        {.kind = Condition::Kind::kState,
         .at = first_of(words),
         .items = words,
         .column = &column,
         .test = unless_empty(&column, formula(Op::kIs, formula(Op::kCell, &column), literal_of(literal)))});
  }
}

}  // namespace predicates

bool is_a_status(const Draft& draft, const Word& word) {
  return draft.table() != nullptr &&
         std::ranges::any_of(draft.vocabulary().of(*draft.table()).states, [&](const StateWords& state) {
           return (!state.state.cell.empty() || (!state.state.same_as.empty() && word.is_participle())) &&
                  state.words.size() == 1 && state.words.front()->key == word.key;
         });
}

void bind_predicates(Draft& draft) { predicates::PredicateFinder(draft).run(); }

}  // namespace warrant::claims
