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
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

Formula state_test(const StateWords& state, bool reached) {
  return formula(reached ? Op::kReached : Op::kInState, formula(Op::kCell, state.column),
                 literal_of({.text = state.state.cell.empty() ? state.state.name : state.state.cell}));
}

class PredicateFinder {
 public:
  explicit PredicateFinder(Draft& draft) : draft_(draft), clause_(*draft.clause) {}

  void run() {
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
      }
      try_graph();
      more = best_.has_value();
      if (more) accept();
    }
    if (draft_.table() != nullptr) add_sex();
    doubt_circumstances();
  }

 private:
  struct Found {
    Condition condition;
    float cost = 0;
  };

  void offer(Condition condition, float price) {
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

  void accept() {
    draft_.used |= best_->condition.items;
    draft_.cost += best_->cost;
    settled_ |= best_->condition.items;
    draft_.is_wide = draft_.is_wide || (wide_ & best_->condition.items) != 0;
    draft_.conditions.push_back(std::move(best_->condition));
  }

  // Whether the words say something of the row, rather than name a thing of their own.
  [[nodiscard]] bool is_said_of_the_row(Bits words) const {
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
        is_a_status(draft_, *clause_.item(last).word) && (after & ~draft_.used) == 0 &&
        (after & clause_.mentions()) == 0)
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
  bool take_denial(Bits& words) const {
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
    words |= denials;
    return std::popcount(denials) % 2 == 1;
  }

  // The words in order, with only grammar between them. Those of a verb may have been used already.
  [[nodiscard]] Bits find_run(std::span<const WordPtr> words, Bits allowed) const {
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

  void try_state(const StateWords& state) {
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
    const bool is_past =
        verb != nullptr && (verb->tense == Tense::kPast || (is_verb && !verb->finite && verb->passive));
    const bool is_participle = clause_.item(at).word->inflection == Inflection::kPast;
    // "Ships on Monday" and "is being shipped" say nothing of what has happened.
    if (is_verb && state.words.front()->inflection == Inflection::kPast &&
        (verb->tense == Tense::kFuture || (!is_past && !is_participle)))
      return;
    if (verb != nullptr && verb->tense == Tense::kFuture) return;
    // "The waitlist for X" is a thing of its own.
    if (clause_.item(first_of(words) - 1).role() == Role::kDefinite &&
        last_of(words) == last_of(clause_.phrase_of(at)) && among(clause_.subject(), at))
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
  std::optional<Formula> surely(const StateWords& state, bool reached) {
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
      const Formula is_it = formula(
          Op::kIs, value_of_row(*state.column),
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

  // "No adjuster has been assigned", "it has no lead yet", "the one without an assignee"
  void try_nobody(const Column& column) {
    if (column.kind != ColumnKind::kText || !column.traits.has(Trait::kPerson) || column.role == ColumnRole::kName ||
        column.is_private || std::ranges::count(draft_.conditions, &column, &Condition::column) != 0)
      return;
    const VerbGroup* verb = clause_.verb();
    for (const Wording& wording : draft_.vocabulary().of(column).wordings) {
      const std::optional<Cue> cue = wording.is_own && wording.form == Wording::Form::kNoun
                                         ? find_cue(draft_, wording, draft_.unused_words(), draft_.unused_words(), -1)
                                         : std::nullopt;
      if (!cue || cue->untold != nullptr || clause_.item(cue->head).word->plural ||
          clause_.position(cue->head).place == Place::kVerb ||
          last_of(clause_.phrase_of(cue->head)) >
              last_of(cue->items) + (clause_.item(last_of(cue->items) + 1).has(Tag::kLight) ? 1 : 0))
        continue;
      Bits words = cue->items;
      const bool is_denied = take_denial(words);
      if (!is_denied &&
          !(verb != nullptr && verb->negated && verb->end <= cue->head && clause_.position(cue->head).preposition < 0))
        continue;
      const Formula filled = formula(Op::kFilled, value_of_row(column));
      offer({.at = cue->head,
             .items = words,
             .column = &column,
             .test = is_denied ? formula(Op::kNot, filled) : filled,
             .confidence = confidence::kListed},
            cue->cost + cost::kFromContext);
    }
  }

  // Whether no other value of the column is a case of this one.
  [[nodiscard]] bool stands_alone(const StateWords& state) const {
    return std::ranges::none_of(draft_.vocabulary().of(*draft_.table()).states, [&](const StateWords& other) {
      return other.column == state.column && !other.state.cell.empty() && &other != &state &&
             in_state(other.state.cell, state.state.cell, false) == Truth::kTrue;
    });
  }

  void try_flag(const Column& column) {
    if (column.is_private || (column.kind != ColumnKind::kFlag && column.role != ColumnRole::kMeasure &&
                              column.kind != ColumnKind::kDate && column.table != nullptr))
      return;
    const Bits words = draft_.unused_words();
    // "Available for $5" gives the price and says that it is in stock.
    const Bits shared =
        std::ranges::count(draft_.conditions, &column, &Condition::column) != 0
            ? 0
            : draft_.used & ~settled_ & clause_.with(Tag::kLight) &
                  bit(clause_.verb() == nullptr ? -1 : clause_.verb()->end) &
                  ~clause_.where([](const Item& item) { return item.word && item.word->entry.adjective == 0; });
    if ((words | shared) == 0) return;
    const ColumnWords& own = draft_.vocabulary().of(column);
    for (const Wording& wording : own.wordings) {
      if (wording.form == Wording::Form::kBare ||
          (wording.is_headless && column.kind != ColumnKind::kDate && draft_.unused(Tag::kFree) == 0))
        continue;
      if (const std::optional<Cue> cue =
              find_cue(draft_, wording, words | (wording.polarity != 0 ? shared : 0), words, -1))
        try_flag(column, wording, *cue, false);
    }
    if (column.kind == ColumnKind::kFlag) try_prefixed(column, own, words);
    // "It is free"
    const int free = first_of(draft_.unused(Tag::kFree));
    if (free >= 0 && column.traits.has(Trait::kMoney) && column.traits.has(Trait::kMain) &&
        clause_.position(free).place == Place::kComplement && free == last_of(clause_.phrase_of(free)))
      offer({.at = free,
             .items = bit(free),
             .column = &column,
             .test = flag_test(column, false),
             .confidence = confidence::kListed},
            cost::kByValueAlone);
  }

  // "$96 a year", where a column says how often each row is billed.
  void try_interval(const Column& column) {
    const int at = first_of(draft_.unused(Tag::kPeriodic));
    if (at < 0 || !column.traits.has(Trait::kInterval) || column.kind != ColumnKind::kText || column.is_private) return;
    // A yearly premium that is paid monthly is no amount a month.
    const auto has_its_own = [](const Condition& each) {
      return each.kind == Condition::Kind::kMeasure &&
             std::ranges::any_of(phrase_words(each.column->senses.front().words),
                                 [](const WordPtr& word) { return word->has(Tag::kPeriodic); });
    };
    if (std::ranges::any_of(draft_.conditions, has_its_own)) return;
    constexpr std::size_t kIntervals = 16;
    const std::string& said = clause_.item(at).word->key;
    std::vector<Formula> tests;
    for (const std::string& cell : draft_.vocabulary().catalog().sample_of(column, kIntervals)) {
      const auto is_it = [&](const std::vector<WordPtr>& words) { return words.size() == 1 && words[0]->key == said; };
      if (is_it(phrase_words(to_lower(cell))) || is_it(phrase_words("per " + to_lower(cell))))
        tests.push_back(formula(Op::kIs, value_of_row(column), literal_of({.text = cell})));
    }
    if (tests.empty()) return;
    offer({.at = at,
           .items = bit(at),
           .column = &column,
           .test = tests.size() == 1 ? std::move(tests.front()) : Formula{.op = Op::kOr, .args = std::move(tests)},
           .loose = true,
           .confidence = confidence::kListed},
          cost::kListedWording);
  }

  // "unpaid", "nonrefundable"
  void try_prefixed(const Column& column, const ColumnWords& own, Bits words) {
    each_of(words, [&](int at) {
      for (const std::string_view prefix : {"un", "non", "in"}) {
        const std::string& key = clause_.item(at).word->key;
        for (const Wording& wording : own.wordings) {
          const auto needed = std::ranges::count_if(
              wording.terms, [](const Wording::Term& term) { return term.need != Wording::Need::kFree; });
          if (needed == 1 && wording.form != Wording::Form::kBare &&
              key == std::string(prefix) + wording.terms[wording.head].word->key)
            try_flag(column, wording,
                     {.items = bit(at), .head = at, .cost = cost::kDerivedWord, .confidence = confidence::kDerivedWord},
                     true);
        }
      }
    });
  }

  void try_flag(const Column& column, const Wording& wording, Cue cue, bool denied) {
    const bool is_verb = clause_.position(cue.head).place == Place::kVerb;
    const VerbGroup* verb = clause_.group(clause_.position(cue.head).group);
    const Bits telling = cue.items & ~clause_.with(Tag::kLight);
    // "Within budget" is not "over budget".
    for (const WordPtr& marked : wording.marked) {
      const Bits said = clause_.where([&](const Item& item) { return item.word && item.word->key == marked->key; });
      if (said == 0 && column.kind != ColumnKind::kDate) return;
      cue.items |= said;
    }
    if (cue.untold != nullptr || !is_said_of_the_row(telling != 0 ? telling : cue.items)) return;
    if (column.kind == ColumnKind::kDate) return try_event(column, cue);
    const Bits free = column.traits.has(Trait::kMoney) && wording.polarity == 0 && wording.form == Wording::Form::kNoun
                          ? draft_.unused(Tag::kFree)
                          : 0;
    if (column.kind != ColumnKind::kFlag && wording.polarity == 0 && free == 0) {
      // "Has a warranty", but not "costs" or "is a price".
      const Preposition before = clause_.preposition_of(cue.head);
      // That there is a cleaning fee does not show that a price includes it.
      const bool is_a_fee = column.traits.has(Trait::kMoney);
      const bool has_it = verb != nullptr && (verb->have || (clause_.item(verb->head).has(Tag::kLight) && !is_a_fee)) &&
                          before == Preposition::kNone;
      const bool is_denied =
          (clause_.phrase_of(cue.head) & (clause_.with(Role::kNone) | clause_.with(Tag::kNegative))) != 0;
      // "Owes nothing", "doesn't owe anything"
      const int object = verb == nullptr ? -1
                                         : verb->end + (clause_.item(verb->end).role() == Role::kNone ||
                                                                clause_.item(verb->end).role() == Role::kIndefinite
                                                            ? 1
                                                            : 0);
      if (is_verb && column.kind == ColumnKind::kNumber && object > verb->end && clause_.item(object).word &&
          clause_.item(object).word->key == "amount-of-it") {
        return offer({.at = cue.head,
                      .items = cue.items | bit(object) | bit(object - 1),
                      .column = &column,
                      .test = flag_test(column, clause_.item(object - 1).role() != Role::kNone),
                      .confidence = cue.confidence},
                     cue.cost + cost::kFromContext);
      }
      if (is_verb || column.kind != ColumnKind::kNumber || wording.form != Wording::Form::kNoun ||
          !(has_it || is_denied || (before == Preposition::kWith && !is_a_fee)))
        return;
      if (std::ranges::count(draft_.conditions, &column, &Condition::column) != 0 ||
          std::ranges::count(draft_.columns, &column) != 0)
        return;
      // Everything has a weight, and "a prep" is half of "a prep and cook time".
      const bool is_optional = column.dimension.empty() || (column.gaps == Gaps::kLikelyNone && wording.is_own) ||
                               column.traits.has(Trait::kMoney) ||
                               (column.dimension == "time" &&
                                std::cmp_equal(std::popcount(cue.items), wording.terms.size()) && wording.is_own);
      if (!is_denied && !is_optional) return;
    }
    // "It encrypts" is not "it is encrypted".
    const Word& own = *wording.terms[wording.head].word;
    if (is_verb && (own.inflection == Inflection::kPast || column.senses.front().words.ends_with("ed")) &&
        !verb->passive && verb->tense != Tense::kPast && std::popcount(cue.items) == 1 &&
        own.inflection != Inflection::kS)
      return;
    cue.items |= free;
    const bool yes = (wording.polarity >= 0) == (take_denial(cue.items) == (denied || free != 0));
    offer({.at = cue.head,
           .items = cue.items,
           .column = &column,
           .test = flag_test(column, yes),
           .confidence = cue.confidence},
          cue.cost + (column.kind == ColumnKind::kFlag ? 0
                      : wording.polarity != 0          ? cost::kDerivedWord
                                                       : cost::kFromContext));
  }

  // "In the latest week"
  void try_latest(const Column& column) {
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

  // "Is overdue for a recall", "the rabies shot is overdue"
  void try_overdue(const Column& column) {
    const int word = first_of(draft_.unused(Tag::kOverdue) & ~clause_.with(Role::kPreposition));
    if (word < 0 || column.kind != ColumnKind::kDate || !column.traits.has(Trait::kPlanned) || column.is_private)
      return;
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
  void try_event(const Column& column, const Cue& cue) {
    const VerbGroup* verb = clause_.group(clause_.position(cue.head).group);
    if (verb == nullptr || verb->head != cue.head || (verb->tense != Tense::kPast && !verb->passive) ||
        verb->tense == Tense::kFuture || column.traits.has(Trait::kPlanned) ||
        clause_.item(cue.head).has(Tag::kLight) || clause_.item(cue.head).has(Tag::kExpected))
      return;
    const Formula test = formula(Op::kAtMost, formula(Op::kCell, &column), formula(Op::kNow));
    offer({.at = cue.head, .items = cue.items, .column = &column, .test = test, .confidence = confidence::kListed},
          cue.cost + cost::kBareWording);
  }

  void try_graph() {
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
  void doubt_circumstances() {
    for (const Condition& state : draft_.conditions) {
      if (state.kind != Condition::Kind::kState || state.column == nullptr || among(clause_.subject(), state.at))
        continue;
      const int next = last_of(clause_.phrase_of(last_of(state.items & ~clause_.subject()))) + 1;
      const bool is_an_event =
          clause_.position(state.at).place == Place::kVerb && state.column->role == ColumnRole::kStatus &&
          !clause_.item(state.at).has(Tag::kExpected) && !clause_.item(state.at).has(Tag::kInception);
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
          draft_.doubt =
              fmt::format("The data has \"{}\" and \"{}\", but does not say that the one goes with the other.",
                          state.column->name, other.column->name);
      }
    }
  }

  // A row with one date happened on that date, if it happened at all.
  [[nodiscard]] bool is_the_only_date(const Column& date, const Condition& state) const {
    return state.test.op == Op::kReached &&
           std::ranges::count(date.table->columns, ColumnKind::kDate, &Column::kind) == 1;
  }

  // "Mrs" and "he" say something too, where the table records it.
  void add_sex() {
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

  Draft& draft_;
  const Clause& clause_;
  Bits settled_ = 0;
  Bits wide_ = 0;
  std::optional<Found> best_;
};

}  // namespace

bool is_a_status(const Draft& draft, const Word& word) {
  return draft.table() != nullptr &&
         std::ranges::any_of(draft.vocabulary().of(*draft.table()).states, [&](const StateWords& state) {
           return (!state.state.cell.empty() || (!state.state.same_as.empty() && word.is_participle())) &&
                  state.words.size() == 1 && state.words.front()->key == word.key;
         });
}

void bind_predicates(Draft& draft) { PredicateFinder(draft).run(); }

}  // namespace warrant::claims
