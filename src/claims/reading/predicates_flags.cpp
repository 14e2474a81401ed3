// Words that say yes or no to a column: "has parking", "unpaid", "no adjuster".
#include <algorithm>
#include <bit>
#include <utility>

#include "base/text.h"
#include "claims/catalog/headers.h"
#include "claims/confidence.h"
#include "claims/reading/predicate_finder.h"
#include "knowledge/names.h"

namespace warrant::claims::predicates {

// "No adjuster has been assigned", "it has no lead yet", "the one without an assignee"
void PredicateFinder::try_nobody(const Column& column) {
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

void PredicateFinder::try_flag(const Column& column) {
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
  if (free >= 0 &&
      (draft_.anchor->at >= 0 || draft_.anchor->referent.single ||
       std::ranges::count(draft_.conditions, Condition::Kind::kValue, &Condition::kind) != 0) &&
      column.traits.has(Trait::kMoney) && column.traits.has(Trait::kMain) &&
      clause_.position(free).place == Place::kComplement && free == last_of(clause_.phrase_of(free)))
    offer({.at = free,
           .items = bit(free),
           .column = &column,
           .test = flag_test(column, false),
           .confidence = confidence::kListed},
          cost::kByValueAlone);
}

// "$96 a year", where a column says how often each row is billed.
void PredicateFinder::try_interval(const Column& column) {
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
void PredicateFinder::try_prefixed(const Column& column, const ColumnWords& own, Bits words) {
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

void PredicateFinder::try_flag(const Column& column, const Wording& wording, Cue cue, bool denied) {
  const bool is_verb = clause_.position(cue.head).place == Place::kVerb;
  const VerbGroup* verb = clause_.group(clause_.position(cue.head).group);
  const Bits telling = cue.items & ~clause_.with(Tag::kLight);
  // "Within budget" is not "over budget".
  for (const WordPtr& marked : wording.marked) {
    const Bits said = clause_.where([&](const Item& item) { return item.word && item.word->key == marked->key; });
    if (said == 0 && column.kind != ColumnKind::kDate) return;
    cue.items |= said;
  }
  if (column.kind == ColumnKind::kNumber && wording.polarity >= 0 && (draft_.unused(Tag::kWholly) & ~cue.items) != 0 &&
      !clause_.item(first_of(cue.items) - 1).has(Tag::kNegative) &&
      (clause_.verb() == nullptr || !clause_.verb()->negated))
    return;
  if (cue.untold != nullptr || !is_said_of_the_row(telling != 0 ? telling : cue.items)) return;
  // Whatever is "made" or "placed" has been, though its own date may be to come.
  if (column.kind == ColumnKind::kDate)
    return wording.is_own || !column.traits.has(Trait::kMain) ? try_event(column, cue) : void();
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

}  // namespace warrant::claims::predicates
