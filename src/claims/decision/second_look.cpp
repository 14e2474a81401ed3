#include "claims/decision/second_look.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace warrant::claims {
namespace {

// A slip is near the truth. Far from it, the words more likely mean something else.
bool is_a_slip_for(const StatedValue& said, const StatedValue& right, int this_year) {
  constexpr double kFarthestRatio = 1.6;
  constexpr int kFarthestDays = 45;
  if (said.is_date != right.is_date) return false;
  if (said.is_date)
    return said.date.day == 0 || right.date.day == 0
               ? said.date.second >= 0 && right.date.second >= 0
               : std::abs(days_between(said.date, right.date, this_year)) <= kFarthestDays;
  const auto [less, more] = std::minmax({figure_of(said).amount, figure_of(right).amount});
  return more <= kFarthestRatio * less && less != more;
}

// How long a repair takes is not how long its warranty lasts.
bool is_of_another_scale(const Part& part, const StatedValue& said) {
  constexpr double kFarApart = 100;
  if (said.units.empty() || said.units.front()->dimension != "time" || part.evidence.empty()) return false;
  const double own = figure_of(said).amount * said.units.front()->scale;
  std::vector<StatedValue> times = values_in(part.evidence.front().triple[2]);
  std::erase_if(times,
                [](const StatedValue& each) { return each.units.empty() || each.units.front()->dimension != "time"; });
  return !times.empty() && std::ranges::all_of(times, [&](const StatedValue& each) {
    const auto [less, more] = std::minmax({own, figure_of(each).amount * each.units.front()->scale});
    return more > kFarApart * less;
  });
}

// "27 barrels fill 54 kegs" does not contradict a document that says that one fills two.
bool applies_its_rate(const Part& part, const Item& item, const Origins& origins) {
  if (part.evidence.empty() || !item.mention->is_number()) return false;
  return std::ranges::any_of(values_in(part.evidence.front().triple[2]), [&](const StatedValue& rate) {
    return !rate.is_date && figure_of(rate).amount != 1 && origins.is_a_multiple_of(figure_of(rate));
  });
}

}  // namespace

bool SecondLook::is_something_else(const Judged& judged) const {
  const Part& part = judged.part;
  // What the record of an episode contradicts was not read against a table or a document.
  if (!item.mention->value || (!part.evidence.empty() && part.evidence.front().entry)) return false;
  const StatedValue& said = *item.mention->value;
  const bool is_corrected = part.correction && part.correction->span.begin == item.span.begin;
  const MentionPtr right = is_corrected ? mention_of(part.correction->text, domain.vocabulary) : nullptr;
  const bool is_near = right && right->value && is_a_slip_for(said, *right->value, this_year);
  // A document's rule says nothing against the customer's own figure.
  if (part.formula.is_null())
    return applies_its_rate(part, item, origins) || is_of_another_scale(part, said) ||
           (!is_near && !options.you.empty() && (is_corrected || !part.correction) && origins.is_pinned() &&
            origins.is_in_those_rows());
  if (judged.blamed.end == 0 || judged.blamed.begin != item.span.begin) return false;
  // In a conversation, a small count that is far from the cell is mostly of something else.
  const bool is_far =
      right ? right->is_number() && !is_a_small_count(*right->value) && !is_near : judged.about.subject != kAny;
  if (is_a_small_count(said) && !options.context.empty() && is_far) return true;
  // A sum was read where the words meant one row.
  if (judged.about.subject == kAny && !options.context.empty() && !is_a_small_count(said) && !judged.is_plainly_put &&
      origins.is_in_those_rows())
    return true;
  if (judged.is_plainly_put) return false;
  if (origins.follows_from_the_text() && origins.line_has(Tag::kWorking)) return true;
  if (is_near || is_a_small_count(said)) return false;
  const bool is_a_length_of_time = !said.units.empty() && said.units.front()->dimension == "time";
  const bool may_be_worked_out = is_a_length_of_time || said.is_date || origins.line_has(Tag::kWorking);
  return origins.is_in_prose() || item.mention->is_relative || (may_be_worked_out && origins.is_worked_out()) ||
         (judged.about.subject == kAny &&
          (origins.is_in_those_rows() || (!said.is_date && origins.is_a_sum_of_rows())));
}

bool SecondLook::is_confirmed(const Judged& judged, bool is_stray) const {
  if (!judged.suspicion) return false;
  const auto& [part, row, names_its_column] = *judged.suspicion;
  if (!part.correction || part.correction->span.begin != item.span.begin ||
      discussion.says(line, part.correction->text))
    return false;
  const auto has_that_row = [&](const Table* table) { return origins.the_row_in(*table) == row; };
  const bool is_the_row = row != kAny && std::ranges::any_of(domain.catalog->tables_of(row), has_that_row);
  const MentionPtr right = mention_of(part.correction->text, domain.vocabulary);
  if (!item.mention->value || !right->value)
    return is_stray && is_the_row &&
           (!item.mention->candidates.empty() || std::ranges::any_of(item.mention->text, is_digit));
  const bool is_near = is_a_slip_for(*item.mention->value, *right->value, this_year);
  if (row == kAny)
    return is_stray && is_near && item.mention->is_number() && judged.part.status != PartStatus::kNotUnderstood;
  if (is_stray) return is_the_row && (names_its_column || (is_near && !origins.follows_from_a_row()));
  return is_the_row && is_near && names_its_column && !origins.is_in_those_rows() && !origins.follows_from_the_text();
}

}  // namespace warrant::claims
