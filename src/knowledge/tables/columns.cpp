#include "knowledge/tables/columns.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/names.h"
#include "knowledge/tables/grid.h"
#include "knowledge/tables/lists.h"
#include "knowledge/tables/short_years.h"
#include "knowledge/tables/spellings.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

// Which of two conventions a column's values bear out. Both enums number theirs 0 and 1.
struct Votes {
  std::array<bool, 2> only = {};   // Some value can be read this way alone.
  std::uint32_t either = kAbsent;  // One that reads differently each way.
  std::size_t readable = 0;

  void count(std::uint32_t value, std::size_t uses, bool first, bool second, bool agree) {
    if (!first && !second) return;
    readable += uses;
    if (first != second) only.at(first ? 0 : 1) = true;
    if (first && second && !agree && either == kAbsent) either = value;
  }
  void add(const Votes& other) { only = {only[0] || other.only[0], only[1] || other.only[1]}; }
  [[nodiscard]] bool is_split() const { return only[0] && only[1]; }
  template <typename Convention>
  [[nodiscard]] std::optional<Convention> winner() const {
    if (only[0] == only[1]) return std::nullopt;
    return static_cast<Convention>(only[0] ? 0 : 1);
  }
};

struct Survey {
  Votes numbers;
  Votes dates;
  std::size_t filled = 0;
  std::size_t booleans = 0;
  std::size_t bits = 0;
  std::size_t without_value = 0;
  std::size_t withheld = 0;
  bool has_codes = false;  // 00420 is no number.
  bool has_bare_number = false;
  bool is_continental = false;  // It has "30.06.2024" or "5 €", as where the comma is the decimal mark.
  ShortYears short_years;
  std::set<std::string> units;
};

// "310.50", which is no date and has no thousands mark. Most amounts are so, and need not be tried in four ways.
bool is_plain_fraction(std::string_view text) {
  constexpr std::size_t kLongest = 18;
  const std::size_t point = text.find('.');
  return point != std::string_view::npos && text.size() <= kLongest && text.size() - point > 1 &&
         text.size() - point != 4 && std::ranges::all_of(text.substr(0, point), is_digit) &&
         std::ranges::all_of(text.substr(point + 1), is_digit);
}

void survey_value(Survey& found, const Cells& cells, std::uint32_t value, std::size_t uses) {
  const std::string_view text = cells.values()[value];
  found.filled += uses;
  if (std::ranges::none_of(text, is_digit)) {
    found.booleans += parse_boolean(text) ? uses : 0;
    if (says_no_value(text)) {
      found.without_value += uses;
    } else if (withholds_figure(text)) {
      found.withheld += uses;
    }
    return;
  }
  found.bits += text == "0" || text == "1" ? uses : 0;
  if (std::ranges::all_of(text, is_digit)) {
    // Nor is what has more digits than any amount.
    constexpr std::size_t kLongestNumber = 18;
    found.has_codes = found.has_codes || (text.size() > 2 && text[0] == '0') || text.size() > kLongestNumber;
    found.numbers.count(value, uses, true, true, true);
    if (!std::exchange(found.has_bare_number, true)) found.units.emplace();
    return;
  }
  if (is_plain_fraction(text)) {
    found.numbers.count(value, uses, true, cells.is_typed(value), true);
    if (!std::exchange(found.has_bare_number, true)) found.units.emplace();
    return;
  }
  if (!cells.is_typed(value)) {
    const auto day_first = parse_date(text, DateOrder::kDayFirst);
    const auto month_first = parse_date(text, DateOrder::kMonthFirst);
    found.dates.count(value, uses, day_first.has_value(), month_first.has_value(), day_first == month_first);
    if (day_first || month_first) {
      found.is_continental = found.is_continental || (text[1] == '.' || text[2] == '.');
      if (!contains(text, std::to_string((day_first ? day_first : month_first)->year)))
        found.short_years.add((day_first ? day_first : month_first)->year, value);
      return;
    }
  }
  const auto point = parse_quantity(text, DecimalMark::kPoint);
  const auto comma = cells.is_typed(value) ? point : parse_quantity(text, DecimalMark::kComma);
  found.numbers.count(value, uses, point.has_value(), comma.has_value(),
                      point && comma && point->number == comma->number);
  found.is_continental = found.is_continental || ((point || comma) && text.ends_with("€"));
  if (point || comma) found.units.insert(point ? point->unit : comma->unit);
}

Survey survey(const Cells& cells) {
  Survey found;
  const std::vector<std::uint32_t> uses = cells.uses();
  const std::size_t filled = std::accumulate(uses.begin(), uses.end(), std::size_t{0});
  for (std::uint32_t value = 0; value < uses.size(); ++value) {
    if (uses[value] != 0) survey_value(found, cells, value, uses[value]);
    // Once most are text, the rest cannot change that.
    if (found.filled > found.numbers.readable + found.dates.readable + found.booleans + found.without_value +
                           found.withheld + filled / 2)
      break;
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

// Seconds or milliseconds since 1970, for the years 2001 to 2064.
std::optional<Date> date_from_seconds(std::string_view text) {
  constexpr std::int64_t kSecondsPerDay = 86'400;
  const std::int64_t seconds = parse_integer(text).value_or(0) / (text.size() == 13 ? 1000 : 1);
  if (seconds < 1'000'000'000 || seconds >= 3'000'000'000) return std::nullopt;
  Date date = date_from_days(seconds / kSecondsPerDay);
  date.second = static_cast<int>(seconds % kSecondsPerDay);
  date.zone = 0;
  return date;
}

// Only the header tells such dates from numbers. "Sales to date" is no date.
bool spell_out_dates(SheetColumn& column) {
  const std::string key = " " + header_key(column.written) + " ";
  const bool names_date = (key.ends_with(" date ") || key.starts_with(" date ")) && !key.ends_with(" to date ");
  const bool names_moment = is_listed("moment", last_word(trim(key))) && !key.ends_with(" to date ");
  if ((!names_date && !names_moment) || column.cells.rows() == 0) return false;
  const auto date_of = [&](std::string_view text) {
    const std::optional<Date> day = names_date ? date_from_digits(text) : std::nullopt;
    return day ? day : date_from_seconds(text);
  };
  Cells& cells = column.cells;
  for (std::uint32_t row = 0; row < cells.rows(); ++row) {
    if (!cells.text(row).empty() && !date_of(cells.text(row))) return false;
  }
  for (std::uint32_t row = 0; row < cells.rows(); ++row) {
    if (const auto date = date_of(cells.text(row))) cells.set(row, date->to_string());
  }
  return true;
}

Value::Kind kind_of(const Survey& found, std::string_view header) {
  const std::size_t values = found.filled - found.without_value;
  if (values == 0) return Value::Kind::kText;
  if (found.booleans + (found.booleans != 0 || asks_yes_or_no(header) ? found.bits : 0) == values) {
    return Value::Kind::kBoolean;
  }
  if (found.dates.readable * 2 >= values) return Value::Kind::kDate;
  const bool counts_periods = is_listed("calendar", last_word(header_key(header)));
  const bool are_labels =
      (found.has_codes && !counts_periods) || to_lower(header).ends_with("version");  // 1.10 is not 1.1.
  return found.numbers.readable != 0 && found.numbers.readable * 2 >= values - found.withheld && !are_labels &&
                 !is_listed("labels", header_key(header))
             ? Value::Kind::kNumber
             : Value::Kind::kText;
}

// Nobody groups dollars or miles by points, and a latitude has no thousands.
bool may_group_by_points(const SheetColumn& column) {
  return !is_listed("decimal point", to_lower(column.header.unit)) && column.header.unit != "%" &&
         !has_listed_word("below a thousand", header_key(column.written));
}

// The first of each month over several years, and not the first twelve days of each January.
std::optional<DateOrder> order_of_monthly_series(const Cells& cells) {
  constexpr std::size_t kFewestDates = 6;
  for (const DateOrder order : {DateOrder::kDayFirst, DateOrder::kMonthFirst}) {
    std::set<int> years;
    std::uint32_t value = 0;
    for (; value < cells.values().size(); ++value) {
      const std::optional<Date> date = parse_date(cells.values()[value], order);
      if (date && date->day != 1) break;
      if (date) years.insert(date->year);
    }
    if (value == cells.values().size() && value >= kFewestDates && years.size() > 1) return order;
  }
  return std::nullopt;
}

class ColumnTyper {
 public:
  ColumnTyper(const Sheet& sheet, const SourceOptions& options, bool is_recorded)
      : sheet_(sheet), options_(options), is_recorded_(is_recorded) {
    for (const std::string& caption : sheet.captions) {
      for (const std::string_view word : split_words(caption)) {
        caption_dates_.count(0, 1, parse_date(word, DateOrder::kDayFirst).has_value(),
                             parse_date(word, DateOrder::kMonthFirst).has_value(), true);
      }
    }
  }

  void learn(const SheetColumn& column, const Survey& found) {
    if (column.kind == Value::Kind::kNumber) table_numbers_.add(found.numbers);
    if (column.kind == Value::Kind::kDate) table_dates_.add(found.dates);
    is_continental_ = is_continental_ || (column.kind != Value::Kind::kText && found.is_continental);
    if (column.kind == Value::Kind::kDate && found.short_years.doubtful(column.written) != kAbsent)
      has_doubtful_years_ = true;
  }

  Status settle(SheetColumn& column, const Survey& found) const {
    column.header = read_header(column.written, column.kind == Value::Kind::kNumber);
    if (column.kind == Value::Kind::kNumber) return settle_numbers(column, found);
    if (column.kind == Value::Kind::kDate) {
      WARRANT_TRY(settle_years(column, found.short_years));
      return settle_dates(column, found.dates);
    }
    column.inferred = column.kind == Value::Kind::kBoolean ? "yes or no" : "text";
    return {};
  }

 private:
  [[nodiscard]] Failure ambiguous(const SheetColumn& column, std::uint32_t value, std::string_view how) const {
    return fail("line {}: \"{}\" under {} may have {} to the file's name",
                sheet_.lines[column.cells.first_row_with(value)], column.cells.values()[value], column.written, how);
  }

  // In English, 1,250 is what it seems. Semicolons are what spreadsheets write where the comma is the decimal mark.
  [[nodiscard]] bool reads_two_ways(const SheetColumn& column, const Votes& votes) const {
    if (is_recorded_) return false;
    if (sheet_.delimiter == ';' || votes.is_split()) return true;
    const bool has_point = contains(column.cells.values()[votes.either], ".");
    return is_continental_ || (has_point && may_group_by_points(column));
  }

  // The option is for the columns that need it, or for all if none does.
  Status settle_years(SheetColumn& column, const ShortYears& years) const {
    const std::uint32_t doubtful = years.doubtful(column.written);
    if (options_.first_year && (doubtful != kAbsent || !has_doubtful_years_)) {
      column.first_year = *options_.first_year;
    } else if (doubtful == kAbsent || is_recorded_) {
      column.first_year = ShortYears::first_year(column.written);
    } else {
      return ambiguous(
          column, doubtful,
          "its year in either century; add the first of the hundred years that are meant, as in ?years=1930,");
    }
    return {};
  }

  Status settle_numbers(SheetColumn& column, const Survey& found) const {
    const Votes& votes = found.numbers;
    std::optional<DecimalMark> mark = options_.decimal;
    if (!mark) mark = votes.winner<DecimalMark>();
    if (!mark && !votes.is_split()) mark = table_numbers_.winner<DecimalMark>();
    Header& header = column.header;
    if (header.unit.empty() && found.units.size() == 1) header.unit = *found.units.begin();
    if (!mark && votes.either != kAbsent && reads_two_ways(column, votes)) {
      return ambiguous(column, votes.either,
                       "a decimal mark or a thousands mark; add ?decimal=point or ?decimal=comma");
    }
    column.mark = mark.value_or(DecimalMark::kPoint);
    column.inferred = "number";
    if (!header.unit.empty()) column.inferred += " in " + header.unit;
    if (header.exponent != 0) column.inferred += fmt::format(", times 10^{}", header.exponent);
    if (found.units.size() > 1) column.inferred += ", with units in the cells";
    if (column.mark == DecimalMark::kComma) column.inferred += ", decimal comma";
    if (!mark && votes.either != kAbsent) column.inferred += ", decimal point assumed";
    return {};
  }

  Status settle_dates(SheetColumn& column, const Votes& votes) const {
    std::optional<DateOrder> order = options_.dates;
    if (!order) order = votes.winner<DateOrder>();
    if (!order && !votes.is_split()) order = table_dates_.winner<DateOrder>();
    if (!order && !votes.is_split() && !table_dates_.is_split()) order = caption_dates_.winner<DateOrder>();
    if (!order && votes.either != kAbsent) order = order_of_monthly_series(column.cells);
    // Nobody who puts the month first writes dots.
    if (!order && votes.either != kAbsent && !contains(column.cells.values()[votes.either].substr(0, 3), ".")) {
      if (!is_recorded_)
        return ambiguous(column, votes.either, "the day or the month first; add ?dates=dmy or ?dates=mdy");
      // It loaded when such a spelling was still text.
      column.kind = Value::Kind::kText;
      column.inferred = "text";
      return {};
    }
    column.order = order.value_or(DateOrder::kDayFirst);
    column.inferred = "date";
    if (votes.either != kAbsent || votes.winner<DateOrder>()) {
      column.inferred += column.order == DateOrder::kDayFirst ? ", day first" : ", month first";
    }
    return {};
  }

  const Sheet& sheet_;
  const SourceOptions& options_;
  bool is_recorded_;
  Votes table_numbers_;
  Votes table_dates_;
  Votes caption_dates_;
  bool is_continental_ = false;
  bool has_doubtful_years_ = false;
};

void remove_values(Cells& cells, bool (*goes)(std::string_view)) {
  std::vector<std::uint32_t> kept(cells.values().size());
  for (std::uint32_t value = 0; value < kept.size(); ++value)
    kept[value] = goes(cells.values()[value]) ? kAbsent : value;
  if (std::ranges::count(kept, kAbsent) != 0) cells.replace(kept);
}

// "Shipped" and "shipped" in one column are one value. Identifiers may differ by case alone.
void join_spellings(SheetColumn& column) {
  if (column.kind != Value::Kind::kText || has_identifier_word(column.written)) return;
  const std::vector<std::uint32_t> uses = column.cells.uses();
  TextPool folded;
  std::vector<std::uint32_t> firsts;
  std::vector<std::uint32_t> joined(uses.size(), kAbsent);
  for (std::uint32_t value = 0; value < uses.size(); ++value) {
    if (uses[value] == 0) continue;
    const std::uint32_t number = folded.add(fold_case(column.cells.values()[value]));
    if (number == firsts.size()) firsts.push_back(value);
    joined[value] = firsts[number];
  }
  if (firsts.size() < uses.size()) column.cells.replace(joined);
}

void count_values(SheetColumn& column) {
  for (const std::uint32_t uses : column.cells.uses()) {
    column.filled += uses;
    column.distinct += uses == 0 ? 0 : 1;
  }
  column.filled -= column.cells.items().size();
}

}  // namespace

std::optional<Quantity> quantity_in(const SheetColumn& column, std::uint32_t value) {
  if (column.kind != Value::Kind::kNumber && column.kind != Value::Kind::kDate) return std::nullopt;
  const std::string_view text = column.cells.values()[value];
  const Header& header = column.header;
  const DecimalMark other = column.mark == DecimalMark::kPoint ? DecimalMark::kComma : DecimalMark::kPoint;
  std::optional<Quantity> read = parse_quantity(text, column.cells.is_typed(value) ? DecimalMark::kPoint : column.mark);
  if (!read) read = parse_quantity(text, other);
  if (!read) return std::nullopt;
  if (read->unit.empty() || (header.unit.empty() && read->unit != "%") || contains(text, "$") ||
      read->unit == header.unit)
    read->number.exponent += header.exponent;
  // A bare $ under "Price (CAD)" is that dollar.
  const bool is_headers_dollar =
      text.starts_with('$') && std::ranges::count(units_named("$"), find_unit(header.unit)) != 0;
  if (read->unit.empty() || is_headers_dollar) read->unit = header.unit;
  return read;
}

std::optional<Date> date_in(const SheetColumn& column, std::uint32_t value) {
  if (column.kind != Value::Kind::kDate) return std::nullopt;
  const std::string_view text = column.cells.values()[value];
  const DateOrder other = column.order == DateOrder::kDayFirst ? DateOrder::kMonthFirst : DateOrder::kDayFirst;
  const std::optional<Date> read = parse_date(text, column.order, column.first_year);
  return read ? read : parse_date(text, other, column.first_year);
}

std::optional<bool> truth_in(const SheetColumn& column, std::uint32_t value) {
  if (column.kind != Value::Kind::kBoolean) return std::nullopt;
  const std::string_view text = column.cells.values()[value];
  return parse_boolean(text).value_or(text == "1");
}

Status type_columns(Sheet& sheet, const SourceOptions& options, bool is_recorded) {
  std::vector<Survey> surveys;
  ColumnTyper typer(sheet, options, is_recorded);
  for (SheetColumn& column : sheet.columns) {
    split_lists(column);
    remove_values(column.cells, says_unknown);
    std::ranges::move(respell_cells(column), std::back_inserter(sheet.notes));
    if (spell_out_dates(column))
      sheet.notes.push_back(fmt::format("the numbers under {} are read as dates", column.written));
    surveys.push_back(survey(column.cells));
    column.kind = kind_of(surveys.back(), column.written);
    typer.learn(column, surveys.back());
  }
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    SheetColumn& column = sheet.columns[i];
    WARRANT_TRY(typer.settle(column, surveys[i]));
    if (column.kind != Value::Kind::kText) remove_values(column.cells, says_no_value);
    if (column.kind == Value::Kind::kNumber && surveys[i].withheld != 0) remove_values(column.cells, withholds_figure);
    if (column.has_lists()) column.inferred += ", several in a cell";
    join_spellings(column);
    count_values(column);
  }
  return {};
}

}  // namespace warrant::knowledge
