#include "knowledge/tables/spellings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/tables/heading.h"
#include "knowledge/tables/lines.h"
#include "knowledge/tables/unit_columns.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

using Respelling = std::optional<std::string>;

// `respelt` gives nothing for a text that stays. Returns the first text that did not.
std::string respell_each(Cells& cells, const auto& respelt) {
  std::map<std::uint32_t, std::string> changes;
  for (std::uint32_t value = 0; value < cells.values().size(); ++value) {
    if (Respelling text = respelt(cells.values()[value])) changes.emplace(value, std::move(*text));
  }
  if (changes.empty()) return {};
  const std::string first(cells.values()[changes.begin()->first]);
  for (std::uint32_t row = 0; row < cells.rows(); ++row) {
    if (const auto change = changes.find(cells.value(row)); change != changes.end()) cells.set(row, change->second);
  }
  return first;
}

// Of the texts that have a digit.
bool all_figures(const Cells& cells, const auto& suits) {
  for (std::uint32_t value = 0; value < cells.values().size(); ++value) {
    if (std::ranges::any_of(cells.values()[value], is_digit) && !suits(cells.values()[value])) return false;
  }
  return true;
}

bool is_bare_number(std::string_view text) { return parse_number(text) || parse_number(text, DecimalMark::kComma); }

// ="00123" and '00123 keep a spreadsheet from changing the digits.
Respelling unguarded(std::string_view text) {
  if (text[0] == '=' && text.size() > 2 && text[1] == '"' && text.ends_with('"'))
    return std::string(text.substr(2, text.size() - 3));
  if (text[0] == '\'' && text.size() > 3 && is_bare_number(text.substr(1))) return std::string(text.substr(1));
  return std::nullopt;
}

// "12.5 [p]" and "1,204*" are numbers with a footnote mark.
Respelling unmarked(std::string_view text) {
  if (is_alnum(text.back())) return std::nullopt;
  const std::string_view bare = without_footnote_mark(text);
  // "Tasmania(b)", but not "section 5(b)" or a grade of A*.
  const bool is_marked_name = bare.size() > 3 && is_lower(bare.back()) && text.substr(bare.size()).starts_with('(') &&
                              is_lower(text[text.size() - 2]);
  // "3 (2)" is rather two numbers.
  const bool has_second_number = text.size() > 1 && text.ends_with(')') && is_digit(text[text.size() - 2]);
  const bool is_marked =
      is_digit(text[0]) || text[0] == '-' ? bare != text && !has_second_number && is_bare_number(bare) : is_marked_name;
  return is_marked ? Respelling(bare) : std::nullopt;
}

// Provisional, revised or estimated: "12.5p", "1,204 r", "310(E)". But 12E is a seat, and 1080p a picture.
Respelling unflagged(std::string_view text) {
  if (is_digit(text.back()) || text.size() < 3 || !(is_digit(text[0]) || text[0] == '-')) return std::nullopt;
  const std::size_t flag = text.size() - (text.ends_with(')') && text[text.size() - 3] == '(' ? 3 : 1);
  const std::string_view number = trim(text.substr(0, flag));
  const bool is_set_off = number.size() + 1 < text.size() || number.find_first_of(".,") != std::string_view::npos;
  const bool is_flag = contains("preuPREU", text.substr(text[flag] == '(' ? flag + 1 : flag, 1));
  return is_flag && is_set_off && is_bare_number(number) ? Respelling(number) : std::nullopt;
}

void remove_flags(Cells& cells) {
  const TextPool& values = cells.values();
  for (std::uint32_t value = 0; value < values.size(); ++value) {
    if (is_digit(values[value].back()) && is_bare_number(values[value])) {
      respell_each(cells, unflagged);
      return;
    }
    constexpr std::uint32_t kEnough = 100;
    if (value == kEnough) return;
  }
}

// "1.2K" and "3.5M" in one column are no codes. Alone, either might be.
std::string spell_out_magnitudes(SheetColumn& column) {
  static const std::map<char, std::string_view> kWords = {
      {'K', "thousand"}, {'M', "million"}, {'B', "billion"}, {'T', "trillion"}};
  std::set<char> letters;
  bool has_fraction = false;
  const bool are_numbers = all_figures(column.cells, [&](std::string_view text) {
    const char letter = text.back() == 'k' ? 'K' : text.back();
    if (!kWords.contains(letter)) return is_digit(letter) && (is_digit(text[0]) || text[0] == '-');
    letters.insert(letter);
    has_fraction = has_fraction || text.find_first_of(".,") != std::string_view::npos;
    return is_bare_number(trim(text.substr(0, text.size() - 1)));
  });
  const bool is_counted = names_money(column.written) || has_listed_word("in magnitudes", header_key(column.written));
  if (!are_numbers || letters.empty() || !(is_counted || (has_fraction && letters.size() > 1 && letters.contains('K'))))
    return {};
  return respell_each(column.cells, [](std::string_view text) -> Respelling {
    const auto word = kWords.find(to_upper(text.back()));
    if (word == kWords.end() || std::ranges::none_of(text, is_digit)) return std::nullopt;
    return fmt::format("{} {}", trim(text.substr(0, text.size() - 1)), word->second);
  });
}

// -9999 or -99.99 stands for no measurement, where no other comes near it.
std::string remove_sentinels(SheetColumn& column) {
  const auto is_sentinel = [](std::string_view text) {
    if (!text.starts_with("-9")) return false;
    if (contains(text, ".")) text = text.substr(0, text.find_last_not_of('0') + 1);
    return text.find_first_not_of("9.", 1) == std::string_view::npos && std::ranges::count(text, '9') > 2 &&
           text[2] == '9';
  };
  const TextPool& values = column.cells.values();
  double sentinel = 0;
  for (std::uint32_t value = 0; value < values.size() && sentinel == 0; ++value) {
    if (is_sentinel(values[value])) sentinel = parse_double(values[value]).value_or(0);
  }
  const auto is_far = [&](std::string_view text) {
    return is_sentinel(text) || !text.starts_with('-') || parse_double(text).value_or(sentinel) > sentinel / 2;
  };
  if (sentinel == 0 || names_money(column.written) || !all_figures(column.cells, is_far)) return {};
  return respell_each(column.cells,
                      [&](std::string_view text) { return is_sentinel(text) ? Respelling("") : std::nullopt; });
}

Respelling month_of(std::string_view year, std::string_view month) {
  const std::int64_t number = month.size() == 2 ? parse_integer(month).value_or(0) : 0;
  return is_year(year) && number >= 1 && number <= 12 ? Respelling(fmt::format("{}-{}", year, month)) : std::nullopt;
}

// Only under a header such as "Month" are 202406, 2024.06 and Jun-24 months.
Respelling terse_month(std::string_view text) {
  if (text.size() == 7 && text[4] == '.') return month_of(text.substr(0, 4), text.substr(5));
  if (text.size() != 6) return std::nullopt;
  if (text[3] != '-') return month_of(text.substr(0, 4), text.substr(4));
  constexpr std::int64_t kLastRecent = 40;
  const std::int64_t year = parse_integer(text.substr(4)).value_or(-1);
  const int month = month_number(text.substr(0, 3));
  if (month == 0 || year < 0 || (year > kLastRecent && year + 1900 < kPosixFirstYear)) return std::nullopt;
  return fmt::format("{}-{:02}", year + (year > kLastRecent ? 1900 : 2000), month);
}

std::string spell_out_periods(SheetColumn& column) {
  Cells& cells = column.cells;
  const std::string key = header_key(column.written);
  std::set<std::string_view> months;
  const auto is_month = [&](std::string_view text) {
    if (is_alpha(text[0])) months.insert(text.substr(0, 3));
    return terse_month(text).has_value();
  };
  // Under "Date", Jun-24 may be a day, unless each row has another month.
  if (has_listed_word("period", key) || is_listed("of months", key) || key == "column 1") {
    const bool says_months = has_listed_word("of months", key);
    if (all_figures(cells, is_month) && (says_months || months.empty() || months.size() >= std::min(cells.rows(), 12U)))
      return respell_each(cells, terse_month);
  }
  const auto is_period = [](std::string_view text) { return is_year(text.substr(0, 4)); };
  if (has_identifier_word(column.written) || !all_figures(cells, is_period)) return {};
  return respell_each(cells, [](std::string_view text) {
    std::string plain = plain_period(text);
    return plain.empty() ? std::nullopt : Respelling(std::move(plain));
  });
}

}  // namespace

std::string plain_period(std::string_view text) {
  if (text.size() < 6 || !is_year(text.substr(0, 4))) return {};
  const std::string_view year = text.substr(0, 4);
  std::string_view rest = text.substr(text[4] == '-' || text[4] == ' ' ? 5 : 4);
  if (is_digit(rest[0])) return {};
  if (rest.starts_with('[') && rest.ends_with(fmt::format("{}]", year))) return std::string(year);
  const std::string letters = to_lower(rest.substr(0, rest.find_first_of("0123456789")));
  rest.remove_prefix(letters.size());
  const std::int64_t number = parse_integer(rest).value_or(-1);
  if (is_listed("month letters", letters)) return month_of(year, fmt::format("{:02}", number)).value_or("");
  if (is_listed("quarter letters", letters) && number >= 1 && number <= 4) return fmt::format("{} Q{}", year, number);
  return is_listed("year letters", letters) && number == 0 ? std::string(year) : "";
}

void spell_out_months(std::vector<std::string>& headers) {
  constexpr std::size_t kFewest = 3;
  std::vector<std::pair<std::string*, std::string>> months;
  std::vector<std::int64_t> numbers;
  for (std::string& header : headers) {
    const Respelling month = terse_month(header);
    if (!month) continue;
    numbers.push_back((parse_integer(month->substr(0, 4)).value_or(0) * 12) +
                      parse_integer(month->substr(5)).value_or(0));
    months.emplace_back(&header, *month);
  }
  const auto is_out_of_step = [](std::int64_t left, std::int64_t right) { return std::abs(right - left) != 1; };
  if (months.size() < kFewest || std::ranges::adjacent_find(numbers, is_out_of_step) != numbers.end()) return;
  // Jan-01 to Dec-01 may be the first days of those months.
  if (std::ranges::all_of(months, [](const auto& month) { return month.first->ends_with("-01"); })) return;
  for (auto& [header, month] : months) *header = std::move(month);
}

std::vector<std::string> respell_cells(SheetColumn& column) {
  std::vector<std::string> notes;
  const auto note = [&](const std::string& example, std::string_view reading) {
    if (!example.empty()) notes.push_back(fmt::format("{} under {} is read as {}", example, column.written, reading));
  };
  respell_each(column.cells, [](std::string_view text) {
    if (Respelling bare = unguarded(text)) return bare;
    return unmarked(text);
  });
  remove_flags(column.cells);
  note(spell_out_magnitudes(column), "a number with its magnitude");
  note(remove_sentinels(column), "unknown");
  note(spell_out_periods(column), "a period");
  return notes;
}

}  // namespace warrant::knowledge
