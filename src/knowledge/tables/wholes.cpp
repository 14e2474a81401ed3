#include "knowledge/tables/wholes.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/lines.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

std::size_t count_listed(std::string_view list, const std::vector<std::string>& keys) {
  return static_cast<std::size_t>(std::ranges::count_if(keys, [&](const auto& key) { return is_listed(list, key); }));
}

bool names_rows_beside(const SheetColumn& key, const SheetColumn& other) { return &key != &other && key.is_unique(); }

// It names the rows, or is crossed with other columns. The "Location" of a list of people is neither.
bool is_dimension(const Sheet& sheet, const SheetColumn& labels, std::uint32_t value) {
  const auto names_rows = [&](std::uint32_t column) { return names_rows_beside(sheet.columns[column], labels); };
  if (labels.is_unique()) return sheet.keys.name.empty() || !std::ranges::all_of(sheet.keys.name, names_rows);
  if (std::ranges::any_of(sheet.keys.name, names_rows) || std::ranges::any_of(sheet.keys.ids, names_rows)) return false;
  const auto is_crossed = [&](const SheetColumn& other) {
    return &other != &labels && other.distinct > 1 && other.distinct * 2 <= other.filled;
  };
  const std::vector<std::uint32_t> uses = labels.cells.uses();
  const auto is_like = [&](std::uint32_t count) {
    return count * 10 >= uses[value] * 7 && count * 10 <= uses[value] * 11;
  };
  return std::ranges::any_of(sheet.columns, is_crossed) && uses[value] > 1 &&
         static_cast<std::size_t>(std::ranges::count_if(uses, is_like)) * 2 > labels.distinct;
}

bool stands_among_its_parts(const std::string& key, const std::vector<std::string>& keys) {
  constexpr std::size_t kFewestParts = 3;
  return std::ranges::any_of(entries_of("divided land"), [&](std::string_view land) {
    return (key == land || is_listed(fmt::format("above {}", land), key)) &&
           count_listed(fmt::format("within {}", land), keys) >= kFewestParts;
  });
}

// 1 for a month, 3 for a quarter, 12 for a year, and 0 for anything else.
int months_in(std::string_view key) {
  const std::vector<std::string_view> words = split_words(key);
  if (words.empty() || words.size() > 2) return 0;
  const bool year_first = is_year(words[0].substr(0, 4));
  if (!year_first && !is_year(words.back())) return 0;
  const std::string_view rest = year_first ? trim(key.substr(4)) : words[0];
  if (rest.empty()) return 12;
  if (rest.size() == 2 && rest[0] == 'q' && is_digit(rest[1])) return 3;
  return month_number(rest) != 0 || (words.size() == 2 && rest.size() == 2 && is_digit(rest[0]) && rest <= "12") ? 1
                                                                                                                 : 0;
}

}  // namespace

std::vector<std::uint32_t> named_wholes(const Sheet& sheet, const SheetColumn& labels,
                                        const std::vector<std::string>& keys) {
  std::vector<std::uint32_t> found;
  // Total is also a company.
  if (has_listed_word("party", header_key(labels.written)) || has_listed_word("of firms", header_key(labels.written)))
    return found;
  const bool names_measures = has_listed_word("says what is measured", header_key(labels.written));
  const auto is_outermost = [&](std::uint32_t value) {
    return labels.cells.value(0) == value || labels.cells.value(sheet.size() - 1) == value;
  };
  for (std::uint32_t value = 0; value < keys.size(); ++value) {
    const std::string& key = keys[value];
    // "Total - All ages", but not "Total investment".
    const std::string_view text = labels.cells.values()[value];
    const std::size_t mark = std::min(text.find_first_of(",:("), text.find(" - "));
    const bool says_whole =
        is_listed("whole label", key) || (mark != std::string_view::npos && !labels.is_unique() && !names_measures &&
                                          is_listed("whole label", name_key(text.substr(0, mark))));
    const bool is_whole = (says_whole && (!labels.is_unique() || is_outermost(value))) ||
                          (is_listed("whole land", key) && stands_among_its_parts(key, keys));
    if (is_whole && is_dimension(sheet, labels, value)) found.push_back(value);
  }
  return found.size() * 2 <= labels.distinct ? found : std::vector<std::uint32_t>();
}

std::vector<std::uint32_t> groups_of_countries(const Sheet& sheet, const SheetColumn& labels,
                                               const std::vector<std::string>& keys) {
  constexpr std::size_t kFewestKnown = 4;
  constexpr std::size_t kFewestCountries = 20;
  std::vector<std::uint32_t> found;
  const bool has_known_ones = count_listed("country", keys) >= kFewestKnown;
  const bool says_countries = has_listed_word("of countries", header_key(labels.written));
  if (!says_countries && !has_known_ones) return found;
  std::uint32_t sure = kAbsent;
  for (std::uint32_t value = 0; value < keys.size(); ++value) {
    std::string letters = keys[value];
    std::erase_if(letters, is_digit);
    const bool is_sure = is_listed("surely countries", trim(letters)) ||
                         (has_known_ones && opens_with("surely countries", trim(letters)));
    if (is_sure) sure = value;
    if (is_sure || is_listed("group of countries", trim(letters)) ||
        has_listed_word("in a group of countries", letters))
      found.push_back(value);
  }
  const bool is_long = says_countries && keys.size() >= (found.size() * 2) + kFewestCountries;
  if (sure == kAbsent || !(is_long || (has_known_ones && is_dimension(sheet, labels, sure)))) found.clear();
  return found;
}

std::vector<std::uint32_t> longer_periods(const Sheet& sheet, const SheetColumn& periods,
                                          const std::vector<std::string>& keys) {
  // Dates of birth may be known to the year or the month, and do not overlap for that.
  const auto is_other_key = [&](std::uint32_t column) { return names_rows_beside(sheet.columns[column], periods); };
  if (std::ranges::any_of(sheet.keys.name, is_other_key) || std::ranges::any_of(sheet.keys.ids, is_other_key))
    return {};
  const std::vector<std::uint32_t> uses = periods.cells.uses();
  std::map<int, std::vector<std::uint32_t>> by_length;
  for (std::uint32_t value = 0; value < keys.size(); ++value) {
    if (uses[value] == 0) continue;
    const int months = is_listed("whole year", keys[value]) ? 12 : months_in(keys[value]);
    const bool is_bare_month =
        month_number(keys[value]) != 0 || keys[value].starts_with("m0") || keys[value].starts_with("m1");
    if (months == 0 && !is_bare_month) return {};
    by_length[months == 0 ? 1 : months].push_back(value);
  }
  std::vector<std::uint32_t> found;
  if (by_length.size() < 2) return found;
  const std::size_t shortest = by_length.begin()->second.size();
  by_length.erase(by_length.begin());
  for (const auto& [months, values] : by_length) found.insert(found.end(), values.begin(), values.end());
  return shortest > found.size() ? found : std::vector<std::uint32_t>();
}

std::vector<std::uint32_t> summary_rows(const Sheet& sheet) {
  constexpr std::uint32_t kFewestRows = 4;
  constexpr std::size_t kFewestColumns = 3;
  std::vector<std::uint32_t> found;
  if (sheet.size() < kFewestRows) return found;
  const std::uint32_t last = sheet.size() - 1;
  const auto has = [](const SheetColumn& column, std::uint32_t row) { return column.cells.value(row) != kAbsent; };
  for (const std::uint32_t row : {0U, last}) {
    std::size_t lacked = 0;
    bool shares_one = false;
    for (const SheetColumn& column : sheet.columns) {
      if (column.filled + 2 != sheet.size() + (has(column, 0) ? 1 : 0) + (has(column, last) ? 1 : 0)) continue;
      shares_one = shares_one || has(column, row);
      ++lacked;
    }
    if (!shares_one && lacked >= kFewestColumns) found.push_back(row);
  }
  return found;
}

std::uint32_t lone_country(const std::vector<std::string>& keys) {
  const auto is_country = [](const std::string& key) {
    return is_listed("country", key) || is_listed("whole land", key);
  };
  if (std::ranges::count_if(keys, is_country) != 1) return kAbsent;
  return static_cast<std::uint32_t>(std::ranges::find_if(keys, is_country) - keys.begin());
}

}  // namespace warrant::knowledge
