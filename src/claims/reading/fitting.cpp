#include "claims/reading/fitting.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/reading/value_fitter.h"

namespace warrant::claims {
namespace fitting {
namespace {

constexpr std::size_t kFitsPerValue = 4;
constexpr std::size_t kFewPredicates = 48;
constexpr double kFewThings = 20;

bool is_a_plural(const Item& item) {
  const std::vector<WordPtr> words = item.mention ? words_of(item.mention->text) : std::vector{item.word};
  return !words.empty() && words.back() && words.back()->plural;
}

// Whether the column holds that sort of thing at all.
bool suits_value(const Column& column, const Mention& mention) {
  if (!mention.value)
    return column.kind == ColumnKind::kText || column.refers_to != nullptr ||
           (column.table == nullptr && column.kind != ColumnKind::kDate && column.kind != ColumnKind::kNumber);
  const StatedValue& value = *mention.value;
  if (value.is_date) {
    const bool only_time = value.date.month == 0 && value.date.year == 0 && value.weekday < 0;
    if (column.kind == ColumnKind::kNumber)
      return column.role != ColumnRole::kMeasure && value.date.month == 0 && value.date.year != 0;
    return (column.kind == ColumnKind::kDate && (column.has_times || !only_time)) || column.kind == ColumnKind::kText ||
           (column.kind == ColumnKind::kTime && only_time);
  }
  if (column.kind == ColumnKind::kDate || column.period == "year") return value.could_be_year;
  // "The 2021 Civic" gives no price, and no length of time.
  if (value.could_be_year && !mention.holdings.empty() && column.role == ColumnRole::kMeasure &&
      column.table != nullptr && std::ranges::any_of(mention.holdings, [&](const Holding& holding) {
        return holding.column->table == column.table && holding.column->period == "year";
      }))
    return false;
  if (!value.units.empty() && value.units.front()->is_money() && column.traits.has(Trait::kCount) &&
      !column.traits.has(Trait::kMoney))
    return false;
  // A number that names a row is no measure of another.
  if (!mention.rows.empty() && column.role == ColumnRole::kMeasure && mention.text.size() > 4) return false;
  if (column.kind != ColumnKind::kNumber)
    return column.kind == ColumnKind::kText &&
           (column.table == nullptr || value.units.empty() || !value.units.front()->is_money());
  if (column.unit.starts_with("%") && !value.units.empty() && value.units.front()->is_money()) return false;
  if (value.units.empty() || column.dimension.empty()) return !column.computed || column.dimension.empty();
  return any_unit(value, [&](const knowledge::Unit* unit) {
    return unit->dimension == column.dimension || (column.dimension == "speed" && unit->dimension == "length/time");
  });
}
}  // namespace

std::vector<Fit> ValueFitter::run() && {
  if (const Table* table = draft_.table()) {
    try_table(*table);
  }
  try_predicates();
  order_by(fits_, [words = words_to_explain(draft_)](const Fit& fit) {
    return fit.cue.cost - (3 * cost::kByUnitAlone * static_cast<float>(std::popcount(fit.cue.items & words)));
  });
  join_open_predicates();
  if (fits_.size() > kFitsPerValue) fits_.resize(kFitsPerValue);
  return std::move(fits_);
}

// The words that may say what this value is: those up to the next value on either side, and its verb's.
void ValueFitter::find_reach() {
  Bits owned = 0;  // By another figure: the "bedrooms" of "3 bedrooms".
  each_of(others_, [&](int other) {
    if (clause_.item(other).mention->is_number() && clause_.position(other).phrase != position().phrase &&
        !among(clause_.subject(), other))
      owned |= clause_.phrase_of(other);
  });
  const int left = last_of(others_ & bits(0, at_) & ~clause_.phrase_of(at_));
  const int right = first_of(others_ & bits(at_, clause_.size()) & ~clause_.phrase_of(at_));
  reach_ = bits(left + 1, right < 0 ? clause_.size() : right);
  const bool in_subject = among(clause_.subject(), at_);
  // A later verb has values of its own.
  for (const VerbGroup& group : clause_.groups) {
    if (group.begin > at_ && !in_subject)
      reach_ &=
          bits(0, right > group.begin ? group.begin : group.end) | (right < 0 && !is_figure(at_) ? clause_.all() : 0);
  }
  if (right >= 0 && clause_.position(right).phrase != position().phrase && is_figure(right))
    reach_ &= ~clause_.phrase_of(right);
  for (const VerbGroup* group : {clause_.group(position().group), clause_.verb()}) {
    if (group != nullptr) reach_ |= bit(group->head);
  }
  const Bits figures_before = others_ & bits(0, at_) & ~clause_.subject() &
                              clause_.where([](const Item& item) { return item.mention && item.mention->is_number(); });
  if (!in_subject && figures_before == 0) reach_ |= clause_.subject();
  if (in_subject && clause_.verb() != nullptr && clause_.verb()->copula)
    reach_ |= clause_.phrase_of(clause_.verb()->end) | clause_.phrase_of(clause_.verb()->end + 2);
  // A label is for the value after its colon.
  if (in_subject && clause_.item(clause_.verb()->begin).mark == ':' && (clause_.mentions() & ~clause_.subject()) != 0)
    reach_ &= bits(0, at_);
  // "$108 including VAT" is no VAT.
  const int rider = first_of(bits(at_ + 1, clause_.size()) & clause_.where([](const Item& item) {
    return item.word && item.word->inflection == Inflection::kIng && item.has(Tag::kLight);
  }));
  if (rider >= 0 && mention_.is_number() && draft_.table() != nullptr) reach_ &= bits(0, rider);
  // In "paid its November invoice" the month is the invoice's, and not that of paying.
  const bool is_a_date =
      mention_.value && (mention_.value->is_date || (mention_.value->could_be_year && !mention_.holdings.empty()));
  if (is_a_date && draft_.table() != nullptr && at_ != last_of(clause_.phrase_of(at_)) && position().preposition < 0 &&
      (clause_.item(at_ + 1).is_content_word() || clause_.item(at_ + 1).mention) &&
      !clause_.item(at_ + 1).has(Tag::kFiller) && !clause_.item(at_ + 1).has(Tag::kStill))
    reach_ &= clause_.phrase_of(at_);
  reach_ &= ~owned & ~draft_.used;
  anywhere_ = clause_.all() & ~owned & ~draft_.used;
}

bool ValueFitter::is_held_by(const Column& column) const {
  return std::ranges::count(mention_.holdings, &column, &Holding::column) != 0 ||
         (column.refers_to != nullptr && std::ranges::count(mention_.rows, column.refers_to, &NamedRow::table) != 0);
}

void ValueFitter::try_table(const Table& table) {
  if (std::ranges::count(mention_.rows, &table, &NamedRow::table) != 0 &&
      (among(draft_.other_side, at_) ||
       (draft_.anchor->referent.name ? !draft_.anchor->inherited && allows_second_name()
                                     : clause_.item(draft_.anchor->at).referent != nullptr)))
    fits_.push_back({.at = at_, .cue = {.cost = cost::kByValueAlone - cost::kExcuse}});
  const bool names_row = std::ranges::count(mention_.rows, &table, &NamedRow::table) != 0;
  for (const Column& column : table.columns) {
    if (column.is_private ||
        (names_row && (column.role == ColumnRole::kName ||
                       (column.role == ColumnRole::kKey && (!draft_.anchor->referent.name || draft_.anchor->inherited ||
                                                            clause_.item(draft_.anchor->at).is_carried)))))
      continue;
    try_column(column, nullptr);
    if (column.refers_to == nullptr || column.refers_to == &table) continue;
    for (const Column& further : column.refers_to->columns) {
      if (!further.is_private && (further.role != ColumnRole::kName || mention_.is_description) &&
          further.role != ColumnRole::kKey)
        try_column(further, &column);
    }
  }
  if (mention_.is_number()) {
    for (const Column& measure : draft_.vocabulary().of(table).measures) {
      if (!measure.is_private) try_column(measure, nullptr);
    }
  }
}

// "The Summit Tent (ST-2)"
bool ValueFitter::allows_second_name() const {
  const VerbGroup* verb = clause_.group(position().group);
  const auto is_key = [](const Holding& holding) { return holding.column->role == ColumnRole::kKey; };
  return clause_.item(at_ - 1).mark == '(' || (verb != nullptr && clause_.item(verb->begin).mark == ':') ||
         std::ranges::any_of(mention_.holdings, is_key) ||
         clause_.position(draft_.anchor->at).phrase == position().phrase;
}

void ValueFitter::try_predicates() {
  const Catalog& catalog = draft_.vocabulary().catalog();
  if (catalog.predicates().empty()) return;
  std::vector<const Column*> own;
  for (const TermId term : draft_.anchor->referent.terms) {
    for (const TermId relation : catalog.knowledge().relations_from(term)) own.push_back(catalog.predicate(relation));
  }
  std::vector<const Column*> all = own;
  for (const Holding& holding : mention_.holdings)
    all.push_back(holding.column->table == nullptr ? holding.column : nullptr);
  if (catalog.predicates().size() <= kFewPredicates) {
    for (const Column& predicate : catalog.predicates()) all.push_back(&predicate);
  }
  std::ranges::sort(all, {}, [](const Column* column) { return column == nullptr ? kAny : column->relation->id; });
  all.erase(std::unique(all.begin(), all.end()), all.end());
  for (const Column* predicate : all) {
    const std::size_t known = fits_.size();
    if (predicate != nullptr) try_column(*predicate, nullptr);
    if (fits_.size() == known || std::ranges::count(own, predicate) != 0 || draft_.anchor->referent.terms.empty())
      continue;
    fits_.back().cue.cost += cost::kForeignValue;
  }
}

void ValueFitter::try_column(const Column& column, const Column* via) {
  const bool held = is_held_by(column);
  if (mention_.is_reason && held && via == nullptr)
    fits_.push_back({.at = at_,
                     .column = &column,
                     .cue = {.cost = cost::kBareWording, .confidence = confidence::kAssumed},
                     .loose = true});
  if (mention_.is_reason) return;
  if (mention_.is_description) return try_description(column, via, held);
  if (!held && !suits_value(column, mention_)) return;
  // When the file was made is no date of its rows.
  if (via != nullptr && column.kind == ColumnKind::kDate && column.table->rows().size() == 1 &&
      column.table->columns.size() <= 3 && column.period.empty())
    return;
  // "Two alterations" is no price of one.
  const bool is_money = column.traits.has(Trait::kMoney) ||
                        (knowledge::find_unit(column.unit) != nullptr && knowledge::find_unit(column.unit)->is_money());
  if (is_money && mention_.is_number() && mention_.value->units.empty() &&
      mention_.value->number.to_double() <= kFewThings && !column.traits.has(Trait::kCount) &&
      is_a_plural(clause_.item(at_ + 1)))
    return;
  // "The biggest lift of the three" is no lift of three.
  if (mention_.is_number() && mention_.value->units.empty() && clause_.item(at_ - 1).role() == Role::kDefinite &&
      clause_.preposition_of(at_) == Preposition::kOf && at_ == last_of(clause_.phrase_of(at_)) &&
      column.role == ColumnRole::kMeasure)
    return;
  // "The 2021 Civic"
  if (mention_.value && mention_.value->could_be_year && column.role == ColumnRole::kMeasure &&
      column.table != nullptr &&
      ((clause_.item(at_ + 1).mention && clause_.position(at_ + 1).phrase == position().phrase &&
        !clause_.item(at_ + 1).word) ||
       (clause_.item(at_ - 1).word && clause_.item(at_ - 1).word->key == "in" &&
        std::ranges::any_of(column.table->columns, [](const Column& other) { return other.period == "year"; }))))
    return;
  // "Third on the waitlist" is no length of it, and "first in sales" no amount.
  if (mention_.is_ordinal && !column.traits.has(Trait::kRank) &&
      ((column.table != nullptr && column.traits.has(Trait::kCount)) || column.traits.has(Trait::kMoney) ||
       !column.dimension.empty()))
    return;
  const ColumnWords& words = draft_.vocabulary().of(column);
  std::optional<Fit> best = by_itself(column, words, held);
  const auto worth = [](const Cue& cue) {
    return cue.cost - (cost::kByUnitAlone * static_cast<float>(std::popcount(cue.items)));
  };
  turned_ = 0;
  bool is_turned = false;  // The column's own words are there, the wrong way round.
  bool is_listed_so = false;
  for (const Wording& wording : words.wordings) {
    const bool is_bare = wording.form == Wording::Form::kBare;
    if (wording.polarity != 0 || (is_bare && (column.computed || !may_stand_bare(column, held)))) continue;
    std::optional<Cue> cue = find_cue(draft_, wording, reach_, anywhere_, at_);
    if (cue && cue->untold != nullptr && cue->untold->has(Tag::kTarget) && sets_a_limit(*cue->untold)) {
      cue->cost -= cost::kUntoldWord;
      cue->untold = nullptr;
    }
    // "Spun off from" is not "spun off".
    if (cue && column.table == nullptr && wording.is_own && wording.form != Wording::Form::kNoun &&
        clause_.position(cue->head).place == Place::kVerb && column.senses.front().words.ends_with(" from") &&
        (clause_.where([](const Item& item) { return item.word_is(Preposition::kFrom); })) == 0)
      continue;
    if (cue && !stands_right(draft_, wording, *cue, at_)) {
      is_turned = is_turned || (!is_bare && turns_it(wording, *cue));
      continue;
    }
    if (cue && takes_anothers_words(column, wording, *cue)) continue;
    if (!cue || !makes_sense(column, *cue) || !may_be_its_value(column, wording, *cue, held)) continue;
    // "Takes" is a wording of its own, whatever "time taken" is.
    is_listed_so = is_listed_so || (mention_.is_number() && wording.form == Wording::Form::kVerb &&
                                    wording.terms[wording.head].word->key == clause_.item(cue->head).word->key);
    // A word that heads some other column is likelier to mean that one.
    if (!is_bare && !wording.is_own && mention_.is_number() &&
        heads_another(draft_, column, *clause_.item(cue->head).word) &&
        clause_.position(cue->head).place != Place::kVerb) {
      cue->cost += cost::kForeignValue;
      cue->is_partial = true;
    }
    if (is_the_lesser_amount(column) && !wording.is_own) cue->cost += cost::kUnsaidWord;
    if (is_bare && mention_.value && !column.traits.has(Trait::kMain)) cue->cost += cost::kUnsaidWord;
    if (!best || worth(*cue) < worth(best->cue)) best = Fit{.cue = *cue, .is_bare = is_bare, .is_own = wording.is_own};
  }
  if (!best || (is_turned && !is_listed_so && (best->cue.head < 0 || !best->is_own) &&
                best->cue.items == (best->cue.items & turned_)))
    return;
  // Of two times, "leaves at" is not the one that merely takes "at".
  const VerbGroup* governor = clause_.group(position().group);
  if (column.kind == ColumnKind::kTime && column.table != nullptr && best->cue.head < 0 && governor != nullptr &&
      !governor->copula && !governor->have && !clause_.presents && clause_.item(governor->head).is_content_word() &&
      !clause_.item(governor->head).has(Tag::kLight) &&
      std::ranges::count(column.table->columns, ColumnKind::kTime, &Column::kind) > 1)
    return;
  if (via != nullptr && best->cue.head < 0 && mention_.is_number() && mention_.value->units.empty() &&
      column.role == ColumnRole::kMeasure)
    return;
  best->at = at_;
  best->column = &column;
  best->via = via;
  if (via != nullptr) best->cue.cost += cost::kThroughJoin;
  const bool is_typed = mention_.value && column.kind != ColumnKind::kText;
  if (!held && !is_typed) best->cue.cost += cost::kForeignValue;
  // A share is seldom given without its sign.
  if (mention_.is_number() && mention_.value->units.empty() && column.unit == "%") best->cue.cost += cost::kDerivedWord;
  if (column.computed && !best->is_own) best->cue.cost += cost::kDerivedWord;
  if (mention_.is_number() && !mention_.value->units.empty() && mention_.value->units.front()->is_money() &&
      !column.traits.has(Trait::kMoney) && column.table != nullptr)
    best->cue.cost += cost::kBareWording;
  // A row that is named is what a reference refers to, whatever the words for it.
  if (held && column.refers_to != nullptr && via == nullptr && best->cue.head < 0 && among(clause_.subject(), at_) &&
      clause_.position(at_).preposition < 0)
    best->cue.cost -= cost::kDerivedWord;
  const auto is_a_target = [](const WordPtr& word) { return word->has(Tag::kTarget); };
  if (mention_.is_number() && column.table != nullptr && (best->cue.items & clause_.with(Tag::kTarget)) == 0 &&
      best->cue.head < 0 && mention_.value->bound == Bound::kExact &&
      std::ranges::any_of(words_of(column.senses.front().words), is_a_target))
    best->cue.cost += cost::kForeignValue;
  if (column.traits.has(Trait::kBuying) && best->cue.head >= 0 &&
      clause_.position(best->cue.head).place == Place::kVerb)
    best->cue.cost += cost::kByUnitAlone;
  if (column.kind == ColumnKind::kDate && mention_.value && mention_.value->is_date &&
      mention_.value->date.month == 0 && mention_.value->date.second >= 0)
    best->cue.cost += cost::kExcuse + cost::kTie;
  if (&column == draft_.scene->discourse.column) best->cue.cost -= 2 * cost::kTie;
  if (!held && best->is_bare && !is_typed) best->loose = column.table == nullptr ? false : mention_.is_unknown();
  best->loose = best->loose || mention_.is_relative || (!held && column.role == ColumnRole::kText) ||
                (mention_.value && column.kind == ColumnKind::kText && mention_.value->is_date &&
                 (!held || mention_.value->weekday >= 0));
  // A name that is written out may be what a code stands for.
  if (!held && mention_.is_unknown() && column.holds_codes && contains(mention_.text, " ")) best->loose = true;
  if (!held && !mention_.holdings.empty() && !mention_.is_number() && column.table != nullptr) {
    // "Q1" is the quarter that a table has, before it is three months of some date.
    if (is_typed) best->cue.cost += cost::kBareWording;
    // A value of another column is a likely slip only if the two are of a kind. Otherwise the reading is the fault.
    const auto is_alike = [&](const Holding& holding) { return are_of_a_kind(*holding.column, column); };
    best->loose = best->loose || (!is_typed && std::ranges::none_of(mention_.holdings, is_alike));
  }
  fits_.push_back(std::move(*best));
}

// "X is in Y" follows from a location, a country or a region alike.
void ValueFitter::join_open_predicates() {
  for (std::size_t i = 0; i < fits_.size(); ++i) {
    if (fits_[i].column == nullptr || fits_[i].column->table != nullptr) continue;
    for (std::size_t j = fits_.size() - 1; j > i; --j) {
      const Fit& other = fits_[j];
      if (other.column == nullptr || other.column->table != nullptr || other.cue.items != fits_[i].cue.items ||
          other.cue.untold != nullptr || other.cue.cost > fits_[i].cue.cost + cost::kExcuse)
        continue;
      fits_[i].alike.push_back(other.column);
      fits_.erase(fits_.begin() + static_cast<std::ptrdiff_t>(j));
    }
  }
}

}  // namespace fitting

Bits words_to_explain(const Draft& draft) {
  const Bits words = draft.unused(draft.clause->all());
  return words &
         ~(draft.table() == nullptr ? 0 : row_noun(draft.vocabulary(), *draft.table(), *draft.clause, words, false));
}

std::vector<Fit> fits_of(const Draft& draft, int at, Bits values) {
  return fitting::ValueFitter(draft, at, values).run();
}

}  // namespace warrant::claims
