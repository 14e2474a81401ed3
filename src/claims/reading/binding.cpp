// Gives each name and value of a clause a column.
#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/reading/fitting.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kAssignmentsKept = 6;

Formula cell_of(const Column& column, const Column* via) {
  return via == nullptr ? value_of_row(column) : formula(Op::kCell, &column, formula(Op::kJoin, via));
}

Condition condition_of(const Draft& draft, const Fit& fit) {
  const Mention& mention = *draft.item(fit.at).mention;
  Condition condition{.at = fit.at,
                      .items = fit.cue.items | bit(fit.at),
                      .column = fit.column,
                      .literal = literal_at(draft, fit.at),
                      .loose = fit.loose,
                      .confidence = fit.cue.confidence};
  Literal& literal = condition.literal;
  const auto keep = [&](const auto& places, const auto& wanted) {
    std::vector<TermId> terms;
    for (const auto& place : places) {
      if (wanted(place)) terms.push_back(place.term);
    }
    return terms;
  };
  const Table* target = fit.column == nullptr ? draft.table() : fit.column->refers_to;
  std::vector<TermId> terms =
      keep(mention.rows, [&](const NamedRow& row) { return target != nullptr && row.table == target; });
  std::ranges::copy(keep(mention.holdings, [&](const Holding& holding) { return holding.column == fit.column; }),
                    std::back_inserter(terms));
  if (!terms.empty()) {
    literal.terms = std::move(terms);
    if (!mention.value) literal.text = draft.vocabulary().knowledge().display(literal.terms.back());
  }
  if (!mention.candidates.empty())
    condition.confidence = std::min(condition.confidence, mention.candidates.front().confidence);
  if (fit.column == nullptr) {
    literal.value.reset();
    condition.loose = !among(draft.other_side, fit.at) && draft.anchor->referent.name;
    condition.kind = Condition::Kind::kName;
    condition.test = formula(Op::kIs, formula(Op::kSelf), literal_of(literal));
    return condition;
  }
  if (mention.is_number() && fit.column->role == ColumnRole::kMeasure && fit.via == nullptr)
    condition.kind = Condition::Kind::kMeasure;
  if (fit.column->kind == ColumnKind::kText && !mention.months.empty()) literal.value.reset();
  if (mention.value && fit.column->kind != ColumnKind::kText && fit.column->refers_to == nullptr) literal.terms.clear();
  std::vector<Formula> tests;
  tests.reserve(fit.alike.size() + 1);
  for (const Column* column : fit.alike)
    tests.push_back(formula(Op::kIs, cell_of(*column, nullptr), literal_of(literal)));
  const bool by_months = !mention.months.empty() && fit.column->kind == ColumnKind::kDate;
  for (const StatedValue& month : by_months ? mention.months : std::vector<StatedValue>())
    tests.push_back(formula(Op::kIs, cell_of(*fit.column, fit.via), literal_of({.value = month})));
  if (!by_months) tests.insert(tests.begin(), formula(Op::kIs, cell_of(*fit.column, fit.via), literal_of(literal)));
  condition.test = tests.size() == 1 ? std::move(tests.front()) : Formula{.op = Op::kOr, .args = std::move(tests)};
  return condition;
}

struct Assignment {
  std::vector<const Fit*> fits;
  Bits items = 0;
  float cost = 0;
};

// Two values may share a verb, and a column only if they are on two sides of a comparison or a day and its time.
bool clashes(const Draft& draft, const Assignment& so_far, const Fit& fit) {
  const Clause& clause = *draft.clause;
  return std::ranges::any_of(so_far.fits, [&](const Fit* other) {
    const Mention& mine = *clause.item(fit.at).mention;
    const Mention& theirs = *clause.item(other->at).mention;
    const bool is_parted = among(draft.other_side, fit.at) != among(draft.other_side, other->at);
    const bool both_dates = mine.value && theirs.value && (mine.value->is_date || mine.value->could_be_year) &&
                            (theirs.value->is_date || theirs.value->could_be_year);
    const bool is_time_of_it = both_dates && (mine.value->date.second < 0) != (theirs.value->date.second < 0);
    if (fit.column == other->column && fit.via == other->via && fit.column != nullptr)
      return !is_parted && !is_time_of_it;
    const int noun = fit.cue.head;
    return noun >= 0 && noun == other->cue.head && clause.position(noun).place != Place::kVerb && !is_parted &&
           !both_dates && mine.value.has_value() == theirs.value.has_value();
  });
}

bool is_a_price(const Column& column) {
  return column.role == ColumnRole::kMeasure && column.traits.has(Trait::kMoney) && !column.traits.has(Trait::kBuying);
}

// Whether a true sentence might well have meant another column or row by this value.
bool is_a_guess(const Draft& draft, const Fit& fit, const Assignment& assignment) {
  if (fit.column == nullptr) return false;
  const Column& column = *fit.column;
  const Mention& mention = *draft.item(fit.at).mention;
  const Referent& about = draft.anchor->referent;
  const Discourse& discourse = draft.scene->discourse;
  if (!about.single && column.table != nullptr && (fit.loose || mention.is_description)) return true;
  // A second name in the column that names the row brings in another row.
  if ((draft.anchor->inherited || draft.item(draft.anchor->at).is_carried) && about.name && column.table != nullptr &&
      !mention.rows.empty() && column.refers_to == nullptr &&
      std::ranges::count(about.name->holdings, &column, &Holding::column) != 0)
    return true;
  if (!mention.value && fit.via != nullptr && !fit.is_own &&
      std::ranges::count(mention.holdings, &column, &Holding::column) == 0)
    return true;
  if (!mention.value || column.table == nullptr) return mention.is_number() && fit.cue.is_partial;
  const bool is_unnamed = fit.cue.head < 0;
  if (fit.via != nullptr && (is_unnamed || !fit.via->source->is_parent)) return mention.is_number() || is_unnamed;
  // A day is seldom meant as the month that a row covers.
  if (column.role == ColumnRole::kPeriod && !fit.is_own && mention.value->is_date && mention.value->date.day != 0 &&
      std::ranges::count(column.table->columns, ColumnKind::kDate, &Column::kind) > 1)
    return true;
  // "Lapsed in November" may tell of the status, and not of the date on which it was to end.
  if (!is_unnamed && !fit.is_own && mention.value->is_date && draft.item(fit.cue.head).word &&
      is_a_status(draft, *draft.item(fit.cue.head).word))
    return true;
  if (mention.value->is_date && (is_unnamed || fit.is_bare) && !about.single &&
      contains(column.senses.front().words, " ") &&
      (draft.clause->verb() == nullptr || draft.clause->presents || draft.item(draft.clause->verb()->begin).is_carried))
    return true;
  // Words that were not understood may have said what it is.
  if (is_unnamed && discourse.is_lost && mention.holdings.empty()) return true;
  // "Date: May 17" is seldom the day on which a record was made, where there are other dates.
  const auto has_other_dates = [&](const Table& table) {
    return std::ranges::any_of(table.columns, [&](const Column& other) {
      return &other != &column && other.kind == ColumnKind::kDate &&
             other.senses.front().words != column.senses.front().words;
    });
  };
  if (column.kind == ColumnKind::kDate && column.has_times &&
      (is_unnamed || (!fit.is_own && draft.item(fit.cue.head).has(Tag::kHead))) &&
      contains(column.senses.front().words, " ") &&
      std::ranges::any_of(draft.vocabulary().catalog().tables(), has_other_dates))
    return true;
  if (!mention.is_number())
    return is_unnamed && draft.clause->verb() == nullptr && &column != discourse.column &&
           std::ranges::count(column.table->columns, ColumnKind::kDate, &Column::kind) > 1 && about.single;
  if (fit.cue.is_partial || (column.kind == ColumnKind::kDate && is_unnamed && !about.single)) return true;
  if (column.role != ColumnRole::kMeasure) return false;
  // "One copy is on the shelf" counts a part of what the column counts.
  if (mention.value->units.empty() && among(draft.clause->subject(), fit.at) && !mention.value->could_be_year)
    return true;
  // "82 GB of your 100 GB", "$8,800 left"
  const Clause& clause = *draft.clause;
  const Item& before = clause.item(clause.position(fit.at).preposition - 1);
  if (clause.preposition_of(fit.at) == Preposition::kOf && before.mention && before.mention->is_number() && !fit.is_own)
    return true;
  // "Two days overdue" is no length of a rental.
  const Item& next = clause.item(fit.at + 1);
  if (column.dimension == "time" && next.is_content_word() && !among(fit.cue.items, fit.at + 1) &&
      next.word->entry.adjective + next.word->entry.adverb > 0)
    return true;
  if (column.dimension == "time" && next.mention && !next.mention->value && is_unnamed) return true;
  // "$2,240 of the total is unpaid"
  if (among(clause.subject(), fit.at) && clause.item(fit.at + 1).word_is(Preposition::kOf)) return true;
  // A quarterly fee may be given by the month.
  const auto varies = [](const Column& other) {
    return other.traits.has(Trait::kInterval) && other.source->distinct > 1;
  };
  if (clause.with(Tag::kPeriodic) != 0 && std::ranges::any_of(column.table->columns, varies)) return true;
  if ((is_unnamed || fit.is_bare) && clause.item(fit.at + 1).is_content_word() &&
      clause.item(fit.at + 1).word->is_participle())
    return true;
  // A figure with no word for it is seldom a target or a limit, and with no unit either it may be anything.
  const auto is_a_target = [](const WordPtr& word) { return word->has(Tag::kTarget); };
  if (is_unnamed && fit.cue.items == 0 &&
      ((mention.value->units.empty() && clause.verb() != nullptr && clause.item(clause.verb()->begin).is_carried &&
        &column != discourse.listed) ||
       std::ranges::any_of(words_of(column.senses.front().words), is_a_target)))
    return true;
  const auto is_unnamed_too = [&](const Fit* other) {
    return other != &fit && draft.item(other->at).mention->is_number() && other->cue.head < 0;
  };
  if (is_unnamed && std::ranges::any_of(assignment.fits, is_unnamed_too)) return true;
  if (is_unnamed && mention.value->units.empty() && !about.single) return true;
  const auto measures_the_same = [&](const Table& table) {
    return &table != column.table && !column.dimension.empty() &&
           std::ranges::count(table.columns, column.dimension, &Column::dimension) != 0;
  };
  if (!column.traits.has(Trait::kMoney))
    return is_unnamed && fit.cue.items == 0 && &column != discourse.column &&
           std::ranges::any_of(draft.vocabulary().catalog().tables(), measures_the_same);
  const bool is_main = column.traits.has(Trait::kMain);
  const bool was_asked = &column == discourse.column && (&column == discourse.listed || discourse.amounts.empty());
  if (is_unnamed && !is_main && fit.cue.items == 0 && (!was_asked || column.traits.has(Trait::kPlanned))) return true;
  // "Price" and "sale price" may each be what a thing costs.
  const auto is_its_twin = [&](const Column& other) {
    const std::vector<WordPtr> words = words_of(other.senses.front().words);
    return &other != &column && is_a_price(other) &&
           other.senses.front().words.ends_with(" " + column.senses.front().words) &&
           std::ranges::none_of(
               words, [](const WordPtr& word) { return word->has(Tag::kQualifier) || word->has(Tag::kPeriodic); });
  };
  if (std::popcount(fit.cue.items) <= 1 && std::ranges::any_of(column.table->columns, is_its_twin)) return true;
  // A list price beside a sale price: only a header's own word, or a period, tells them apart.
  const bool is_told = (fit.is_own && !is_unnamed) || std::popcount(fit.cue.items) > 1 || contains(column.unit, "/");
  return !is_told && std::ranges::any_of(column.table->columns, [&](const Column& other) {
    return &other != &column && is_a_price(other) && other.traits.has(Trait::kMain) &&
           (is_unnamed || other.traits.has(Trait::kRate) == column.traits.has(Trait::kRate) ||
            column.traits.has(Trait::kRate));
  });
}

}  // namespace

std::vector<Draft> bind_values(const Draft& draft) {
  const Bits values = draft.unused(draft.clause->mentions());
  const Bits words = draft.unused_words();
  const auto rank = [&](const Assignment& each) {
    return each.cost + (3 * cost::kByUnitAlone * static_cast<float>(std::popcount(words & ~each.items)));
  };
  std::vector<std::vector<Fit>> fits;
  fits.reserve(static_cast<std::size_t>(std::popcount(values)));
  std::vector<Assignment> beam(1);
  each_of(values, [&](int at) {
    fits.push_back(fits_of(draft, at, values));
    std::vector<Assignment> longer;
    for (const Assignment& so_far : beam) {
      longer.push_back(so_far);
      longer.back().cost += draft.item(at).is_optional   ? cost::kForeignValue
                            : is_in_the_title(draft, at) ? cost::kIdleWord
                                                         : cost::kUnreadWord;
      for (const Fit& fit : fits.back()) {
        if (clashes(draft, so_far, fit)) continue;
        longer.push_back({so_far.fits, so_far.items | fit.cue.items | bit(at), so_far.cost + fit.cue.cost});
        longer.back().fits.push_back(&fit);
      }
    }
    order_by(longer, rank);
    const float worst = rank(longer.front()) + (cost::kUntoldWord / 2) +
                        (longer.front().cost >= cost::kUntoldWord ? cost::kUntoldWord : 0);
    std::erase_if(longer, [&](const Assignment& each) { return rank(each) > worst; });
    longer.resize(std::min(longer.size(), kAssignmentsKept));
    beam = std::move(longer);
  });
  std::vector<Draft> drafts;
  for (const Assignment& assignment : beam) {
    Draft& bound = drafts.emplace_back(draft);
    bound.used |= assignment.items;
    for (const Fit* fit : assignment.fits) {
      bound.conditions.push_back(condition_of(draft, *fit));
      bound.cost += fit->cue.cost;
      bound.is_unsure = bound.is_unsure || is_a_guess(draft, *fit, assignment);
      if (fit->via != nullptr) bound.columns.push_back(fit->via);
      if (fit->cue.untold == nullptr) continue;
      bound.doubt =
          fmt::format("The data has \"{}\", and the words do not say \"{}\".", fit->column->name, fit->cue.untold->key);
    }
  }
  return drafts;
}

}  // namespace warrant::claims
