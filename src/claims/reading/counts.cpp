// Clauses about how many rows: "three orders", "7 of 15 reps", "no flights".
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "claims/reading/counted.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kFewerThanAnyYear = 1000;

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
    // "With us" chooses no rows, though some column may have our name.
    bound.is_unsure = bound.is_unsure || std::ranges::any_of(conditions, [&](const Condition& each) {
                        return clause.item(each.at).is_optional &&
                               clause.item(each.at).mention != draft.scene->discourse.you &&
                               !among(clause.subject(), each.at) && !clause.position(each.at).is_owner;
                      });
    // "With no visit scheduled" is about the row in hand.
    bound.is_unsure =
        bound.is_unsure ||
        (is_none && number > 0 && clause.item(counted->head).has(Tag::kRecord) &&
         row_noun(draft.vocabulary(), *draft.table(), clause, counted->noun, false) == 0) ||
        (conditions.empty() && (verb == nullptr || !draft.scene->needs_a_fact ||
                                (!draft.scene->discourse.words.empty() && !clause.presents))) ||
        (is_none && verb != nullptr && verb->have &&
         (!draft.stands_alone() || (draft.table() != nullptr && row_noun(draft.vocabulary(), *draft.table(), clause,
                                                                         clause.subject(), true) != 0))) ||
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
    // "Route 1" is a name.
    if (clause.item(number).mention && draft.table() != nullptr && clause.item(number - 1).is_content_word() &&
        !clause.item(number - 1).word->plural && clause.position(number - 1).place != Place::kVerb &&
        clause.position(number - 1).phrase == clause.position(number).phrase &&
        draft.vocabulary().has_word(*clause.item(number - 1).word) && !clause.item(number - 1).has(Tag::kTotal))
      return;
    if (!clause.item(before).word_is(Preposition::kOf) || !is_a_count(clause.item(before - 1)))
      count_rows(draft, number, readings);
    if (clause.item(number).mention) count_under_a_label(draft, number, readings);
  });
}

}  // namespace warrant::claims
