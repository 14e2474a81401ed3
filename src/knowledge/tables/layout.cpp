#include "knowledge/tables/layout.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>
#include <utility>

#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/names.h"
#include "knowledge/tables/endings.h"
#include "knowledge/tables/heading.h"
#include "knowledge/tables/lines.h"
#include "knowledge/tables/words.h"
#include "knowledge/values/units.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {
namespace {

// Beside its figures a total may have only what the rows have too, such as their currency.
bool has_only_numbers_after_label(const Row& row, const Row& before) {
  return std::all_of(row.cells.begin() + 1, row.cells.end(), [&](const Cell& cell) {
    return is_amount(cell.text) || says_unknown(cell.text) || withholds_figure(cell.text) ||
           (cell.text == before.text(cell.column) && find_unit(cell.text) != nullptr);
  });
}

// With a field too many or too few, the rest of the row may stand under the wrong headers.
Failure wrong_width(const Row& row, const Row& header) {
  return fail("line {}: the row has {} and the header on line {} has {}; {}", row.line, count_of(row.fields, "field"),
              header.line, header.fields,
              row.fields > header.fields ? "put quotes around a value that holds the delimiter"
                                         : "keep the delimiters of empty cells");
}

// Whether figures stand where the other row has figures, and words where it has words.
bool lines_up_with(const Row& row, const Row& other) {
  return std::ranges::none_of(row.cells, [&](const Cell& cell) {
    const std::string_view text = other.text(cell.column);
    return (is_figure(cell.text) && is_wording(text)) || (is_wording(cell.text) && is_figure(text));
  });
}

// Takes the rows below the header one by one, so that a large file is never held as rows.
class BodyReader {
 public:
  BodyReader(const Grid& grid, Heading heading, bool finds_totals)
      : is_plain_(grid.header_first), finds_totals_(finds_totals), heading_(std::move(heading)) {
    sheet() = {.part = grid.part,
               .captions = heading_.captions,
               .delimiter = grid.delimiter,
               .notes = grid.notes,
               .is_stored = grid.is_stored};
    layout_.warnings = heading_.warnings;
    if (!grid.part.empty()) sheet().captions.push_back(grid.part);
    const std::vector<std::string>& headers = heading_.headers;
    for (std::uint32_t i = 0; i < headers.size(); ++i) {
      const bool goes_on = i > 0 && !headers[i].empty() && equals_ignoring_case(headers[i], headers[i - 1]);
      places_.push_back(goes_on ? places_.back() : i);
      sheet().columns.push_back({.written = goes_on ? "" : headers[i]});
    }
    for (const auto& [column, table] : grid.foreign_keys) sheet().columns[column].foreign_key = table;
  }

  // Only what follows tells whether a line is a note, and the line before it a total. Gives the first lines of
  // another table, if the row shows that one has begun.
  Result<std::vector<Row>> add(Row row) {
    fetch_ahead(row, &TextPool::fetch_slot);
    if (!waiting_.empty()) fetch_ahead(waiting_.back(), &TextPool::fetch_text);
    if (!is_plain_ && waiting_.size() > 1) {
      if (const auto start = WARRANT_TRY(start_of_next_table(heading_, waiting_, row))) {
        std::vector<Row> next(waiting_.begin() + static_cast<std::ptrdiff_t>(*start), waiting_.end());
        waiting_.resize(*start);
        next.push_back(std::move(row));
        return next;
      }
    }
    const bool is_row = is_plain_ || continues_table(heading_, waiting_, row);
    waiting_.push_back(std::move(row));
    while (is_row && waiting_.size() > 1) WARRANT_TRY(take_first(waiting_.size()));
    return std::vector<Row>();
  }

  Result<Layout> finish() {
    for (std::size_t body = start_of_notes(heading_, waiting_); body > 0; --body) WARRANT_TRY(take_first(body));
    take_notes();
    WARRANT_TRY(settle_short_rows());
    add_section_titles();
    constexpr std::size_t kLongestTitle = 6;
    if (!heading_.captions.empty() && split_words(heading_.captions.back()).size() <= kLongestTitle)
      layout_.title = heading_.captions.back();
    if (sheet().repeats_whole) {
      layout_.warnings.push_back(fmt::format(
          "line {}: this total came before, so the rows break it down in several ways and settle no sum or rank",
          last_total_.line));
    }
    return std::move(layout_);
  }

 private:
  Sheet& sheet() { return layout_.sheet; }
  [[nodiscard]] const Row& header() const { return heading_.lines[0]; }

  void fetch_ahead(const Row& row, void (TextPool::*fetch)(std::string_view) const) {
    for (const Cell& cell : row.cells) {
      if (cell.column < sheet().columns.size()) (sheet().columns[cell.column].cells.values().*fetch)(cell.text);
    }
  }

  void leave_out(const Row& row, std::string_view role) {
    layout_.warnings.push_back(
        fmt::format("line {}: \"{}\" is read as {}, not as a row", row.line, row.cells[0].text, role));
  }

  void take_notes() {
    constexpr std::size_t kMostNamed = 5;
    for (const Row& note : waiting_) {
      if (waiting_.size() <= kMostNamed) leave_out(note, "a note");
      if (note.cells.size() == 1) sheet().captions.push_back(note.cells[0].text);
    }
    if (waiting_.size() <= kMostNamed) return;
    layout_.warnings.push_back(fmt::format("line {}: \"{}\" and the {} below it are read as notes, not as rows",
                                           waiting_[0].line, waiting_[0].cells[0].text,
                                           count_of(waiting_.size() - 1, "line")));
  }

  // Some programs write no delimiters after the last filled cell. One short row is rather a damaged one.
  Status check_width(const Row& row) {
    if (has_width_of(row, header())) return {};
    const bool is_heading = row.fields == 1 && is_wording(row.cells[0].text) &&
                            (sheet().size() == 0 || follows_gap(previous_, row)) && !waiting_.empty();
    if (is_heading) return {};
    if (short_rows_++ == 0) first_short_ = row;
    if (row.fields > header().fields) return wrong_width(row, header());
    return lines_up_with(row, previous_) ? Status() : wrong_width(first_short_, header());
  }

  Status settle_short_rows() {
    constexpr std::size_t kFewest = 3;
    if (short_rows_ == 0) return {};
    if (short_rows_ < kFewest || short_rows_ * 20 < sheet().size()) return wrong_width(first_short_, header());
    layout_.warnings.push_back(
        fmt::format("line {}: this and {} have too few fields, and their last cells are read as empty",
                    first_short_.line, count_of(short_rows_ - 1, "other row")));
    return {};
  }

  // A title with the header again below it begins a section, unless it is the title of each page.
  bool take_section_title(const Row& row, std::size_t left) {
    if (row.cells.size() != 1 || left < 2 || header().cells.size() == 1 || !repeats(waiting_[0], header()))
      return false;
    const std::vector<std::string>& titles = heading_.captions;
    if (titles.empty() || std::ranges::count(titles, row.cells[0].text) != 0 || opens_notes(row.cells[0].text)) {
      leave_out(row, "a title");
    } else {
      sections_.emplace_back(sheet().size(), row.cells[0]);
    }
    starts_.push_back(sheet().size());
    return true;
  }

  void add_section_titles() {
    if (sections_.empty()) return;
    SheetColumn group{.written = std::ranges::count(heading_.headers, "Group") == 0 ? "Group" : "Section heading"};
    Cell title{.text = heading_.captions.back()};
    auto next = sections_.begin();
    for (std::uint32_t row = 0; row < sheet().size(); ++row) {
      for (; next != sections_.end() && next->first == row; ++next) title = next->second;
      group.cells.add(row, title.text, false, title.line);
    }
    sheet().notes.push_back(fmt::format("the title above each header gives the {} of its rows", group.written));
    sheet().columns.push_back(std::move(group));
  }

  // How many of the row's numbers are the sums of the rows above it, from `first` on.
  std::ptrdiff_t count_sums(const Row& row, std::uint32_t first, double least, double tolerance) {
    const auto sums_up = [&](const Cell& cell, DecimalMark mark) {
      const auto number = [&](std::string_view text) {
        return parse_quantity(text, mark).value_or(Quantity{}).number.to_double();
      };
      const double total = number(cell.text);
      if (std::abs(total) < least || cell.column >= sheet().columns.size()) return false;
      // The terms of a true total do not stray far beyond it, which spares adding up a long table.
      double sum = 0;
      for (std::uint32_t each = first; each < sheet().size() && std::abs(sum) < std::abs(total) * 10; ++each)
        sum += number(sheet().columns[cell.column].cells.text(each));
      return std::abs(sum - total) <= std::abs(total) * tolerance;
    };
    return std::count_if(row.cells.begin() + 1, row.cells.end(), [&](const Cell& cell) {
      return sums_up(cell, DecimalMark::kPoint) || sums_up(cell, DecimalMark::kComma);
    });
  }

  // Within the table, only its sum tells a subtotal from a company called Total.
  bool is_subtotal(const Row& row) {
    const std::string& label = row.cells[0].text;
    if (!contains(label, "otal") && !contains(label, "OTAL")) return false;
    const std::string key = name_key(label);
    // "Total: Account" may have words in any column.
    if (is_listed("total", name_key(label.substr(0, label.find(':')))) && contains(label, ":") && !sheet().is_stored &&
        count_over_figures(row, row) != 0)
      return true;
    if (!has_listed_word("total word", key) || !has_only_numbers_after_label(row, previous_)) return false;
    const bool is_certain = is_listed("surely a total", key.substr(0, key.find(' ', key.find(' ') + 1))) ||
                            without_ending("surely a total", key) != key || total_labels_.contains(key);
    if (is_certain && row.cells.size() > 1 && !sheet().is_stored) return true;
    constexpr double kRounding = 1e-3;
    const auto figures = std::count_if(row.cells.begin() + 1, row.cells.end(), [](const Cell& cell) {
      return cell.text.find_first_of("123456789") != std::string::npos;
    });
    // Shares and means beside the sums need not add up, but one match among many is chance.
    const auto adds_up = [&](std::uint32_t first) {
      return (first == starts_.back() || sheet().size() - first < kLongestSummed) &&
             count_sums(row, first, kRounding, kRounding) * 3 >= std::max<std::ptrdiff_t>(1, figures);
    };
    return std::ranges::any_of(std::span(starts_).last(std::min(starts_.size(), kMostSections)), adds_up) || adds_up(0);
  }

  void take_total(Row row) {
    leave_out(row, "a total");
    const std::string key = name_key(row.cells[0].text);
    sheet().has_totals = true;
    total_labels_.insert(key);
    starts_.push_back(sheet().size());
    if (!has_listed_word("subtotal word", key)) {
      // Shares add up to 100 each time, and the rent of each month to the same.
      const auto is_long = [](const Cell& cell) { return std::ranges::count_if(cell.text, is_digit) > 4; };
      const auto figures = std::span(row.cells).subspan(1);
      sheet().repeats_whole = repeats(row, last_total_) && std::ranges::any_of(figures, is_long) &&
                              figures.front().text != figures.back().text;
      last_total_ = row;
    }
    if (is_listed("total", key) || is_listed("surely a total", key)) return;
    std::erase_if(row.cells, [&](const Cell& cell) { return cell.column >= places_.size(); });
    for (Cell& cell : row.cells) cell.column = places_[cell.column];
    if (!row.cells.empty()) sheet().named_totals.push_back(std::move(row));
  }

  // By its label, or as "Australia" under its states.
  bool is_last_total(const Row& row) {
    if (sheet().size() < 2 || !has_only_numbers_after_label(row, previous_)) return false;
    return is_listed("total", name_key(row.cells[0].text)) ||
           (!sheet().is_stored && sheet().size() > 2 && !is_digit(row.cells[0].text[0]) &&
            count_sums(row, 0, 100, 1e-9) > 1);
  }

  // `left` counts this row and those after it that are known to be in the body.
  Status take_first(std::size_t left) {
    Row row = std::move(waiting_.front());
    waiting_.pop_front();
    if (row.is_comment() && (row.fields < header().fields || (row.cells.size() == 1 && header().cells.size() > 1))) {
      leave_out(row, "a note");
    } else if (std::ranges::any_of(heading_.lines, [&](const Row& line) { return repeats(row, line); })) {
      leave_out(row, "the header again");
    } else if (!is_plain_ && is_rule(row)) {
      leave_out(row, "a rule");
    } else if (!is_plain_ && take_section_title(row, left)) {
      return {};
    } else if (finds_totals_ && ((left == 1 && is_last_total(row)) || is_subtotal(row))) {
      take_total(std::move(row));
    } else {
      WARRANT_TRY(check_width(row));
      WARRANT_TRY(add_cells(row));
      if (row.cells.size() == 1) starts_.push_back(sheet().size());
      previous_ = std::move(row);
    }
    return {};
  }

  Status add_cells(const Row& row) {
    for (const Cell& cell : row.cells) {
      while (cell.column >= places_.size()) places_.push_back(static_cast<std::uint32_t>(places_.size()));
      if (cell.column >= sheet().columns.size()) sheet().columns.resize(cell.column + 1);
      SheetColumn& column = sheet().columns[places_[cell.column]];
      if (column.written.empty()) column.written = fmt::format("column {}", cell.column + 1);
      column.cells.add(sheet().size(), cell.text, cell.is_typed);
    }
    sheet().lines.push_back(row.line);
    return kCellCount.check(sheet().columns.size() * sheet().size());
  }

  static constexpr std::uint32_t kLongestSummed = 2000;
  static constexpr std::size_t kMostSections = 50;

  bool is_plain_;
  bool finds_totals_;
  Heading heading_;
  Layout layout_;
  std::vector<std::uint32_t> places_;  // The column that takes each field.
  std::deque<Row> waiting_;
  Row previous_;
  std::vector<std::uint32_t> starts_ = {0};  // The rows after a total or a heading, where a sum may begin.
  std::set<std::string> total_labels_;
  std::size_t short_rows_ = 0;
  Row first_short_;
  std::vector<std::pair<std::uint32_t, Cell>> sections_;  // The first row of each but the first, and its title.
  Row last_total_;                                        // Of those that are no subtotal by name.
};

Result<Row> next_row_of(Grid& grid) { return grid.more ? grid.more() : Result<Row>(Row{}); }

// Leaves in the grid the lines of any further table.
Result<Layout> take_layout(Grid& grid, const SourceOptions& options) {
  // A few more, for the lines that may follow the header.
  while (grid.rows.size() < options.header + 2 * kHeadingRows) {
    Row row = WARRANT_TRY(next_row_of(grid));
    if (row.cells.empty()) break;
    grid.rows.push_back(std::move(row));
  }
  if (grid.rows.empty()) return Layout();
  Heading heading = WARRANT_TRY(take_heading(grid, options));
  BodyReader body(grid, std::move(heading), options.finds_totals);
  std::vector<Row> held = std::exchange(grid.rows, {});
  auto next = held.begin();
  while (grid.rows.empty()) {
    Row row = next == held.end() ? WARRANT_TRY(next_row_of(grid)) : std::move(*next++);
    if (row.cells.empty()) break;
    grid.rows = WARRANT_TRY(body.add(std::move(row)));
  }
  std::move(next, held.end(), std::back_inserter(grid.rows));
  return body.finish();
}

}  // namespace

Result<std::vector<Layout>> take_layouts(Grid grid, const SourceOptions& options) {
  const std::vector<std::string> notes = grid.notes;
  std::vector<Layout> layouts;
  layouts.push_back(WARRANT_TRY(take_layout(grid, options)));
  SourceOptions later = options;
  later.header = 0;
  while (!grid.rows.empty()) {
    const std::uint32_t line = grid.rows[0].line;
    grid.notes = notes;
    layouts.push_back(WARRANT_TRY(take_layout(grid, later)));
    layouts.back().warnings.push_back(fmt::format("line {}: another table begins here", line));
    WARRANT_TRY(kTableCount.check(layouts.size()));
  }
  return layouts;
}

}  // namespace warrant::knowledge
