// The column of a value for which no word stands.
#include <algorithm>
#include <bit>
#include <utility>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/reading/value_fitter.h"

namespace warrant::claims::fitting {

// Some words of a cell may say which row is meant, but they state nothing by themselves.
void ValueFitter::try_description(const Column& column, const Column* via, bool held) {
  const Bits phrase = clause_.phrase_of(at_);
  const Bits marks = clause_.with(Role::kDefinite) | clause_.with(Role::kPossessive) | clause_.with(Role::kListeners) |
                     clause_.with(Role::kSpeakers);
  const bool is_definite = (phrase & marks & bits(0, at_)) != 0 || clause_.item(first_of(phrase) - 1).mark == '\'';
  // "Three unlimited plans", "$70 on whitening"
  const bool narrows =
      column.role != ColumnRole::kText && !draft_.anchor->referent.name &&
      (row_noun(draft_.vocabulary(), *draft_.table(), clause_, phrase & bits(at_ + 1, clause_.size()), true) != 0 ||
       (position().preposition == at_ - 1 && at_ == last_of(phrase)));
  const bool is_a_name = is_upper(mention_.text.front()) && at_ > 0 && column.role != ColumnRole::kText;
  // "The Summit Tent's bag" is not the tent, whatever its notes say of a bag.
  const bool is_a_part = draft_.anchor->referent.single && !draft_.anchor->referent.is_inferred &&
                         (among(clause_.subject(), at_) || column.role == ColumnRole::kText) &&
                         (at_ > draft_.anchor->at || draft_.anchor->inherited ||
                          clause_.position(draft_.anchor->at).phrase != position().phrase);
  // "Union Station" is not Union Plaza, and a hall is not the street that is called after it.
  const Item& next = clause_.item(at_ + 1);
  const bool goes_on =
      is_a_name && next.is_content_word() && !next.is_carried && is_upper(draft_.scene->text[next.span.begin]);
  const bool is_a_street =
      is_a_name && (draft_.anchor->referent.name || draft_.anchor->referent.is_inferred) &&
      column.traits.has(Trait::kPlace) && std::ranges::any_of(mention_.holdings, [&](const Holding& holding) {
        return holding.column == &column && is_digit(draft_.vocabulary().knowledge().display(holding.term)[0]);
      });
  if (!held || is_a_part || goes_on || is_a_street || !(is_definite || is_a_name || narrows) ||
      clause_.preposition_of(at_) >= Preposition::kThan)
    return;
  const float price = cost::kByUnitAlone + (via != nullptr ? cost::kThroughJoin : 0) +
                      (column.role == ColumnRole::kText ? cost::kBareWording : 0);
  fits_.push_back({.at = at_,
                   .column = &column,
                   .via = via,
                   .cue = {.cost = price, .confidence = confidence::kAssumed},
                   .loose = !among(clause_.subject(), at_) && position().preposition < 0});
}

// Beside an order's total, its unit price is not what it costs.
bool ValueFitter::is_the_lesser_amount(const Column& column) {
  const auto is_a_total = [](const Column& other) {
    return other.traits.has(Trait::kMoney) && other.traits.has(Trait::kMain) && !other.traits.has(Trait::kRate);
  };
  return column.table != nullptr && column.traits.has(Trait::kMoney) && column.traits.has(Trait::kRate) &&
         std::ranges::any_of(column.table->columns, is_a_total);
}

// "For $5" and "to Rome" may pick a column, but "in 5" and "is Zorg" do not.
bool ValueFitter::may_stand_bare(const Column& column, bool held) const {
  // In a graph, "300 employees in Oslo" says where the employees are.
  const int before = last_of(others_ & bits(0, at_));
  if (column.table == nullptr && before >= 0 && clause_.item(before).mention->is_number() &&
      position().preposition == before + 2)
    return false;
  // "A warranty for $499"
  if (before >= 0 && mention_.is_number() && clause_.item(before).mention->is_number() &&
      !clause_.item(before).mention->value->units.empty() && clause_.preposition_of(at_) == Preposition::kFor &&
      position().preposition == before + 2 && clause_.position(before).place == Place::kObject)
    return false;
  // Whoever an order was "delivered by" did the delivering.
  const VerbGroup* governor = clause_.group(position().group);
  if (!mention_.value && clause_.preposition_of(at_) == Preposition::kBy && governor != nullptr &&
      clause_.item(governor->head).word && column.traits.has(Trait::kPerson) &&
      is_a_status(draft_, *clause_.item(governor->head).word))
    return false;
  if (held) return true;
  if (!mention_.value) {
    const Preposition own = clause_.preposition_of(at_);
    return column.table == nullptr ? !mention_.is_unknown()
                                   : own == Preposition::kFrom || own == Preposition::kTo || own == Preposition::kBy;
  }
  if (column.kind == ColumnKind::kText) return false;
  if (mention_.value->is_date || column.kind == ColumnKind::kDate || column.role == ColumnRole::kPeriod)
    return column.is_dated() || mention_.value->could_be_year;
  return mention_.value->units.empty()
             ? clause_.position(at_).place == Place::kComplement && std::popcount(clause_.phrase_of(at_)) == 1 &&
                   !column.traits.has(Trait::kMoney)
             : has_its_dimension(column);
}

bool ValueFitter::has_its_dimension(const Column& column) const {
  return any_unit(*mention_.value, [&](const knowledge::Unit* unit) {
    const knowledge::Unit* own = knowledge::find_unit(column.unit);
    // Minutes on the telephone are no contract of twelve months.
    constexpr double kFarApart = 5000;
    if (own != nullptr && own->dimension == "time" && unit->dimension == "time" &&
        std::max(own->scale / unit->scale, unit->scale / own->scale) > kFarApart)
      return false;
    return unit->dimension == column.dimension || (own != nullptr && own->dimension == unit->dimension) ||
           (unit->dimension == "ratio" && column.traits.has(Trait::kShare));
  });
}

// With no word for it, a value may still have only one place to go.
std::optional<Fit> ValueFitter::by_itself(const Column& column, const ColumnWords& words, bool held) const {
  const Preposition own = clause_.preposition_of(at_);
  if (column.table == nullptr || own >= Preposition::kThan || !makes_sense(column, {})) return std::nullopt;
  const bool is_directed = own == Preposition::kFrom || own == Preposition::kTo || own == Preposition::kBy;
  if (held && (!mention_.is_number() || column.kind == ColumnKind::kText || column.role != ColumnRole::kMeasure)) {
    if (column.refers_to == column.table ||
        (is_directed && column.role != ColumnRole::kPeriod && words.is_listed && !is_where_they_work(column)) ||
        is_misplaced(column, words))
      return std::nullopt;
    Cue cue = find_modifiers(draft_, words, anywhere_, at_);
    const bool is_hidden = cue.untold != nullptr && cue.untold->has(Tag::kQualifier);
    cue.cost = cost::kByValueAlone + (is_hidden ? cost::kUntoldWord : 0);
    if (!is_hidden) cue.untold = nullptr;
    return Fit{.cue = cue};
  }
  if (!mention_.value || column.kind == ColumnKind::kText ||
      (is_directed && column.role != ColumnRole::kPeriod && (own != Preposition::kTo || mention_.value->is_date)))
    return std::nullopt;
  Cue cue = find_modifiers(draft_, words, anywhere_, at_);
  const StatedValue& value = *mention_.value;
  const Bits nouns = draft_.unused_words() & (clause_.subject() | clause_.phrase_of(at_)) & ~cue.items &
                     ~clause_.with(Tag::kFiller) & ~clause_.with(Tag::kTotal) & ~clause_.with(Tag::kStill);
  const bool was_asked = &column == draft_.scene->discourse.column && nouns == 0 &&
                         (!value.units.empty() || value.is_date || !column.traits.has(Trait::kMoney));
  // "82 GB of your 100 GB"
  if ((own == Preposition::kOf && !value.is_date && clause_.item(position().preposition - 1).mention) ||
      (!value.is_date && !may_stand_bare(column, true)))
    return std::nullopt;
  if (value.is_date ||
      (value.could_be_year && (column.kind == ColumnKind::kDate || column.role == ColumnRole::kPeriod))) {
    const auto rivals =
        std::ranges::count_if(column.table->columns, [&](const Column& other) { return other.kind == column.kind; });
    const bool is_chief = column.traits.has(Trait::kMain) || column.role == ColumnRole::kPeriod;
    // "The January stay" is the one that starts then.
    const bool is_its_start =
        (column.role == ColumnRole::kStart ||
         (&column == column.table->own_date() && !column.traits.has(Trait::kPlanned))) &&
        ((position().preposition < 0 && position().place != Place::kComplement) ||
         (value.is_date && value.date.day == 0 && value.date.month != 0 && draft_.anchor->inherited));
    if (!is_chief && rivals > 1 && !was_asked && !is_its_start) return std::nullopt;
    if (is_its_start && !is_chief)
      return Fit{.cue = {.cost = cost::kByValueAlone - (2 * cost::kTie), .confidence = confidence::kAssumed},
                 .loose = true};
    if (rivals == 1 && !(cue.untold != nullptr && cue.untold->has(Tag::kQualifier)))
      cue = {.confidence = confidence::kAssumed};
    cue.cost += was_asked ? cost::kFromContext : is_chief ? cost::kByValueAlone : cost::kByUnitAlone;
    return Fit{.cue = cue, .loose = !is_chief && !was_asked && column.role != ColumnRole::kDate};
  }
  if (column.role != ColumnRole::kMeasure || (value.units.empty() ? !was_asked : !has_its_dimension(column)))
    return std::nullopt;
  if (was_asked)
    return Fit{.cue = {.items = cue.items, .cost = cost::kFromContext, .confidence = confidence::kAssumed}};
  const auto rivals = std::ranges::count_if(column.table->columns, [&](const Column& other) {
    return other.kind == ColumnKind::kNumber && has_its_dimension(other);
  });
  if (column.computed || column.traits.has(Trait::kBuying) ||
      (is_the_lesser_amount(column) && cue.items == 0 && draft_.unused(Tag::kEach) == 0) ||
      (rivals > 1 && !column.traits.has(Trait::kMain) && cue.items == 0))
    return std::nullopt;
  // What a kettle holds is not what it weighs.
  if (clause_.verb() != nullptr && clause_.item(clause_.verb()->head).has(Tag::kAbility) &&
      !clause_.item(clause_.verb()->head).has(Tag::kYield) && column.dimension == "mass" && cue.items == 0)
    return std::nullopt;
  // Nobody takes "lasts for 3 years" to mean the warranty, just because that is the only length of time.
  if (!column.traits.has(Trait::kMoney) && !column.traits.has(Trait::kMain) && own != Preposition::kNone &&
      own != Preposition::kIn && cue.items == 0)
    return std::nullopt;
  cue.cost +=
      column.traits.has(Trait::kMain) && !is_the_lesser_amount(column) ? cost::kByValueAlone : cost::kByUnitAlone;
  return Fit{.cue = cue};
}

// "Ada is from Acme", where the row has one firm and she is in it.
bool ValueFitter::is_where_they_work(const Column& column) const {
  const auto is_a_firm = [](const Column& other) { return other.traits.has(Trait::kOrganisation); };
  return clause_.preposition_of(at_) == Preposition::kFrom && is_a_firm(column) && !column.traits.has(Trait::kBuying) &&
         std::ranges::count_if(column.table->columns, is_a_firm) == 1;
}

// "The flight is in Lisbon" does not give its destination, nor "DHL ordered it" its carrier.
bool ValueFitter::is_misplaced(const Column& column, const ColumnWords& words) const {
  const VerbGroup* verb = clause_.verb();
  // "The waitlist for X" is a thing of its own, and no status of X.
  if (column.role == ColumnRole::kStatus && among(clause_.subject(), at_) &&
      clause_.item(at_ - 1).role() == Role::kDefinite && clause_.item(at_ + 1).role() == Role::kPreposition)
    return true;
  // To have a thing is not to make or supply it.
  if (verb != nullptr && verb->have && column.traits.has(Trait::kOrganisation) && draft_.anchor->referent.single &&
      at_ < verb->begin && draft_.anchor->at > at_)
    return true;
  // "A Globex drone" is made by Globex, which a column of those who sell or carry it does not show.
  if (column.traits.has(Trait::kBuying) && position().preposition < 0 && last_of(clause_.phrase_of(at_)) != at_ &&
      draft_.anchor->referent.single)
    return true;
  if (verb == nullptr && draft_.anchor->at >= 0) return is_no_kind(column) && last_of(clause_.phrase_of(at_)) == at_;
  if (verb == nullptr || clause_.presents || clause_.item(verb->begin).mark == ':' ||
      column.role == ColumnRole::kPeriod)
    return false;
  if (draft_.anchor->at < 0) return false;
  const auto has_bare = [&](const auto& test) {
    return std::ranges::any_of(
        words.wordings, [&](const Wording& wording) { return wording.form == Wording::Form::kBare && test(wording); });
  };
  if (position().is_owner && clause_.item(at_ + 2).mention && at_ + 2 != draft_.anchor->at) return true;
  if (position().is_owner)
    return !clause_.item(at_).is_optional && !has_bare([](const Wording& wording) {
      return wording.takes(Preposition::kFor) || wording.takes(Preposition::kBy) || wording.takes(Preposition::kOf);
    }) && words.is_listed;
  if (position().place == Place::kSubject)
    return verb->head >= 0 && !verb->passive && position().preposition < 0 && at_ + 1 == verb->begin &&
           !clause_.item(verb->head).has(Tag::kLight) && !clause_.item(at_).is_optional;
  const bool is_all_of_it = last_of(clause_.phrase_of(at_)) == at_ && position().group == clause_.main &&
                            verb->copula && position().phrase == clause_.position(verb->end).phrase;
  const Preposition own = clause_.preposition_of(at_);
  if (!is_all_of_it || (own != Preposition::kNone && own != Preposition::kIn)) return false;
  if (column.traits.has(Trait::kPerson) || has_bare([](const Wording& wording) {
        return wording.takes(Preposition::kTo) || wording.takes(Preposition::kBy);
      }))
    return true;
  return is_no_kind(column);
}

// "A fish" says what it is, which only a column of kinds can bear out.
bool ValueFitter::is_no_kind(const Column& column) const {
  const WordPtr head = word_for(column.senses.front().words.substr(column.senses.front().words.rfind(' ') + 1));
  return clause_.item(at_ - 1).role() == Role::kIndefinite && position().preposition < 0 && head->is_english() &&
         !head->has(Tag::kHead) && !head->has(Tag::kPlaceNoun);
}

}  // namespace warrant::claims::fitting
