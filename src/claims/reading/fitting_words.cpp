// Whether the words that were found for a column really give it this value.
#include <algorithm>
#include <bit>
#include <utility>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/reading/value_fitter.h"

namespace warrant::claims::fitting {

// Whether a wording that does not fit says that the clause has the column the wrong way round.
bool ValueFitter::turns_it(const Wording& wording, const Cue& cue) {
  const Word& head = *wording.terms[wording.head].word;
  const Item& said = clause_.item(cue.head);
  const bool is_the_very_word = same_lemma(head, *said.word);
  const bool by_its_doer =
      !mention_.value && wording.is_own && (wording.takes(Preposition::kBy) || head.agent) &&
      (is_the_very_word ||
       (draft_.table() != nullptr && (clause_.position(cue.head).place == Place::kVerb || said.word->agent)));
  const bool by_its_voice = mention_.is_number() && is_the_very_word && head.inflection == Inflection::kPast &&
                            said.word->inflection == Inflection::kS && clause_.position(cue.head).place == Place::kVerb;
  const bool by_its_preposition =
      wording.is_own && is_the_very_word && wording.form != Wording::Form::kNoun &&
      (wording.takes(Preposition::kFrom) || (draft_.table() == nullptr && wording.takes(Preposition::kTo)));
  if (by_its_doer || by_its_voice || by_its_preposition) turned_ |= by_its_voice ? clause_.all() : cue.items;
  return by_its_doer || by_its_voice || by_its_preposition;
}

// "Sale price" is not the price where a column is headed so, and "open jobs" are no openings.
bool ValueFitter::takes_anothers_words(const Column& column, const Wording& wording, const Cue& cue) const {
  if (column.table == nullptr || cue.head < 0 || column.role != ColumnRole::kMeasure) return false;
  const Word& head = *clause_.item(cue.head).word;
  const bool describes = clause_.position(cue.head).place == Place::kSubject &&
                         cue.head != last_of(clause_.phrase_of(cue.head)) && !wording.is_own;
  const VerbGroup* verb = clause_.group(clause_.position(cue.head).group);
  const bool is_its_verb = verb != nullptr && verb->head == cue.head && !verb->passive && at_ == verb->end;
  if (!is_its_verb && (describes || head.key != wording.terms[wording.head].word->key) && is_a_status(draft_, head))
    return true;
  // "Closed rentals" are rows, and not the column of rental charges.
  if (head.plural && head.key != wording.terms[wording.head].word->key &&
      clause_.position(cue.head).place == Place::kSubject && at_ > cue.head && !head.has(Tag::kHead) &&
      !column.traits.has(Trait::kMain) &&
      row_noun(draft_.vocabulary(), *column.table, clause_, bit(cue.head), false) != 0)
    return true;
  const WordPtr& before = clause_.item(cue.head - 1).word;
  return before && std::ranges::any_of(column.table->columns, [&](const Column& other) {
           return &other != &column && other.senses.front().words == before->key + " " + head.key &&
                  other.senses.front().words != column.senses.front().words;
         });
}

// "Up to 10" gives a maximum.
bool ValueFitter::sets_a_limit(const Word& word) const {
  return mention_.value && mention_.value->bound == (word.has(Tag::kMore)   ? Bound::kAtMost
                                                     : word.has(Tag::kLess) ? Bound::kAtLeast
                                                                            : Bound::kBetween);
}

bool ValueFitter::are_of_a_kind(const Column& one, const Column& other) const {
  const auto last_word = [](const Column& column) {
    return column.senses.front().words.substr(column.senses.front().words.rfind(' ') + 1);
  };
  if (one.table == nullptr || (one.traits.has(Trait::kPerson) && other.traits.has(Trait::kPerson)) ||
      (last_word(one) == last_word(other) && !word_for(last_word(one))->has(Tag::kHead)))
    return true;
  constexpr std::size_t kRowsCompared = 64;
  const Catalog& catalog = draft_.vocabulary().catalog();
  const std::vector<std::string> mine = catalog.sample_of(one, kRowsCompared);
  const std::vector<std::string> theirs = catalog.sample_of(other, kRowsCompared);
  const bool are_ends = one.table == other.table && one.traits.has(Trait::kPlace) && other.traits.has(Trait::kPlace) &&
                        !contains(one.senses.front().words + other.senses.front().words, " ");
  return std::ranges::find_first_of(mine, theirs) != mine.end() ||
         (are_ends && !mine.empty() && !theirs.empty() && (mine.front().size() <= 3) == (theirs.front().size() <= 3) &&
          std::ranges::none_of(mine.front() + theirs.front(), is_digit));
}

bool ValueFitter::may_be_its_value(const Column& column, const Wording& wording, const Cue& cue, bool held) const {
  const bool is_verb = clause_.position(cue.head).place == Place::kVerb;
  const bool is_plain_number = mention_.is_number() && mention_.value->units.empty() && !mention_.value->could_be_year;
  if (wording.is_headless && is_plain_number && column.traits.has(Trait::kMoney)) return false;
  // "Seven courses are open for enrolment" gives no enrolment of seven.
  const int counted = last_of(clause_.phrase_of(at_));
  if (column.table != nullptr && is_plain_number && !mention_.is_ordinal && counted > at_ &&
      among(clause_.subject(), at_) && clause_.item(counted).is_content_word() && clause_.item(counted).word->plural &&
      !among(clause_.phrase_of(at_), cue.head) &&
      (column.traits.has(Trait::kMoney) ||
       (draft_.vocabulary().has_word(*clause_.item(counted).word) && clause_.item(at_ - 1).role() == Role::kDefinite) ||
       std::ranges::any_of(draft_.vocabulary().catalog().tables(), [&](const Table& table) {
         return row_noun(draft_.vocabulary(), table, clause_, clause_.phrase_of(at_) & bits(at_, clause_.size()),
                         false) != 0;
       })))
    return false;
  // "Five cases" is no quantity of a case.
  const std::string& header = column.senses.front().words;
  if (is_plain_number && cue.head == at_ + 1 && clause_.item(cue.head).word->plural &&
      column.traits.has(Trait::kRate) && header.starts_with(clause_.item(cue.head).word->base + " ") &&
      !column.traits.has(Trait::kCount))
    return false;
  // "Two orders" counts what follows it.
  if (is_plain_number && cue.head > at_ && clause_.position(cue.head).phrase == position().phrase &&
      !mention_.is_ordinal && column.table != nullptr) {
    const bool is_the_row = (!wording.is_own || wording.terms[wording.head].word->is_participle()) &&
                            row_noun(draft_.vocabulary(), *draft_.table(), clause_, bit(cue.head), false) != 0;
    if (is_the_row || column.traits.has(Trait::kMoney) ||
        (column.role != ColumnRole::kMeasure && clause_.item(cue.head).word->plural))
      return false;
  }
  if (held || (mention_.value && column.kind != ColumnKind::kText)) return true;
  // A value that the column lacks needs words that leave no doubt.
  if (position().is_owner || clause_.item(at_).word || clause_.item(at_).is_optional ||
      (column.table != nullptr && column.role == ColumnRole::kName && mention_.value))
    return false;
  if (column.table == nullptr || wording.form == Wording::Form::kBare) return true;
  const bool is_the_row = row_noun(draft_.vocabulary(), *draft_.table(), clause_, bit(cue.head), false) != 0;
  if (mention_.value)
    return !is_verb && !is_the_row && (wording.is_own || column.traits.has(Trait::kId)) &&
           (cue.head < at_ || mention_.value->is_date);
  return is_verb || (!is_the_row && column.role != ColumnRole::kStatus) ||
         clause_.position(cue.head).phrase != position().phrase;
}

bool ValueFitter::makes_sense(const Column& column, const Cue& cue) const {
  const VerbGroup* verb =
      clause_.position(cue.head).place == Place::kVerb ? clause_.group(clause_.position(cue.head).group) : nullptr;
  // To move out is not to move in.
  const Item& particle = clause_.item(cue.head + 1);
  if (cue.head >= 0 && !among(cue.items, cue.head + 1) &&
      (particle.has(Tag::kNegative) || particle.has(Tag::kParticle)) && column.senses.front().written.ends_with(" in"))
    return false;
  // What has happened is not shown by the date for which it was planned.
  // "Planned for" is no date on which something happened.
  if (clause_.item(clause_.group(position().group) == nullptr ? -1 : clause_.group(position().group)->head)
          .has(Tag::kExpected) &&
      column.kind == ColumnKind::kDate && !column.traits.has(Trait::kPlanned) && column.table != nullptr &&
      std::ranges::any_of(column.table->columns, [](const Column& other) { return other.traits.has(Trait::kPlanned); }))
    return false;
  if (column.traits.has(Trait::kPlanned) && verb != nullptr && verb->tense == Tense::kPast &&
      (cue.items & clause_.with(Tag::kExpected)) == 0)
    return false;
  // The circumstances of one occasion are no facts of their own: "joined at the age of 34".
  const VerbGroup* governor = clause_.group(position().group);
  if (governor != nullptr && clause_.item(governor->head).has(Tag::kEvent) && !among(cue.items, governor->head) &&
      position().preposition >= 0 && others_ != 0)
    return false;
  if (!mention_.is_number() || !mention_.value->units.empty() || cue.head < 0) return true;
  // "2 warranties" and "three floors" count things, where the column has a length of time or a place in order.
  const Word& noun = *clause_.item(cue.head).word;
  const bool counts = cue.head > at_ && clause_.position(cue.head).phrase == position().phrase && !mention_.is_ordinal;
  const bool is_measured = !column.unit.empty() && knowledge::find_unit(column.unit) != nullptr &&
                           knowledge::find_unit(noun.key) == nullptr && column.dimension != "people";
  return !counts ||
         !((is_measured && noun.plural) ||
           (noun.has(Tag::kPosition) && !column.traits.has(Trait::kCount) &&
            !word_for(column.senses.front().words.substr(column.senses.front().words.rfind(' ') + 1))->plural &&
            (noun.plural || cue.head + 1 < clause_.size())));
}

}  // namespace warrant::claims::fitting
