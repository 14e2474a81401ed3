#include "claims/reading/counted.h"

#include <algorithm>
#include <utility>

#include "claims/confidence.h"
#include "claims/reading/cues.h"
#include "claims/reading/relations.h"

namespace warrant::claims {

bool is_a_count(const Item& item) {
  return item.mention && item.mention->is_number() && !item.mention->is_ordinal && item.mention->value->units.empty() &&
         item.mention->value->number.is_integer();
}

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

}  // namespace warrant::claims
