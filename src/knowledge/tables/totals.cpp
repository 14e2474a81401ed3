#include "knowledge/tables/totals.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/columns.h"
#include "knowledge/tables/keys.h"
#include "knowledge/tables/lines.h"
#include "knowledge/tables/sums.h"
#include "knowledge/tables/wholes.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

// They bound the work, whatever the size of the table.
constexpr std::size_t kMostLabels = 20'000;
constexpr std::size_t kMostLabelColumns = 6;
constexpr std::size_t kMostSummedColumns = 8;
constexpr std::size_t kMostPeriods = 4;

bool holds_periods(const SheetColumn& column) {
  return column.kind == Value::Kind::kDate || is_listed("period", last_word(header_key(column.written)));
}

// A bundle may cost what its parts do.
bool is_summable(const SheetColumn& column) {
  const std::string key = header_key(column.written);
  return column.kind == Value::Kind::kNumber && column.filled != 0 && !has_identifier_word(column.written) &&
         !holds_periods(column) && !is_listed("ordinal", key) && !has_listed_word("not summed", key);
}

bool is_for_a_period(const SheetColumn* column) { return is_year(std::string_view(column->header.name).substr(0, 4)); }

// "Total employment", "All ages".
bool opens_as_total(std::string_view key) {
  return is_listed("whole", key) || is_listed("whole opening", key.substr(0, key.find(' ')));
}

// For each value of the column, in units of the last digit that any of them shows.
std::vector<double> whole_figures(const SheetColumn& column) {
  std::vector<double> figures(column.cells.values().size());
  int last_digit = std::numeric_limits<int>::max();
  for (std::uint32_t value = 0; value < figures.size(); ++value) {
    Decimal number = quantity_in(column, value).value_or(Quantity{}).number;
    if (number.digits == 0) continue;
    figures[value] = number.to_double();
    for (; number.digits % 10 == 0; number.digits /= 10) ++number.exponent;
    last_digit = std::min(last_digit, number.exponent);
  }
  const double unit = std::pow(10.0, last_digit);
  for (double& figure : figures) figure /= unit;
  return figures;
}

class TotalFinder {
 public:
  explicit TotalFinder(Sheet& sheet) : sheet_(sheet) {
    for (const SheetColumn& column : sheet.columns) {
      if (is_summable(column) && summed_.size() < kMostSummedColumns) summed_.push_back(&column);
      if (periods_ == nullptr && holds_periods(column) && column.distinct > 1 && column.distinct * 2 < column.filled)
        periods_ = &column;
    }
  }

  std::vector<std::string> run() {
    const auto is_measured = [](const SheetColumn& column) {
      return column.kind == Value::Kind::kNumber && !holds_periods(column) && !has_identifier_word(column.written);
    };
    if (std::ranges::none_of(sheet_.columns, is_measured)) return {};
    std::size_t tried = 0;
    for (const SheetColumn& column : sheet_.columns) {
      if (column.has_lists() || column.distinct < 3 || column.filled * 2 < sheet_.size() ||
          column.cells.values().size() > kMostLabels || (column.kind != Value::Kind::kText && !holds_periods(column)))
        continue;
      std::vector<std::string> keys;
      keys.reserve(column.cells.values().size());
      for (std::uint32_t value = 0; value < column.cells.values().size(); ++value)
        keys.push_back(name_key(column.cells.values()[value]));
      if (const std::string header = header_key(column.written);
          has_listed_word("period", header) || header == "column 1")
        set_apart(column, longer_periods(sheet_, column, keys));
      if (column.kind != Value::Kind::kText || &column == periods_) continue;
      const bool has_sums = !summed_.empty() && ++tried <= kMostLabelColumns;
      if (has_sums && tried == 1) set_apart(column, worked_out_lines(column, keys));
      set_apart(column, groups_of_countries(sheet_, column, keys));
      if (has_sums) set_apart(column, sums_under(column, keys));
      set_apart(column, named_wholes(sheet_, column, keys));
    }
    if (sheet_.is_total.empty() && !doubt_.empty()) {
      sheet_.repeats_whole = true;
      warnings_.push_back(doubt_);
    }
    return std::move(warnings_);
  }

 private:
  using Values = std::vector<std::uint32_t>;

  // "Gross profit" between the totals of an account, and "Growth %" under the figures that it compares.
  Values worked_out_lines(const SheetColumn& labels, const std::vector<std::string>& keys) {
    const bool has_a_column_a_year = std::ranges::any_of(summed_[0]->written, is_digit);
    Values found;
    std::vector<bool> is_share(keys.size());
    for (std::uint32_t value = 0; value < keys.size(); ++value) {
      is_share[value] = labels_percentages(labels.cells.values()[value]) &&
                        (has_a_column_a_year || has_listed_word("comparison", keys[value]));
      if (is_share[value] || (sheet_.has_totals && is_listed("result line", keys[value]))) found.push_back(value);
    }
    if (found.size() * 2 > labels.distinct) return {};
    for (std::uint32_t row = 0; !found.empty() && row < sheet_.size(); ++row) {
      if (labels.cells.value(row) != kAbsent && is_share[labels.cells.value(row)]) write_as_percentages(row);
    }
    return found;
  }

  void write_as_percentages(std::uint32_t row) {
    for (SheetColumn& column : sheet_.columns) {
      const std::uint32_t value = column.cells.value(row);
      const std::string text = fmt::format("{}%", column.cells.text(row));
      if (is_summable(column) && value != kAbsent && is_digit(column.cells.text(row).back()))
        column.cells.set(row, text, column.cells.is_typed(value));
    }
  }

  // A series may start later than its total does, so only the fullest periods are compared, the latest first.
  void choose_periods() {
    if (periods_ == nullptr) return;
    const std::vector<std::uint32_t> uses = periods_->cells.uses();
    chosen_.resize(uses.size());
    std::iota(chosen_.begin(), chosen_.end(), 0U);
    std::ranges::sort(chosen_, std::greater(), [&](std::uint32_t value) { return std::pair(uses[value], value); });
    chosen_.resize(std::min(chosen_.size(), kMostPeriods));
  }

  // Adds up the rows of each label. `values` gets the labels, in the order of their coming.
  std::vector<Summand> summands(const SheetColumn& labels, Values& values) {
    if (figures_.empty()) {
      choose_periods();
      for (const SheetColumn* column : summed_) figures_.push_back(whole_figures(*column));
    }
    const std::size_t periods = std::max<std::size_t>(1, chosen_.size());
    std::vector<Summand> entries;
    Values places(labels.cells.values().size(), kAbsent);
    for (std::uint32_t row = 0; row < sheet_.size(); ++row) {
      const std::uint32_t label = labels.cells.value(row);
      const auto period = static_cast<std::size_t>(
          periods_ == nullptr ? 0 : std::ranges::find(chosen_, periods_->cells.value(row)) - chosen_.begin());
      if (label == kAbsent || period == periods || sheet_.is_apart(row)) continue;
      if (places[label] == kAbsent) {
        places[label] = static_cast<std::uint32_t>(entries.size());
        values.push_back(label);
        entries.push_back({.figures = std::vector<double>(periods * summed_.size())});
      }
      Summand& entry = entries[places[label]];
      entry.rows += 1.0 / static_cast<double>(periods);
      for (std::size_t i = 0; i < summed_.size(); ++i) {
        const std::uint32_t value = summed_[i]->cells.value(row);
        if (value < figures_[i].size()) entry.figures[(period * summed_.size()) + i] += figures_[i][value];
      }
    }
    return entries;
  }

  // "Total employment" in each county, over only some of its industries.
  static bool exceeds_some_parts(const Summand& total, const std::vector<Summand>& entries) {
    std::vector<double> rest = total.figures;
    for (const Summand& entry : entries) {
      if (entry.rows > total.rows * 1.1) return false;
      for (std::size_t i = 0; !entry.says_total && i < rest.size(); ++i) rest[i] -= entry.figures[i];
    }
    return rest != total.figures && std::ranges::all_of(rest, [](double left) { return left >= 0; });
  }

  Values sums_under(const SheetColumn& labels, const std::vector<std::string>& keys) {
    Values values;
    std::vector<Summand> entries = summands(labels, values);
    for (std::size_t i = 0; i < entries.size(); ++i)
      entries[i].says_total = opens_as_total(keys[values[i]]) || has_listed_word("total word", keys[values[i]]);
    const std::vector<bool> is_sum = find_sums(entries, std::ranges::all_of(summed_, is_for_a_period));
    // Total is also a company.
    const bool may_list_parts = labels.distinct * 2 <= labels.filled && entries.size() <= kMostLabels / 20 &&
                                !has_listed_word("party", header_key(labels.written));
    Values found;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (is_sum[i] || (may_list_parts && opens_as_total(keys[values[i]]) && exceeds_some_parts(entries[i], entries)))
        found.push_back(values[i]);
    }
    if (!found.empty() || !labels.is_unique() || entries.empty()) return found;
    // A small sum may be chance. That is ruled out by the name of a country, and else left open.
    const std::uint32_t country = lone_country(keys);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if ((i != 0 && i + 1 != entries.size() && values[i] != country) || !may_sum_the_others(entries, i)) continue;
      if (values[i] == country) return {country};
      doubt_ = fmt::format(
          "line {}: \"{}\" may be the total of the other rows, so the table settles no sum or rank; call it Total, or "
          "add ?totals=rows",
          sheet_.lines[labels.cells.first_row_with(values[i])], labels.cells.values()[values[i]]);
    }
    return found;
  }

  void set_apart(const SheetColumn& labels, const Values& values) {
    constexpr std::size_t kMostNamed = 5;
    if (values.empty()) return;
    std::vector<bool> is_found(labels.cells.values().size());
    for (const std::uint32_t value : values) is_found[value] = true;
    std::vector<bool> is_unnamed = is_found;
    std::vector<std::string> names;
    std::uint32_t line = 0;
    sheet_.is_total.resize(sheet_.size());
    for (std::uint32_t row = 0; row < sheet_.size(); ++row) {
      const std::uint32_t value = labels.cells.value(row);
      if (value == kAbsent || !is_found[value] || sheet_.is_total[row]) continue;
      sheet_.is_total[row] = true;
      if (line == 0) line = sheet_.lines[row];
      if (is_unnamed[value]) names.push_back(fmt::format("\"{}\"", labels.cells.text(row)));
      is_unnamed[value] = false;
    }
    if (const std::size_t count = names.size(); count > kMostNamed) {
      names.resize(kMostNamed - 1);
      names.push_back(fmt::format("{} more", count - names.size()));
    }
    if (names.empty()) return;
    warnings_.push_back(
        fmt::format("line {}: {} under {} {} worked out from other rows, and so no part of sums and ranks; if not, add "
                    "?totals=rows",
                    line, join_in_words(names), labels.written, names.size() == 1 ? "seems" : "seem"));
  }

  Sheet& sheet_;
  std::vector<const SheetColumn*> summed_;
  std::vector<std::vector<double>> figures_;  // For each of those.
  const SheetColumn* periods_ = nullptr;
  Values chosen_;  // Of the periods.
  std::vector<std::string> warnings_;
  std::string doubt_;
};

// "Total revenue" can be asked about, if the other rows are named in the same place.
void append_named_totals(Sheet& sheet) {
  for (const Row& total : std::exchange(sheet.named_totals, {})) {
    if (sheet.keys.name != std::vector{total.cells[0].column} || sheet.counts_minor_units) continue;
    for (const Cell& cell : total.cells) {
      if (cell.column >= sheet.columns.size() || says_unknown(cell.text)) continue;
      SheetColumn& column = sheet.columns[cell.column];
      if (column.written.empty() || std::ranges::count(sheet.keys.ids, cell.column) != 0) continue;
      const std::uint32_t known = column.cells.values().size();
      column.cells.add(sheet.size(), cell.text, cell.is_typed);
      column.distinct += column.cells.values().size() - known;
      ++column.filled;
    }
    sheet.is_total.resize(sheet.size());
    sheet.is_total.push_back(true);
    sheet.lines.push_back(total.line);
  }
}

}  // namespace

std::vector<std::string> set_totals_apart(Sheet& sheet) {
  if (sheet.is_records || sheet.is_stored || sheet.has_keys || !sheet.updates.empty()) return {};
  std::vector<std::string> warnings;
  for (const std::uint32_t row : summary_rows(sheet)) {
    sheet.is_total.resize(sheet.size());
    sheet.is_total[row] = true;
    warnings.push_back(
        fmt::format("line {}: it has none of the cells that all rows have, and so is no part of counts and sums; if it "
                    "is a row, add ?totals=rows",
                    sheet.lines[row]));
  }
  // An order that has an id is no sum of others.
  if (holds_events(sheet) && !sheet.keys.ids.empty()) return warnings;
  std::ranges::move(TotalFinder(sheet).run(), std::back_inserter(warnings));
  append_named_totals(sheet);
  return warnings;
}

bool labels_percentages(std::string_view label) {
  const std::string spaced = replace_all(replace_all(to_lower(label), "per cent", "percent"), "%", " % ");
  std::string_view before = " ";
  return std::ranges::any_of(split_words(spaced), [&](std::string_view word) {
    return !is_digit(std::exchange(before, word).back()) && (word == "%" || is_listed("percent", name_key(word)));
  });
}

}  // namespace warrant::knowledge
