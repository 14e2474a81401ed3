#include "knowledge/tables/columns.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/names.h"

namespace warrant::knowledge {
namespace {

using Cells = std::vector<Cell*>;

// Which of two conventions a column's cells bear out. Both enums number theirs 0 and 1.
struct Votes {
  std::array<const Cell*, 2> only = {};  // A cell that can be read this way alone.
  const Cell* either = nullptr;          // One that reads differently each way.
  std::size_t readable = 0;

  void count(const Cell& cell, bool first, bool second, bool agree) {
    if (!first && !second) return;
    ++readable;
    const Cell*& example = first != second ? only.at(first ? 0 : 1) : either;
    if (example == nullptr && !(first && second && agree)) example = &cell;
  }
  void add(const Votes& other) {
    for (std::size_t i = 0; i < only.size(); ++i) {
      if (only.at(i) == nullptr) only.at(i) = other.only.at(i);
    }
  }
  [[nodiscard]] bool is_split() const { return only[0] != nullptr && only[1] != nullptr; }
  template <typename Convention>
  [[nodiscard]] std::optional<Convention> winner() const {
    if ((only[0] == nullptr) == (only[1] == nullptr)) return std::nullopt;
    return static_cast<Convention>(only[0] != nullptr ? 0 : 1);
  }
};

struct Survey {
  Votes numbers;
  Votes dates;
  std::size_t booleans = 0;
  std::size_t bits = 0;
  std::size_t without_value = 0;
  bool has_codes = false;  // 00420 is no number.
};

Survey survey(const Cells& cells) {
  Survey found;
  for (const Cell* cell : cells) {
    const std::string& text = cell->text;
    found.booleans += parse_boolean(text) ? 1 : 0;
    found.bits += text == "0" || text == "1" ? 1 : 0;
    found.without_value += says_no_value(text) ? 1 : 0;
    if (std::ranges::none_of(text, is_digit)) continue;
    const bool only_digits = std::ranges::all_of(text, is_digit);
    found.has_codes = found.has_codes || (only_digits && text.size() > 2 && text[0] == '0');
    if (cell->is_typed || only_digits) {
      found.numbers.count(*cell, true, true, true);
      continue;
    }
    const auto day_first = parse_date(text, DateOrder::kDayFirst);
    const auto month_first = parse_date(text, DateOrder::kMonthFirst);
    found.dates.count(*cell, day_first.has_value(), month_first.has_value(), day_first == month_first);
    if (day_first || month_first) continue;
    const auto point = parse_quantity(text, DecimalMark::kPoint);
    const auto comma = parse_quantity(text, DecimalMark::kComma);
    found.numbers.count(*cell, point.has_value(), comma.has_value(), point && comma && point->number == comma->number);
  }
  return found;
}

// Whether 1 and 0 under this header mean yes and no.
bool asks_yes_or_no(std::string_view header) {
  static constexpr auto kStarts = std::to_array<std::string_view>({"is ", "has ", "can ", "in ", "on "});
  static constexpr auto kEndings = std::to_array<std::string_view>({"ed", "able", "active"});
  const std::string key = name_key(identifier_words(header));
  return std::ranges::any_of(kStarts, [&](auto start) { return key.starts_with(start); }) ||
         (!contains(key, " ") && std::ranges::any_of(kEndings, [&](auto end) { return key.ends_with(end); }));
}

// 20240630, or 45473 as spreadsheets count days. Only for the years 1927 to 2099.
std::optional<Date> date_from_digits(std::string_view text) {
  constexpr std::int64_t kDayOf1970 = 25'569;
  const std::int64_t number = parse_integer(text).value_or(0);
  if (number >= 10'000 && number <= 73'050) return date_from_days(number - kDayOf1970);
  if (number < 19'270'101 || number > 20'991'231 || text.size() != 8) return std::nullopt;
  return parse_date(fmt::format("{}-{}-{}", text.substr(0, 4), text.substr(4, 2), text.substr(6)),
                    DateOrder::kDayFirst);
}

// Only the header tells such dates from numbers. "Sales to date" is no date.
bool spell_out_dates(std::string_view header, const Cells& cells) {
  const std::string key = " " + name_key(identifier_words(header)) + " ";
  const bool names_date = (key.ends_with(" date ") || key.starts_with(" date ")) && !key.ends_with(" to date ");
  const auto is_date = [](const Cell* cell) { return date_from_digits(cell->text).has_value(); };
  if (!names_date || cells.empty() || !std::ranges::all_of(cells, is_date)) return false;
  for (Cell* cell : cells) {
    cell->text = date_from_digits(cell->text).value_or(Date{}).to_string();
    cell->is_typed = false;
  }
  return true;
}

bool names_birth(std::string_view header) {
  const std::string key = name_key(identifier_words(header));
  return key == "dob" || key.starts_with("born") || contains(key, "birth");
}

Value::Kind kind_of(const Survey& found, std::string_view header, std::size_t filled) {
  const std::size_t values = filled - found.without_value;
  if (values == 0) return Value::Kind::kText;
  if (found.booleans + (found.booleans != 0 || asks_yes_or_no(header) ? found.bits : 0) == values) {
    return Value::Kind::kBoolean;
  }
  if (found.dates.readable * 2 >= values) return Value::Kind::kDate;
  const bool are_labels = found.has_codes || to_lower(header).ends_with("version");  // 1.10 is not 1.1.
  return found.numbers.readable * 2 >= values && !are_labels ? Value::Kind::kNumber : Value::Kind::kText;
}

class ColumnTyper {
 public:
  ColumnTyper(const Grid& grid, const SourceOptions& options) : grid_(grid), options_(options) {}

  void learn(const TypedColumn& column, const Survey& found) {
    if (column.kind == Value::Kind::kNumber) table_numbers_.add(found.numbers);
    if (column.kind == Value::Kind::kDate) table_dates_.add(found.dates);
  }

  Status settle(TypedColumn& column, const Survey& found, const Cells& cells) const {
    column.header = read_header(column.written, column.kind == Value::Kind::kNumber);
    if (column.kind == Value::Kind::kNumber) return settle_numbers(column, found.numbers, cells);
    if (column.kind == Value::Kind::kDate) return settle_dates(column, found.dates);
    column.inferred = column.kind == Value::Kind::kBoolean ? "yes or no" : "text";
    return {};
  }

 private:
  Status settle_numbers(TypedColumn& column, const Votes& votes, const Cells& cells) const {
    std::optional<DecimalMark> mark = options_.decimal;
    if (!mark) mark = votes.winner<DecimalMark>();
    if (!mark && !votes.is_split()) mark = table_numbers_.winner<DecimalMark>();
    // Semicolons are what spreadsheets write where the comma is the decimal mark.
    if (!mark && votes.either != nullptr && (grid_.delimiter == ';' || votes.is_split())) {
      return fail(
          "line {}: \"{}\" under {} may have a decimal mark or a thousands mark; add "
          "?decimal=point or ?decimal=comma to the file's name",
          votes.either->line, votes.either->text, column.written);
    }
    column.mark = mark.value_or(DecimalMark::kPoint);
    std::set<std::string> units;
    for (const Cell* cell : cells) {
      if (const auto quantity = column.quantity(*cell)) units.insert(quantity->unit);
    }
    if (column.header.unit.empty() && units.size() == 1) column.header.unit = *units.begin();
    column.inferred = "number";
    if (!column.header.unit.empty()) column.inferred += " in " + column.header.unit;
    if (column.header.exponent != 0) column.inferred += fmt::format(", times 10^{}", column.header.exponent);
    if (units.size() > 1) column.inferred += ", with units in the cells";
    if (column.mark == DecimalMark::kComma) column.inferred += ", decimal comma";
    if (!mark && votes.either != nullptr) column.inferred += ", decimal point assumed";
    return {};
  }

  Status settle_dates(TypedColumn& column, const Votes& votes) const {
    std::optional<DateOrder> order = options_.dates;
    if (!order) order = votes.winner<DateOrder>();
    if (!order && !votes.is_split()) order = table_dates_.winner<DateOrder>();
    // Nobody who puts the month first writes dots.
    if (!order && votes.either != nullptr && !contains(votes.either->text.substr(0, 3), ".")) {
      return fail(
          "line {}: \"{}\" under {} may have the day or the month first; add ?dates=dmy or "
          "?dates=mdy to the file's name",
          votes.either->line, votes.either->text, column.written);
    }
    column.order = order.value_or(DateOrder::kDayFirst);
    column.inferred = "date";
    if (votes.either != nullptr || votes.winner<DateOrder>()) {
      column.inferred += column.order == DateOrder::kDayFirst ? ", day first" : ", month first";
    }
    return {};
  }

  const Grid& grid_;
  const SourceOptions& options_;
  Votes table_numbers_;
  Votes table_dates_;
};

// The marks that part a list under this header. It must be a plural, and no place for prose, where
// "Free; unless abroad" would lose its condition. A comma is also found in "Austin, Texas".
std::string_view list_marks(std::string_view header) {
  static constexpr auto kProse = std::to_array<std::string_view>(
      {"note", "comment", "remark", "detail", "instruction", "condition", "term", "restriction", "return", "hour"});
  static constexpr auto kUsuallyListed =
      std::to_array<std::string_view>({"tag", "keyword", "language", "colour", "color", "skill", "role", "ingredient",
                                       "allergen", "genre", "category", "platform"});
  const std::string noun = singular_noun(header);
  const std::string_view head = std::string_view(noun).substr(noun.rfind(' ') + 1);
  if (noun == name_key(identifier_words(header)) || std::ranges::count(kProse, head) != 0) return {};
  return std::ranges::count(kUsuallyListed, head) != 0 ? ";|," : ";|";
}

// Nothing unless each item is a few words long.
std::vector<std::string> list_items(std::string_view text, std::string_view marks) {
  constexpr std::size_t kLongestItem = 3;
  const std::size_t mark = text.find_first_of(marks);
  if (mark == std::string_view::npos || contains(text, "(") || parse_quantity(text)) return {};
  std::vector<std::string> items;
  for (const std::string_view item : split(text, text[mark])) {
    if (split_words(item).size() > kLongestItem) return {};
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  return items;
}

void split_lists(Grid& grid, std::span<const std::string> headers) {
  std::vector<std::string_view> marks;
  for (const std::string& header : headers) marks.push_back(list_marks(header));
  for (Row& row : grid.rows) {
    for (std::size_t i = 0, count = row.cells.size(); i < count; ++i) {
      std::vector<std::string> items = list_items(row.cells[i].text, marks[row.cells[i].column]);
      if (items.empty()) continue;
      row.cells[i].text = std::move(items[0]);
      for (std::string& item : std::span(items).subspan(1)) {
        row.cells.push_back({std::move(item), row.cells[i].column, row.cells[i].line});
      }
    }
  }
}

std::vector<Cells> cells_by_column(Grid& grid, std::vector<TypedColumn>& columns) {
  std::vector<Cells> by_column(columns.size());
  std::vector<const Row*> last_row(columns.size());
  for (Row& row : grid.rows) {
    std::erase_if(row.cells, [](const Cell& cell) { return says_unknown(cell.text); });
    for (Cell& cell : row.cells) {
      by_column[cell.column].push_back(&cell);
      if (std::exchange(last_row[cell.column], &row) == &row) columns[cell.column].has_lists = true;
    }
  }
  return by_column;
}

}  // namespace

std::optional<Quantity> TypedColumn::quantity(const Cell& cell) const {
  if (kind != Value::Kind::kNumber && kind != Value::Kind::kDate) return std::nullopt;
  const DecimalMark other = mark == DecimalMark::kPoint ? DecimalMark::kComma : DecimalMark::kPoint;
  std::optional<Quantity> read = parse_quantity(cell.text, cell.is_typed ? DecimalMark::kPoint : mark);
  if (!read) read = parse_quantity(cell.text, other);
  if (!read) return std::nullopt;
  if (read->unit.empty() || header.unit.empty() || contains(cell.text, "$") || read->unit == header.unit)
    read->number.exponent += header.exponent;
  // A bare $ under "Price (CAD)" is that dollar.
  const bool is_headers_dollar =
      cell.text.starts_with('$') && std::ranges::count(units_named("$"), find_unit(header.unit)) != 0;
  if (read->unit.empty() || is_headers_dollar) read->unit = header.unit;
  return read;
}

std::optional<Date> TypedColumn::date(const Cell& cell) const {
  if (kind != Value::Kind::kDate) return std::nullopt;
  std::optional<Date> read = parse_date(cell.text, order);
  if (!read)
    read = parse_date(cell.text, order == DateOrder::kDayFirst ? DateOrder::kMonthFirst : DateOrder::kDayFirst);
  // A lease that ends in "55" ends in 2055, but whoever was born in "55" was born in 1955.
  constexpr int kLastYearOfBirth = 2029;
  if (read && read->year > kLastYearOfBirth && !contains(cell.text, std::to_string(read->year)) &&
      names_birth(written)) {
    read->year -= 100;
  }
  return read;
}

std::optional<bool> TypedColumn::truth(const Cell& cell) const {
  if (kind != Value::Kind::kBoolean) return std::nullopt;
  return parse_boolean(cell.text).value_or(cell.text == "1");
}

Result<std::vector<TypedColumn>> type_columns(Grid& grid, std::span<const std::string> headers,
                                              const SourceOptions& options) {
  std::vector<TypedColumn> columns(headers.size());
  split_lists(grid, headers);
  const std::vector<Cells> cells = cells_by_column(grid, columns);
  std::vector<Survey> surveys;
  ColumnTyper typer(grid, options);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i].written = headers[i];
    if (spell_out_dates(headers[i], cells[i]))
      grid.notes.push_back(fmt::format("the numbers under {} are read as dates", headers[i]));
    surveys.push_back(survey(cells[i]));
    columns[i].kind = kind_of(surveys[i], headers[i], cells[i].size());
    typer.learn(columns[i], surveys[i]);
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    WARRANT_TRY(typer.settle(columns[i], surveys[i], cells[i]));
    if (columns[i].has_lists) columns[i].inferred += ", several in a cell";
    std::unordered_set<std::string> distinct;
    for (Cell* cell : cells[i]) {
      if (columns[i].kind != Value::Kind::kText && says_no_value(cell->text)) cell->text.clear();
      if (cell->text.empty()) continue;
      ++columns[i].filled;
      distinct.insert(fold_case(cell->text));
    }
    columns[i].distinct = distinct.size();
  }
  for (Row& row : grid.rows) std::erase_if(row.cells, [](const Cell& cell) { return cell.text.empty(); });
  return columns;
}

}  // namespace warrant::knowledge
