#include "claims/decision/origins.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "base/text.h"
#include "claims/reading/clause.h"

namespace warrant::claims {
namespace {

constexpr float kNearTheBest = 0.8F;
constexpr float kClearScore = 3.5F;
constexpr std::size_t kFewRows = 6;
constexpr std::size_t kRowsCombined = 2;
constexpr std::size_t kMostRowsSummed = 400;
constexpr std::size_t kCluesCombined = 4;
constexpr std::size_t kFiguresCombined = 24;
constexpr std::size_t kMostGroups = 8;

std::vector<Figure> amounts_among(const std::vector<StatedValue>& values) {
  std::vector<Figure> amounts;
  for (const StatedValue& value : values) {
    if (!value.is_date && !value.could_be_year && amounts.size() < kFiguresCombined)
      amounts.push_back(figure_of(value));
  }
  return amounts;
}

double days_in(const StatedValue& value) {
  const knowledge::Unit* unit = value.units.empty() ? knowledge::find_unit("days") : value.units.front();
  return value.is_date ? 0
                       : knowledge::convert(value.number.to_double(), *unit, *knowledge::find_unit("days")).value_or(0);
}

bool has_a_day(const StatedValue& value) { return value.is_date && value.date.day != 0 && value.date.month != 0; }

}  // namespace

std::vector<StatedValue> values_in_cell(const knowledge::Knowledge& knowledge, const Column& column, TermId row) {
  std::vector<StatedValue> values;
  if (column.is_private) return values;
  for (const knowledge::Fact& fact : knowledge.match({row, column.relation->id, kAny})) {
    knowledge::Value cell = knowledge.value(fact.object);
    if (cell.kind == knowledge::Value::Kind::kDate) {
      values.push_back({.is_date = true, .date = cell.date});
    } else if (cell.kind == knowledge::Value::Kind::kNumber) {
      cell.number.exponent += column.exponent;
      values.push_back({.number = cell.number,
                        .units = knowledge::units_named(cell.unit_text.empty() ? column.unit : cell.unit_text)});
      // Which currency it is in makes no difference here.
      if (values.back().units.empty() && column.traits.has(Trait::kMoney))
        values.back().units = knowledge::units_named("$");
    } else if (const std::string text = knowledge.display(fact.object); std::ranges::any_of(text, is_digit)) {
      std::ranges::copy(values_in(text), std::back_inserter(values));
    }
  }
  return values;
}

Origins::Origins(const Domain& domain, const Discussion& discussion, const Discussion::Line& line, const Item& item,
                 const knowledge::Date& now)
    : domain_(domain),
      discussion_(discussion),
      line_(line),
      item_(item),
      now_(now),
      clues_(discussion.clues_for(line, item)) {
  for (const Table& table : domain.catalog->tables()) {
    Focus focus = focus_in(table, clues_, kNearTheBest);
    if (table.rows().size() == 1) focus.rows = {table.rows().front()};
    is_pinned_ = is_pinned_ || (focus.score >= kClearScore && focus.rows.size() <= kFewRows);
    rows_.push_back({&table, std::move(focus)});
  }
  if (item.mention->value) in_prose_ = discussion.values_in_prose(line);
}

TermId Origins::the_row_in(const Table& table) const {
  const Focus& focus = std::ranges::find(rows_, &table, &Rows::table)->focus;
  return focus.rows.size() == 1 && focus.score >= kClearScore ? focus.rows.front() : kAny;
}

std::vector<StatedValue> Origins::values_of(const Table& table, TermId row) const {
  std::vector<StatedValue> values;
  for (const Column& column : table.columns)
    std::ranges::copy(values_in_cell(domain_.catalog->knowledge(), column, row), std::back_inserter(values));
  return values;
}

bool Origins::is_in_those_rows() const {
  const Mention& mention = *item_.mention;
  const Clue own(*domain_.catalog, item_);
  return std::ranges::any_of(rows_, [&](const Rows& each) {
    const std::vector<TermId>& rows = each.focus.rows;
    const std::vector<TermId>& led_to = own.in(*each.table).rows;
    if (!mention.value) return std::ranges::find_first_of(rows, led_to) != rows.end();
    // A table that nothing points into, such as a page's list of fees, may be meant whole.
    const bool is_whole = each.focus.score < kClearScore &&
                          (each.focus.score < 1 || !each.table->source->part.empty()) &&
                          each.table->rows().size() <= kMostGroups;
    return std::ranges::any_of(is_whole ? each.table->rows() : std::span<const TermId>(rows), [&](TermId row) {
      return std::ranges::any_of(values_of(*each.table, row),
                                 [&](const StatedValue& cell) { return is_the_same(cell, *mention.value); });
    });
  });
}

bool Origins::is_in_prose() const {
  return std::ranges::any_of(in_prose_,
                             [&](const StatedValue& each) { return is_the_same(each, *item_.mention->value); });
}

// The rows that the weightiest clues choose, alone and together, and those of them with or without one status.
std::vector<std::vector<TermId>> Origins::sets_in(const Table& table) const {
  std::vector<std::vector<TermId>> sets{{table.rows().begin(), table.rows().end()}};
  if (table.rows().size() > kMostRowsSummed) sets.clear();
  std::vector<WeighedClue> clues = clues_;
  std::erase_if(clues, [&](const WeighedClue& each) { return each.clue->in(table).rows.size() < 2; });
  order_by(clues, [](const WeighedClue& each) { return -each.weight; });
  for (const WeighedClue& each : std::span(clues).first(std::min(clues.size(), kCluesCombined))) {
    const std::vector<TermId>& own = each.clue->in(table).rows;
    for (std::size_t at = sets.size(); at-- > 0;) {
      std::vector<TermId> both;
      std::ranges::set_intersection(sets[at], own, std::back_inserter(both));
      if (both.size() > 1 && std::ranges::count(sets, both) == 0) sets.push_back(std::move(both));
    }
    if (std::ranges::count(sets, own) == 0) sets.push_back(own);
  }
  const knowledge::Knowledge& knowledge = domain_.catalog->knowledge();
  for (std::size_t at = sets.size(); at-- > 0;) {
    for (const Column& column : table.columns) {
      if (column.is_private || column.source->distinct > kMostGroups ||
          (column.role != ColumnRole::kStatus && column.role != ColumnRole::kFlag))
        continue;
      std::map<TermId, std::vector<TermId>> groups;
      for (const TermId row : sets[at]) {
        for (const knowledge::Fact& fact : knowledge.match({row, column.relation->id, kAny}, 1))
          groups[fact.object].push_back(row);
      }
      for (auto& [status, rows] : groups) {
        std::vector<TermId> rest;
        std::ranges::set_difference(sets[at], rows, std::back_inserter(rest));
        if (rest.size() > 1) sets.push_back(std::move(rest));
        if (rows.size() > 1) sets.push_back(std::move(rows));
      }
    }
  }
  return sets;
}

bool Origins::is_a_sum_of_rows() const {
  const StatedValue& stated = *item_.mention->value;
  const bool tells_of_a_mean = line_has(Tag::kMean) || std::ranges::any_of(discussion_.asked(), [](const Item& item) {
                                 return item.has(Tag::kMean);
                               });
  for (const Table& table : domain_.catalog->tables()) {
    const std::vector<std::vector<TermId>> sets = sets_in(table);
    std::vector<std::vector<Figure>> sums(sets.size());
    for (const Column& column : table.columns) {
      if (column.role != ColumnRole::kMeasure) continue;
      std::map<TermId, std::vector<StatedValue>> cells;
      for (std::size_t at = 0; at < sets.size(); ++at) {
        Figure sum;
        double count = 0;
        for (const TermId row : sets[at]) {
          const auto [cell, is_new] = cells.try_emplace(row);
          if (is_new) cell->second = values_in_cell(domain_.catalog->knowledge(), column, row);
          if (cell->second.empty()) continue;
          sum = {sum.amount + cell->second.front().number.to_double(), figure_of(cell->second.front()).sort};
          ++count;
        }
        if (count > 1 && (comes_to(sum.amount, stated) || (tells_of_a_mean && comes_to(sum.amount / count, stated))))
          return true;
        if (count > 1) sums[at].push_back(sum);
      }
    }

    for (std::size_t at = 0; at < sets.size(); ++at) {
      if (stated.units.empty() && comes_to(static_cast<double>(sets[at].size()), stated)) return true;
      if ((item_.is_percentage() || line_has(Tag::kWorking)) && is_one_step_from(sums[at], sums[at], stated))
        return true;
    }
  }
  return false;
}

std::vector<StatedValue> Origins::values_said() const {
  std::vector<StatedValue> values;
  const auto add = [&](const std::vector<Item>& items, const Item* own) {
    for (const Item& item : items) {
      if (item.mention && item.mention->value && !item.mention->is_ordinal &&
          (own == nullptr || item.mention->text != own->mention->text))
        values.push_back(*item.mention->value);
    }
  };
  add(discussion_.asked(), nullptr);
  for (const Discussion::Line& line : discussion_.lines_around(line_)) add(line.items, &item_);
  return values;
}

bool Origins::is_worked_out() const {
  const StatedValue& stated = *item_.mention->value;
  const std::vector<StatedValue> said = values_said();
  std::vector<StatedValue> all = said;
  const std::vector<std::vector<StatedValue>> rows = cells_of_few_rows();
  for (const std::vector<StatedValue>& cells : rows) all.insert(all.end(), cells.begin(), cells.end());
  all.push_back({.is_date = true, .date = now_});
  if (is_a_time_between(all)) return true;
  all.insert(all.end(), in_prose_.begin(), in_prose_.end());
  if (stated.is_date) return is_a_day_counted_to(all);
  const std::vector<Figure> own = amounts_among(said);
  constexpr std::array kMonthsInAYear{Figure{12}};
  if (follows_from(own, stated) || (line_has(Tag::kPeriodic) && is_one_step_from(own, kMonthsInAYear, stated)))
    return true;
  // Where the text shows its working, that must add up. Otherwise the rows and the documents may supply it.
  const bool hides_its_working =
      line_has(Tag::kWorking) && std::ranges::count(own, figure_of(stated).sort, &Figure::sort) < 2;
  if ((item_.is_percentage() || line_has(Tag::kWorking) || line_has(Tag::kYield)) && follows_from_a_row()) return true;
  const std::vector<Figure> listed = amounts_among(in_prose_);
  const auto supplies_it = [&](const std::vector<StatedValue>& cells) {
    const std::vector<Figure> row = amounts_among(cells);
    return is_one_step_from(own, row, stated) || is_one_step_from(row, listed, stated);
  };
  return hides_its_working && (is_one_step_from(own, listed, stated) || std::ranges::any_of(rows, supplies_it));
}

bool Origins::follows_from_the_text() const {
  const std::vector<Figure> own = amounts_among(values_said());
  return item_.mention->is_number() && is_one_step_from(own, own, *item_.mention->value);
}

bool Origins::follows_from_a_row() const {
  return item_.mention->is_number() &&
         std::ranges::any_of(cells_of_few_rows(), [&](const std::vector<StatedValue>& cells) {
           const std::vector<Figure> row = amounts_among(cells);
           return is_one_step_from(row, row, *item_.mention->value);
         });
}

std::vector<std::vector<StatedValue>> Origins::cells_of_few_rows() const {
  std::vector<std::vector<StatedValue>> rows;
  for (const Rows& each : rows_) {
    if (each.focus.rows.size() > kRowsCombined) continue;
    for (const TermId row : each.focus.rows) rows.push_back(values_of(*each.table, row));
  }
  return rows;
}

bool Origins::is_a_multiple_of(Figure rate) const {
  return std::ranges::any_of(amounts_among(values_said()), [&](Figure count) {
    return count.sort == Figure::Sort::kPlain && count.amount != 1 &&
           comes_to(count.amount * rate.amount, *item_.mention->value);
  });
}

bool Origins::line_has(Tag tag) const {
  // "$30 cheaper" is worked out too.
  const auto compares_by_it = [&](const Item& item) {
    return item.word && item.word->degree == Degree::kComparative && item.span.begin >= item_.span.end;
  };
  return std::ranges::any_of(
      line_.items, [&](const Item& item) { return item.has(tag) || (tag == Tag::kWorking && compares_by_it(item)); });
}

// "Ten days from December 30", and the same with times of day.
bool Origins::is_a_day_counted_to(const std::vector<StatedValue>& values) const {
  const StatedValue& stated = *item_.mention->value;
  constexpr double kSecondsInADay = 86'400;
  return std::ranges::any_of(values, [&](const StatedValue& from) {
    const bool by_days = has_a_day(from) && has_a_day(stated);
    if (!by_days && (!from.is_date || from.date.second < 0 || stated.date.second < 0)) return false;
    const double apart = by_days ? std::abs(days_between(from.date, stated.date, now_.year))
                                 : std::abs(stated.date.second - from.date.second) / kSecondsInADay;
    return std::ranges::any_of(values, [&](const StatedValue& length) {
      // Months differ in length.
      const double days = days_in(length);
      const bool is_in_months = !length.units.empty() && days_in({.number = {1, 0}, .units = length.units}) > 28;
      return days > 0 && !length.units.empty() && std::abs(days - apart) < (is_in_months ? 2 : 1 / kSecondsInADay);
    });
  });
}

bool Origins::is_a_time_between(const std::vector<StatedValue>& values) const {
  const StatedValue& stated = *item_.mention->value;
  if (stated.is_date || stated.units.empty() || stated.units.front()->dimension != "time") return false;
  const auto is_it = [&](double amount, std::string_view unit) {
    return comes_to(knowledge::convert(amount, *knowledge::find_unit(unit), *stated.units.front()).value_or(0), stated);
  };
  return std::ranges::any_of(values, [&](const StatedValue& from) {
    return std::ranges::any_of(values, [&](const StatedValue& to) {
      return from.is_date && to.is_date &&
             ((has_a_day(from) && has_a_day(to) && is_it(days_between(from.date, to.date, now_.year), "days")) ||
              (from.date.second >= 0 && to.date.second >= 0 && is_it(to.date.second - from.date.second, "seconds")));
    });
  });
}

}  // namespace warrant::claims
