// Clauses about how many rows: "three orders", "7 of 15 reps", "every plan", "no flights", "the only one".
#include <algorithm>
#include <functional>
#include <utility>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/reading/cues.h"
#include "claims/reading/draft.h"
#include "claims/reading/relations.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kFewerThanAnyYear = 1000;

bool is_a_count(const Item& item) {
  return item.mention && item.mention->is_number() && !item.mention->is_ordinal && item.mention->value->units.empty() &&
         item.mention->value->number.is_integer();
}

// What the phrase at `at` counts: rows by their noun or by a plural value, or the different values of a column.
struct Counted {
  Bits noun = 0;
  const Column* distinct = nullptr;
  int head = -1;
};

std::optional<Counted> counted_at(const Draft& draft, int at, bool wants_plural) {
  const Clause& clause = *draft.clause;
  // "Both of Ada's fields"
  if (clause.position(at).is_owner) at = last_of(clause.phrase_of(at)) + 1;
  const Bits phrase = clause.phrase_of(at) & bits(at, clause.size());
  const auto is_fit = [&](int head) {
    return !wants_plural || clause.item(head).word->plural || clause.item(head).word->key == "people" ||
           clause.item(head).word->key == "staff";
  };
  if (draft.table() == nullptr)
    return among(phrase, draft.anchor->at) && draft.anchor->referent.base.op == Op::kInstances
               ? std::optional(Counted{.head = draft.anchor->at})
               : std::nullopt;
  if (const Bits noun = row_noun(draft.vocabulary(), *draft.table(), clause, phrase, true);
      noun != 0 && is_fit(last_of(noun)))
    return Counted{noun, nullptr, last_of(noun)};
  const int value = last_of(phrase & clause.mentions());
  if (value >= 0 && !clause.item(value).mention->value && (clause.item(value).mention->is_plural || !wants_plural) &&
      value == last_of(phrase))
    return Counted{.head = value};
  // "Five weeks" of a column of weeks, and "four restaurants" of one that refers to locations.
  for (const Column& column : draft.table()->columns) {
    const int last = last_of(phrase);
    if (!clause.item(last).is_content_word() || clause.item(last).mention || !is_fit(last) || column.is_private)
      continue;
    const Word& noun = *clause.item(last).word;
    const bool is_its_period =
        column.period == noun.base && (column.role == ColumnRole::kPeriod || column.period == "week");
    const bool is_its_row = column.refers_to != nullptr && column.refers_to != draft.table() &&
                            column.source->distinct > 1 &&
                            row_noun(draft.vocabulary(), *column.refers_to, clause, bit(last), true) != 0 &&
                            !noun.has(Tag::kAnything) && !noun.has(Tag::kRecord);
    const bool is_its_place = column.traits.has(Trait::kPlace) && column.role == ColumnRole::kCategory &&
                              is_among(noun, draft.vocabulary().of(column).value_nouns);
    if (is_its_period || (draft.vocabulary().of(*draft.table()).of_facts && (is_its_row || is_its_place)))
      return Counted{bit(last), &column, last};
  }
  for (const Measure& measure : find_measures(draft, draft.unused(phrase), -1, true)) {
    const Column* column = measure.column;
    const bool is_its_own_noun =
        column != nullptr && measure.items != 0 && column->table != nullptr &&
        std::ranges::any_of(words_of(column->senses.front().words),
                            [&](const WordPtr& word) {
                              return same_lemma(*word, *clause.item(last_of(measure.items)).word) &&
                                     (!word->has(Tag::kHead) || column->senses.front().words == word->key);
                            }) &&
        (column->kind != ColumnKind::kNumber || column->role != ColumnRole::kCategory) &&
        column->role != ColumnRole::kStatus;
    const bool counts_people = column != nullptr && measure.items != 0 && column->table != nullptr &&
                               column->traits.has(Trait::kPerson) &&
                               clause.item(last_of(measure.items)).word->entry.person;
    if ((is_its_own_noun || counts_people) && column->role != ColumnRole::kMeasure &&
        column->kind != ColumnKind::kFlag && measure.cost < cost::kUntoldWord && is_fit(last_of(measure.items)) &&
        !column->source->has_lists)
      return Counted{measure.items, column, last_of(measure.items)};
  }
  return std::nullopt;
}

// A named row, or rows of earlier text, are not what is being counted.
bool ranges_over_rows(const Draft& draft, int head) {
  const Anchor& anchor = *draft.anchor;
  if (anchor.referent.name) return anchor.at == head && !anchor.inherited;
  return !anchor.inherited || anchor.referent.base.op == Op::kReferring || anchor.at >= 0;
}

std::vector<Draft> bind_all(const Draft& draft) {
  std::vector<Draft> drafts = bind_values(draft);
  for (Draft& each : drafts) {
    bind_relation(each);
    bind_predicates(each);
    each.confidence = confidence::kDerivedWord;
  }
  return drafts;
}

Reading finish_set(const Draft& draft, std::vector<Claim> claims, std::vector<Condition> conditions) {
  Reading reading = finish(draft, std::move(claims));
  reading.is_about_a_set = true;
  reading.subject = std::make_shared<const Referent>(Referent{.table = draft.table(),
                                                              .base = draft.anchor->referent.base,
                                                              .conditions = std::move(conditions),
                                                              .introduced = true});
  return reading;
}

// "Ada has the highest score of the ten students" counts those among whom she is first.
bool is_the_field(const Draft& draft, int number) {
  const Clause& clause = *draft.clause;
  const Preposition before = clause.preposition_of(number);
  return draft.table() != nullptr && (before == Preposition::kOf || before == Preposition::kAmong) &&
         clause.item(number - 1).role() == Role::kDefinite &&
         (clause.where([](const Item& item) { return item.word && item.word->degree == Degree::kSuperlative; }) &
          bits(0, number)) != 0;
}

void read_with_count(Draft draft, int number, const Counted& counted, std::vector<Reading>& readings) {
  const Clause& clause = *draft.clause;
  draft.used &= ~clause.with(Tag::kTotal) & ~(counted.distinct == nullptr ? counted.noun : 0);
  const std::size_t known = readings.size();
  // "$900 across her two accounts" is their sum.
  draft.is_over_all = !among(clause.subject(), number) && (clause.preposition_of(number) == Preposition::kIn ||
                                                           clause.preposition_of(number) == Preposition::kFor ||
                                                           clause.preposition_of(number) == Preposition::kMarked);
  for (const auto read : {read_statement, read_superlative, read_comparison, read_share, read_change})
    read(draft, readings);
  const Bits own =
      among(clause.subject(), number) ? clause.subject() : clause.phrase_of(number) | clause.phrase_of(number - 1);
  for (Reading& reading : std::span(readings).subspan(known)) {
    std::vector<Condition> describing = reading.subject->conditions;
    std::erase_if(describing, [&](const Condition& each) { return !among(own, each.at) && !draft.is_over_all; });
    Formula set =
        set_of(is_the_field(draft, number) ? rows_of(*draft.table()) : draft.anchor->referent.base, describing);
    if (counted.distinct != nullptr) set = formula(Op::kGroup, counted.distinct, std::move(set));
    reading.claims.push_back(claim_of(draft, formula(Op::kKnown, formula(Op::kIs, formula(Op::kCount, std::move(set)),
                                                                         literal_of(literal_at(draft, number))))));
    reading.claims.back().incidental = true;
  }
}

bool is_an_amount_of_something(const Item& item) {
  return item.mention && item.mention->is_number() && !item.mention->value->units.empty();
}

void count_bare(Draft draft, int number, std::vector<Reading>& readings) {
  if (draft.anchor->inherited || draft.anchor->referent.name) return;
  draft.used |= bit(number);
  draft.cost += cost::kByUnitAlone;
  for (Draft& bound : bind_all(draft)) {
    const Formula count = formula(Op::kCount, set_of(draft.anchor->referent.base, bound.conditions));
    readings.push_back(finish_set(
        bound, {claim_of(bound, formula(Op::kKnown, formula(Op::kIs, count, literal_of(literal_at(bound, number)))))},
        bound.conditions));
  }
}

// "Urgent: 2" under "Of the 12 tickets:", and a table's cell under the header "Tickets".
void count_under_a_label(Draft draft, int number, std::vector<Reading>& readings) {
  const Clause& clause = *draft.clause;
  if (draft.table() == nullptr || clause.item(number - 1).mark != ':' || number + 1 != clause.size() ||
      draft.anchor->referent.name)
    return;
  const Bits noun = row_noun(draft.vocabulary(), *draft.table(), clause, clause.subject(), true);
  const Discourse& discourse = draft.scene->discourse;
  const bool is_a_breakdown =
      discourse.listing && discourse.listing->table == draft.table() && discourse.listed == nullptr;
  if (noun != 0 ? !clause.item(last_of(noun)).word->plural : !is_a_breakdown) return;
  draft.used |= bit(number) | noun | (noun != 0 ? draft.unused(Tag::kTotal) : 0);
  draft.cost += cost::kByValueAlone;
  draft.is_unsure = discourse.is_lost;
  for (Draft& bound : bind_all(draft)) {
    std::vector<Condition> conditions = is_a_breakdown ? discourse.listing->conditions : inherited_conditions(bound);
    std::erase_if(conditions, [&](const Condition& each) {
      return std::ranges::count(bound.conditions, each.column, &Condition::column) != 0;
    });
    std::ranges::copy(bound.conditions, std::back_inserter(conditions));
    bound.is_unsure = bound.is_unsure || bound.is_wide || bound.conditions.empty();
    const Formula count = formula(Op::kCount, set_of(draft.anchor->referent.base, conditions));
    readings.push_back(finish_set(
        bound, {claim_of(bound, formula(Op::kIs, count, literal_of(literal_at(bound, number))))}, conditions));
  }
}

void count_rows(Draft draft, int number, std::vector<Reading>& readings) {
  const Clause& clause = *draft.clause;
  int whole = -1;
  int noun_at = number + 1;
  if (clause.item(number + 1).word_is(Preposition::kOf)) {
    const int start = clause.position(number + 1).is_owner ? last_of(clause.phrase_of(number + 1)) + 1 : number + 2;
    whole = first_of(clause.phrase_of(start) & clause.where(is_a_count));
    noun_at = whole >= 0 ? whole + 1 : start;
  }
  const bool is_none = clause.item(number).role() == Role::kNone;
  const bool is_one = !is_none && clause.item(number).mention->value->number.digits <= 1;
  std::optional<Counted> counted = counted_at(draft, noun_at, !is_one && !is_none && !clause.presents);
  if (!counted && !is_none && clause.item(last_of(clause.phrase_of(noun_at))).word &&
      clause.item(last_of(clause.phrase_of(noun_at))).word->plural &&
      (whole >= 0 || (clause.phrase_of(noun_at) & clause.mentions() & ~bit(number)) != 0) &&
      take_class_noun(draft, noun_at)) {
    const int noun = last_of(clause.phrase_of(noun_at));
    counted = Counted{bit(noun), nullptr, noun};
  }
  // "I found 3", where there is one table to find them in.
  if (!counted && clause.presents && !is_none && number == clause.verb()->end &&
      !clause.item(number + 1).is_content_word() && draft.table() != nullptr &&
      draft.vocabulary().catalog().tables().size() == 1)
    return count_bare(draft, number, readings);
  // "Her five shipments weigh 3 t" takes their number for granted, and goes on to say something else.
  const Item& before = clause.item(number - 1);
  const bool is_given =
      whole < 0 && !is_none &&
      (before.mark == '\'' || before.role() == Role::kDefinite || before.role() == Role::kPossessive ||
       before.role() == Role::kListeners || before.role() == Role::kSpeakers ||
       (before.role() == Role::kEvery && !among(clause.subject(), number) &&
        clause.position(number).preposition >= 0) ||
       (clause.item(clause.position(number).preposition).word &&
        clause.item(clause.position(number).preposition).word->key == "across") ||
       (before.word_is(Preposition::kIn) && counted && counted->distinct != nullptr));
  // "$64 for 4 mugs" counts no rows.
  if (whole < 0 && !is_given && clause.position(number).preposition >= 0 &&
      clause.preposition_of(number) != Preposition::kWith && clause.preposition_of(number) != Preposition::kOf &&
      (clause.where(is_an_amount_of_something) & ~bit(number)) != 0)
    return;
  if (!counted ||
      (whole < 0 && noun_at == number + 1 && clause.position(noun_at).phrase != clause.position(number).phrase) ||
      (!ranges_over_rows(draft, counted->head) && !(is_given && is_the_field(draft, number))))
    return;
  draft.used |= bit(number) | bit(whole) | counted->noun | (clause.with(Role::kOnly) & bit(number - 1)) |
                draft.unused(Tag::kTotal) | (whole >= 0 ? draft.unused(Tag::kShare) : 0);
  // "Over the five weeks"
  if (is_given) draft.used |= bit(number - 2) & clause.with(Role::kPreposition) & clause.with(Tag::kExceed);
  if (is_given && before.role() == Role::kEvery) draft.used |= bit(number - 1);
  draft.cost += cost::kUnsaidWord + (counted->distinct != nullptr ? cost::kBareWording : 0);
  if (counted->distinct != nullptr) draft.columns.push_back(counted->distinct);
  if (is_given) return read_with_count(draft, number, *counted, readings);
  for (Draft& bound : bind_all(draft)) {
    const auto count_of = [&](std::span<const Condition> conditions, Literal literal) {
      Formula set = set_of(draft.anchor->referent.base, conditions);
      if (counted->distinct != nullptr)
        set = formula(Op::kGroup, counted->distinct, those_with(counted->distinct, std::move(set)));
      return claim_of(bound, formula(Op::kIs, formula(Op::kCount, std::move(set)), literal_of(std::move(literal))));
    };
    // "Maren does not have two orders" denies the number, and "two orders are not paid" the status.
    const VerbGroup* verb = clause.verb();
    if (verb != nullptr && verb->negated && number >= verb->end) continue;
    std::vector<Condition> conditions = with_negations(bound, bound.conditions);
    // Which rows are "open" is a matter of usage, and so is counting by an exact amount or by a word that is no noun
    // for rows.
    bound.is_unsure = bound.is_unsure || bound.is_wide || (counted->noun == 0 && draft.anchor->referent.name) ||
                      std::ranges::any_of(conditions, [](const Condition& each) {
                        return each.kind == Condition::Kind::kMeasure && each.literal.value->bound == Bound::kExact;
                      });
    // Rows that merely refer to a thing are seldom all of its donors or readers, and "one of three" picks from a set
    // that is not said.
    bound.is_unsure = bound.is_unsure ||
                      (counted->distinct != nullptr && draft.anchor->referent.base.op == Op::kReferring) ||
                      (whole >= 0 && !among(clause.subject(), number) && (is_one || !draft.stands_alone())) ||
                      (verb != nullptr && number > verb->begin &&
                       (clause.item(verb->head).has(Tag::kTotal) ||
                        (verb->copula && !clause.presents && clause.item(verb->begin).mark != ':' &&
                         clause.position(number).preposition < 0)));
    // "With no visit scheduled" is about the row in hand.
    bound.is_unsure =
        bound.is_unsure ||
        (is_none && number > 0 && clause.item(counted->head).has(Tag::kRecord) &&
         row_noun(draft.vocabulary(), *draft.table(), clause, counted->noun, false) == 0) ||
        (conditions.empty() && verb == nullptr) ||
        (is_none && verb != nullptr && verb->have && !draft.stands_alone()) ||
        (!is_none && std::ranges::count(conditions, Condition::Kind::kValue, &Condition::kind) != 0 &&
         draft.table() != nullptr &&
         clause.item(number).mention->value->number.to_double() > static_cast<double>(draft.table()->rows().size())) ||
        std::ranges::any_of(conditions,
                            [](const Condition& each) {
                              return each.kind == Condition::Kind::kState && each.column != nullptr &&
                                     each.column->kind == ColumnKind::kNumber && each.column->gaps != Gaps::kUnknown &&
                                     contains(each.column->senses.front().words, " ");
                            }) ||
        (is_none && clause.position(number).preposition >= 0);
    if (verb != nullptr && !clause.presents && among(clause.subject(), number) &&
        clause.item(verb->begin).mark != ':' && bound.columns.size() == draft.columns.size() &&
        conditions_among(bound, ~clause.subject()).empty() &&
        (!verb->copula || clause.item(verb->end).role() != Role::kPreposition) && draft.anchor->at < verb->begin)
      bound.doubt = "The words do not say which rows are counted.";
    std::vector<Claim> claims{
        count_of(conditions, is_none ? Literal{.text = "0", .value = StatedValue{}} : literal_at(bound, number))};
    // "We have one flight for you" offers one, and does not count them.
    const bool offers_one = is_one && clause.presents && clause.item(number - 1).role() != Role::kOnly;
    if (offers_one || (clause.item(number + 1).word_is(Preposition::kOf) && is_one && whole < 0)) {
      claims.front().formula =
          formula(Op::kOr, claims.front().formula,
                  formula(Op::kAnd, formula(Op::kSome, set_of(draft.anchor->referent.base, conditions)),
                          formula(Op::kKnown, claims.front().formula)));
    }
    if (whole >= 0)
      claims.push_back(count_of(conditions_among(bound, among(clause.subject(), whole)
                                                            ? clause.subject()
                                                            : clause.phrase_of(whole) | clause.phrase_of(number + 1)),
                                literal_at(bound, whole)));
    readings.push_back(finish_set(bound, std::move(claims), conditions));
  }
}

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
    bound.is_unsure = bound.is_unsure || rest.empty() ||
                      (!draft.scene->discourse.referents.empty() && draft.table() != nullptr &&
                       row_noun(draft.vocabulary(), *draft.table(), clause, clause.all(), true) == 0);
    const Formula set = set_of(base, rest);
    readings.push_back(finish(bound, {claim_of(bound, formula(Op::kAnd, formula(Op::kSome, set),
                                                              formula(Op::kEvery, set, joint_test(one))))}));
    if (anchor.referent.name) readings.back().subject = std::make_shared<const Referent>(anchor.referent);
  }
}

}  // namespace

void read_count(const Draft& draft, std::vector<Reading>& readings) {
  const Clause& clause = *draft.clause;
  each_of(draft.unused(clause.where(is_a_count) | clause.with(Role::kNone)), [&](int number) {
    const int before = clause.item(number - 1).mark == '\'' ? first_of(clause.phrase_of(number - 1))
                                                            : clause.position(number).preposition;
    // "The 2026 harvests"
    const auto has_years = [](const Column& column) {
      return column.kind == ColumnKind::kDate || !column.period.empty();
    };
    if (clause.item(number).mention && clause.item(number).mention->value->could_be_year && draft.table() != nullptr &&
        draft.table()->rows().size() < kFewerThanAnyYear && std::ranges::any_of(draft.table()->columns, has_years))
      return;
    if (!clause.item(before).word_is(Preposition::kOf) || !is_a_count(clause.item(before - 1)))
      count_rows(draft, number, readings);
    if (clause.item(number).mention) count_under_a_label(draft, number, readings);
  });
}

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
