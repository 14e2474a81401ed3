// Gives each name and value of a clause a column.
#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "claims/reading/fitting.h"
#include "claims/reading/guesses.h"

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
    // An item's code and its title name one thing.
    const auto opening = [](const Column* column) {
      return column->senses.front().words.substr(0, column->senses.front().words.find(' '));
    };
    if (fit.column != nullptr && other->column != nullptr && fit.column->refers_to != nullptr &&
        fit.column->refers_to == other->column->refers_to && opening(fit.column) == opening(other->column) &&
        !is_parted &&
        std::ranges::find_first_of(mine.rows, theirs.rows, {}, &NamedRow::term, &NamedRow::term) == mine.rows.end())
      return true;
    const int noun = fit.cue.head;
    return noun >= 0 && noun == other->cue.head && clause.position(noun).place != Place::kVerb && !is_parted &&
           !both_dates && mine.value.has_value() == theirs.value.has_value();
  });
}

}  // namespace

std::vector<Draft> bind_values(const Draft& draft) {
  const Bits values = draft.unused(draft.clause->mentions());
  const Bits words = draft.unused_words() & words_to_explain(draft);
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
      bound.is_unsure = bound.is_unsure || is_a_guess(draft, *fit, assignment.fits);
      bound.may_be_no_cell = bound.may_be_no_cell || may_be_no_cell(draft, *fit);
      if (is_named_firmly(draft, *fit)) bound.named.push_back(fit->column);
      if (fit->via != nullptr) bound.columns.push_back(fit->via);
      if (fit->cue.untold == nullptr) continue;
      bound.doubt =
          fmt::format("The data has \"{}\", and the words do not say \"{}\".", fit->column->name, fit->cue.untold->key);
    }
  }
  return drafts;
}

}  // namespace warrant::claims
