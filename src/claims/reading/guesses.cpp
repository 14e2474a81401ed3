#include "claims/reading/guesses.h"

#include <algorithm>
#include <bit>

#include "base/text.h"

namespace warrant::claims {
namespace {

bool any_other(const Column& column, const auto& test) {
  return std::ranges::any_of(column.table->columns,
                             [&](const Column& other) { return &other != &column && test(other); });
}

bool any_elsewhere(const Draft& draft, const Column& column, const auto& test) {
  return std::ranges::any_of(draft.vocabulary().catalog().tables(), [&](const Table& table) {
    return &table != column.table && std::ranges::any_of(table.columns, test);
  });
}

// The value says which row is meant, and may say so of another.
bool may_pick_another_row(const Draft& draft, const Fit& fit) {
  const Column& column = *fit.column;
  const Mention& mention = *draft.item(fit.at).mention;
  const Referent& about = draft.anchor->referent;
  const bool is_held = std::ranges::count(mention.holdings, &column, &Holding::column) != 0;
  const bool is_a_second_name = (draft.anchor->inherited || draft.item(draft.anchor->at).is_carried) && about.name &&
                                !mention.rows.empty() && column.refers_to == nullptr &&
                                std::ranges::count(about.name->holdings, &column, &Holding::column) != 0;
  const bool is_vague = mention.is_description ? !draft.stands_alone() || column.role == ColumnRole::kText ||
                                                     !among(draft.clause->subject(), fit.at)
                                               : fit.loose && !(mention.is_relative && mention.value->date.day == 0);
  return is_a_second_name || (!about.single && is_vague) ||
         (!mention.value && fit.via != nullptr && !fit.is_own && (!is_held || draft.item(fit.at).word));
}

// The words around the value make it a part of the cell, or something worked out from it.
bool is_not_the_cell_itself(const Draft& draft, const Fit& fit) {
  const Clause& clause = *draft.clause;
  const Column& column = *fit.column;
  const StatedValue& value = *clause.item(fit.at).mention->value;
  if (value.is_date) {
    // "Lapsed in November" may tell of the status, and a day is seldom meant as the month that a row covers.
    const WordPtr& head = clause.item(fit.cue.head).word;
    const VerbGroup* verb = clause.group(clause.position(fit.at).group);
    // What "is scheduled for" a day is seldom the day on which a record was made.
    if (fit.cue.head < 0 && verb != nullptr &&
        (clause.item(verb->head).has(Tag::kExpected) || clause.preposition_of(fit.at) == Preposition::kFor) &&
        word_for(column.senses.front().words.substr(0, column.senses.front().words.find(' ')))->inflection ==
            Inflection::kPast &&
        !column.traits.has(Trait::kPlanned))
      return true;
    return !fit.is_own && ((head && is_a_status(draft, *head)) ||
                           (column.role == ColumnRole::kPeriod && column.period != "week" && value.date.day != 0 &&
                            any_other(column, [](const Column& other) { return other.kind == ColumnKind::kDate; })));
  }
  // "15 minutes late"
  const Item& last = clause.item(clause.size() - 1);
  const knowledge::Unit* unit = value.units.empty() ? knowledge::find_unit(column.unit) : value.units.front();
  if (unit != nullptr && unit->dimension == "time" && last_of(fit.cue.items | bit(fit.at)) + 2 == clause.size() &&
      (last.has(Tag::kMore) || last.has(Tag::kLess) || (last.mention && !last.mention->value)))
    return true;
  if (column.role != ColumnRole::kMeasure)
    return column.kind != ColumnKind::kText && !value.could_be_year && fit.cue.head < 0;
  const Item& before = clause.item(clause.position(fit.at).preposition - 1);
  const int after = fit.at + (column.dimension == "time" && among(fit.cue.items, fit.at + 1) ? 2 : 1);
  const Item& next = clause.item(after);
  // "One copy is on the shelf", "$2,240 of the total is unpaid", "82 GB of your 100 GB"
  const bool is_a_part = (among(clause.subject(), fit.at) &&
                          ((value.units.empty() && !value.could_be_year) || next.word_is(Preposition::kOf))) ||
                         (clause.preposition_of(fit.at) == Preposition::kOf && before.mention &&
                          before.mention->is_number() && !fit.is_own);
  // "Two days overdue", "$8,800 left", "triples the data"
  const bool is_qualified = next.has(Tag::kTimes) ||
                            ((next.has(Tag::kExceed) || next.has(Tag::kMiss)) && after + 1 == clause.size()) ||
                            (column.dimension == "time" && next.mention && !next.mention->value && fit.cue.head < 0) ||
                            (next.is_content_word() && !among(fit.cue.items, after) &&
                             (column.dimension == "time" ? next.word->entry.adjective + next.word->entry.adverb > 0
                                                         : next.word->is_participle() && fit.cue.head < 0));
  // A quarterly fee may be given by the month.
  const auto varies = [](const Column& other) {
    return other.traits.has(Trait::kInterval) && other.source->distinct > 1;
  };
  // "£159 on each bench" is an amount for one bench, not for a row that has benches in it.
  const bool is_for_each =
      !draft.anchor->referent.single && !fit.is_own && clause.item(after + 1).role() == Role::kEvery;
  return is_a_part || is_qualified || is_for_each || (clause.with(Tag::kPeriodic) != 0 && any_other(column, varies));
}

bool is_a_price(const Column& column) {
  return column.role == ColumnRole::kMeasure && column.traits.has(Trait::kMoney) && !column.traits.has(Trait::kBuying);
}

// "Price" and "sale price" may each be what a thing costs, and "date" may be any of a row's dates.
bool has_a_twin(const Draft& draft, const Fit& fit) {
  const Column& column = *fit.column;
  const std::string& own = column.senses.front().words;
  const bool is_unnamed = fit.cue.head < 0;
  if (column.is_dated()) {
    const auto is_another = [&](const Column& other) {
      return other.kind == ColumnKind::kDate && other.senses.front().words != own;
    };
    const bool is_a_stamp = column.has_times && contains(own, " ") &&
                            (is_unnamed || (!fit.is_own && draft.item(fit.cue.head).has(Tag::kHead)));
    return is_a_stamp && (any_other(column, is_another) || any_elsewhere(draft, column, is_another));
  }
  if (!column.traits.has(Trait::kMoney) || std::popcount(fit.cue.items) > 1) return false;
  const auto tells_apart = [](const WordPtr& word) { return word->has(Tag::kQualifier) || word->has(Tag::kPeriodic); };
  const bool is_told = (fit.is_own && !is_unnamed) || contains(column.unit, "/");
  return any_other(column, [&](const Column& other) {
    const std::string& words = other.senses.front().words;
    return is_a_price(other) && ((words.ends_with(" " + own) && std::ranges::none_of(words_of(words), tells_apart)) ||
                                 (!is_told && other.traits.has(Trait::kMain) &&
                                  (is_unnamed || column.traits.has(Trait::kRate) || !other.traits.has(Trait::kRate))));
  });
}

// With no word for it, a value has an obvious column if that was asked for, or is the chief or only one of its sort.
bool is_the_obvious_column(const Draft& draft, const Fit& fit, std::span<const Fit* const> all) {
  const Column& column = *fit.column;
  const Clause& clause = *draft.clause;
  const Mention& mention = *draft.item(fit.at).mention;
  const Discourse& discourse = draft.scene->discourse;
  const bool is_single = draft.anchor->referent.single;
  const bool is_a_fragment = clause.verb() == nullptr || clause.item(clause.verb()->begin).is_carried;
  if (discourse.is_lost && mention.holdings.empty()) return false;
  if (!mention.is_number() || column.role != ColumnRole::kMeasure) {
    if (!is_single)
      return !(contains(column.senses.front().words, " ") && (is_a_fragment || clause.presents)) &&
             (column.kind != ColumnKind::kDate || !mention.is_number());
    return clause.verb() != nullptr || &column == discourse.column ||
           !any_other(column, [](const Column& other) { return other.kind == ColumnKind::kDate; });
  }
  const auto is_unnamed_too = [&](const Fit* other) {
    return other != &fit && draft.item(other->at).mention->is_number() && other->cue.head < 0 &&
           other->column != nullptr && other->column->role == ColumnRole::kMeasure;
  };
  const auto is_a_target = [](const WordPtr& word) { return word->has(Tag::kTarget); };
  if (std::ranges::any_of(all, is_unnamed_too) || (mention.value->units.empty() && !is_single)) return false;
  if (fit.cue.items != 0) return true;
  if (std::ranges::any_of(words_of(column.senses.front().words), is_a_target) ||
      (mention.value->units.empty() && clause.verb() != nullptr && is_a_fragment && &column != discourse.listed))
    return false;
  if (column.traits.has(Trait::kMoney))
    return column.traits.has(Trait::kMain) ||
           (&column == discourse.column && (&column == discourse.listed || discourse.amounts.empty()) &&
            !column.traits.has(Trait::kPlanned));
  return &column == discourse.column || column.dimension.empty() ||
         !any_elsewhere(draft, column, [&](const Column& other) { return other.dimension == column.dimension; });
}

}  // namespace

bool is_named_firmly(const Draft& draft, const Fit& fit) {
  if (fit.column == nullptr || fit.column->table == nullptr) return true;
  const Item& head = draft.item(fit.cue.head);
  if (fit.cue.head < 0 || fit.cue.is_partial || fit.via != nullptr) return false;
  // In "has the shortest waitlist, with four students" the number is of what went before.
  if (draft.item(0).is_carried && !fit.is_own) return false;
  const bool says_little =
      head.has(Tag::kHead) || (!fit.is_own && (head.has(Tag::kExpected) || head.has(Tag::kLight) ||
                                               head.has(Tag::kYield) || head.has(Tag::kInception)));
  return !(says_little && std::popcount(fit.cue.items) == 1) &&
         (fit.is_own || !fit.column->traits.has(Trait::kMoney) || !fit.column->traits.has(Trait::kMain));
}

bool may_be_no_cell(const Draft& draft, const Fit& fit) {
  return fit.column != nullptr && fit.column->table != nullptr && draft.item(fit.at).mention->is_number() &&
         is_not_the_cell_itself(draft, fit);
}

bool is_a_guess(const Draft& draft, const Fit& fit, std::span<const Fit* const> all) {
  const Mention& mention = *draft.item(fit.at).mention;
  if (fit.column == nullptr || mention.is_reason) return false;
  if (fit.column->table == nullptr) return mention.is_number() && fit.cue.is_partial;
  if (may_pick_another_row(draft, fit)) return true;
  if (!mention.value) return false;
  if (is_not_the_cell_itself(draft, fit)) return true;
  const bool is_unnamed = fit.cue.head < 0;
  if (fit.via != nullptr && (is_unnamed || !fit.via->source->is_parent)) return mention.is_number() || is_unnamed;
  // Where a clause says all by itself, another column that has the value is excuse enough: see decision/nearby.h.
  if (draft.stands_alone() && (!is_unnamed || !mention.is_number() || fit.column->role != ColumnRole::kMeasure ||
                               !mention.value->units.empty()))
    return false;
  return (mention.is_number() && fit.cue.is_partial) || has_a_twin(draft, fit) ||
         (is_unnamed && !is_the_obvious_column(draft, fit, all));
}

}  // namespace warrant::claims
