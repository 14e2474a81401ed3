#include "knowledge/tables/layout.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>
#include <utility>

#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/names.h"
#include "knowledge/tables/heading.h"
#include "knowledge/tables/words.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {
namespace {

bool has_only_numbers_after_label(const Row& row) {
  return std::all_of(row.cells.begin() + 1, row.cells.end(), [](const Cell& cell) {
    return says_unknown(cell.text) || parse_quantity(cell.text) || parse_quantity(cell.text, DecimalMark::kComma);
  });
}

// After a gap, words where the rows around have numbers. The rows below would stand under the wrong headers.
bool heads_another_table(const Row& before, const Row& row, const Row& after) {
  const auto is_number = [](std::string_view text) {
    return parse_quantity(text) || parse_quantity(text, DecimalMark::kComma);
  };
  const auto is_heading = [](const Cell& cell) {
    return std::ranges::none_of(cell.text, is_digit) && !says_unknown(cell.text) && !says_no_value(cell.text);
  };
  return row.line > before.line + 1 && after.line == row.line + 1 && row.cells.size() > 1 &&
         std::ranges::all_of(row.cells, is_heading) && std::ranges::any_of(row.cells, [&](const Cell& cell) {
           return is_number(before.text(cell.column)) && is_number(after.text(cell.column));
         });
}

// Where no gap sets it off from the rows: a rule, "Source: ...", a footnote or a sentence.
bool opens_notes(std::string_view text) {
  constexpr std::size_t kSentence = 8;
  const std::string key = name_key(text.substr(0, text.find(':')));
  return key.empty() || (contains(text, ":") && is_listed("note opening", key)) || text.starts_with("©") ||
         text.starts_with("* ") || (split_words(text).size() >= kSentence && text.ends_with('.'));
}

bool repeats(const Row& row, const Row& header) {
  return std::ranges::equal(row.cells, header.cells, {}, &Cell::text, &Cell::text);
}

// With a field too many or too few, the rest of the row may stand under the wrong headers.
Status check_width(const Row& row, const Row& header) {
  const std::uint32_t named = header.cells.back().column + 1;
  if (row.fields == 0 || (row.fields >= named && row.cells.back().column < header.fields)) return {};
  return fail("line {}: the row has {} and the header on line {} has {}; {}", row.line, count_of(row.fields, "field"),
              header.line, header.fields,
              row.fields > header.fields ? "put quotes around a value that holds the delimiter"
                                         : "keep the delimiters of empty cells");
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
    if (!grid.part.empty()) sheet().captions.push_back(grid.part);
    const std::vector<std::string>& headers = heading_.headers;
    for (std::uint32_t i = 0; i < headers.size(); ++i) {
      const bool goes_on = i > 0 && !headers[i].empty() && equals_ignoring_case(headers[i], headers[i - 1]);
      places_.push_back(goes_on ? places_.back() : i);
      sheet().columns.push_back({.written = goes_on ? "" : headers[i]});
    }
    for (const auto& [column, table] : grid.foreign_keys) sheet().columns[column].foreign_key = table;
  }

  // Only the end tells whether lines of one cell are notes, and the line before them a total.
  Status add(Row row) {
    const bool may_be_note = row.cells.size() == 1 && header().cells.size() > 1 && !is_plain_;
    fetch_ahead(row, &TextPool::fetch_slot);
    if (!waiting_.empty()) fetch_ahead(waiting_.back(), &TextPool::fetch_text);
    waiting_.push_back(std::move(row));
    while (!may_be_note && waiting_.size() > 1) WARRANT_TRY(take_first(waiting_.size()));
    return {};
  }

  Result<Layout> finish() {
    // The first of the one-cell lines that end the table, if a gap sets them off from it.
    std::size_t body = waiting_.size();
    for (std::size_t i = waiting_.size(); i > 1; --i) {
      if (waiting_[i - 1].line > waiting_[i - 2].line + 1 || opens_notes(waiting_[i - 1].cells[0].text)) body = i - 1;
    }
    for (; body > 0; --body) WARRANT_TRY(take_first(body));
    for (const Row& note : waiting_) {
      leave_out(note, "a note");
      sheet().captions.push_back(note.cells[0].text);
    }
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
    if (!has_listed_word("total word", key) || !has_only_numbers_after_label(row)) return false;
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
    if (sheet().size() < 2 || !has_only_numbers_after_label(row)) return false;
    return is_listed("total", name_key(row.cells[0].text)) ||
           (!sheet().is_stored && sheet().size() > 2 && !is_digit(row.cells[0].text[0]) &&
            count_sums(row, 0, 100, 1e-9) > 1);
  }

  // `left` counts this row and those after it that are known to be in the body.
  Status take_first(std::size_t left) {
    Row row = std::move(waiting_.front());
    waiting_.pop_front();
    if (row.is_comment() && row.fields < header().fields) {
      leave_out(row, "a note");
    } else if (std::ranges::any_of(heading_.lines, [&](const Row& line) { return repeats(row, line); })) {
      leave_out(row, "the header again");
    } else if (finds_totals_ && ((left == 1 && is_last_total(row)) || is_subtotal(row))) {
      take_total(std::move(row));
    } else if (!is_plain_ && sheet().size() != 0 && left > 1 && heads_another_table(previous_, row, waiting_[0])) {
      return fail(
          "line {}: \"{}\" seems to head another table; give that a file or sheet of its own, or remove the "
          "empty line above it",
          row.line, row.cells[0].text);
    } else {
      WARRANT_TRY(check_width(row, header()));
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
  Row last_total_;  // Of those that are no subtotal by name.
};

}  // namespace

Result<Layout> take_layout(Grid grid, const SourceOptions& options) {
  const auto next_row = [&] { return grid.more ? grid.more() : Result<Row>(Row{}); };
  // A few more, for the lines that may follow the header.
  while (grid.rows.size() < options.header + 2 * kHeadingRows) {
    Row row = WARRANT_TRY(next_row());
    if (row.cells.empty()) break;
    grid.rows.push_back(std::move(row));
  }
  if (grid.rows.empty()) return Layout();
  Heading heading = WARRANT_TRY(take_heading(grid, options));
  BodyReader body(grid, std::move(heading), options.finds_totals);
  for (Row& row : grid.rows) WARRANT_TRY(body.add(std::move(row)));
  for (;;) {
    Row row = WARRANT_TRY(next_row());
    if (row.cells.empty()) return body.finish();
    WARRANT_TRY(body.add(std::move(row)));
  }
}

}  // namespace warrant::knowledge
