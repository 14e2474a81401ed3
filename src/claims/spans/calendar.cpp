#include "claims/spans/calendar.h"

#include <algorithm>
#include <chrono>

#include "base/text.h"
#include "claims/english/lexicon.h"
#include "claims/spans/value_reader.h"

namespace warrant::claims {
namespace {

constexpr int kMonths = 12;

struct PeriodRule {
  std::vector<std::string_view> words;
  std::string_view unit;
  int first = 0;
  int last = 0;
};

const std::vector<PeriodRule>& period_rules() {
  static const std::vector<PeriodRule> kRules = [] {
    std::vector<PeriodRule> rules;
    for (const std::string_view line : lexicon_lines("calendar.txt")) {
      const std::vector<std::string_view> meaning = split_words(cut_at(line, '=').second);
      const auto number = [](std::string_view text) { return static_cast<int>(parse_integer(text).value_or(0)); };
      for (const std::string_view phrase : listed_items(cut_at(line, '=').first))
        rules.push_back({split_words(phrase), meaning[0], number(meaning[1]), number(meaning.back())});
    }
    return rules;
  }();
  return kRules;
}

std::int64_t day_number(const knowledge::Date& date) {
  return std::chrono::sys_days(std::chrono::year(date.year) / date.month / date.day).time_since_epoch().count();
}

std::optional<PeriodMatch> apply_rule(const PeriodRule& rule, std::span<const Token> rest, const knowledge::Date& now) {
  PeriodMatch match{.length = rule.words.size(), .is_relative = rule.unit != "months"};
  const std::size_t of = rule.unit == "months" && !rest.empty() && rest.front().is("of") ? 1 : 0;
  const ValueMatch next = rest.size() > of ? read_value(rest, of, false).value_or(ValueMatch{}) : ValueMatch{};
  knowledge::Date date;
  if (rule.unit == "months") {
    const int year = next.value.could_be_year ? static_cast<int>(next.value.number.digits) : 0;
    match.length += year != 0 ? of + 1 : 0;
    match.dates = months_between({.year = year, .month = rule.first}, {.year = year, .month = rule.last});
    return match;
  }
  if (rule.unit == "weekday") {
    if (next.value.weekday < 0 || next.value.date.month != 0) return std::nullopt;
    constexpr int kThursday = 3;  // The weekday of 1970-01-01.
    std::int64_t day = day_number(now) + rule.first;
    while ((((day + kThursday) % 7) + 7) % 7 != next.value.weekday) day += rule.first;
    date = knowledge::date_from_days(day);
    ++match.length;
  } else if (rule.unit == "day") {
    date = knowledge::date_from_days(day_number(now) + rule.first);
  } else if (rule.unit == "month") {
    const int month = (now.year * kMonths) + now.month - 1 + rule.first;
    date = {.year = month / kMonths, .month = (month % kMonths) + 1};
  } else {
    date.year = now.year + rule.first;
  }
  match.dates = {{.is_date = true, .date = date}};
  return match;
}

}  // namespace

std::optional<PeriodMatch> read_period(std::span<const Token> tokens, std::size_t at, const knowledge::Date& now) {
  // "FY2026"
  const auto year = tokens[at].key.size() == 6 && tokens[at].key.starts_with("fy")
                        ? parse_integer(tokens[at].key.substr(2))
                        : std::nullopt;
  if (year) return PeriodMatch{{{.number = {*year, 0}, .could_be_year = true}}, 1};
  // "Third-quarter"
  const bool is_joined = at + 2 < tokens.size() && tokens[at + 1].is_mark('-') && tokens[at + 1].glued;
  for (const PeriodRule& rule : period_rules()) {
    if (is_joined && rule.words.size() == 2 && rule.words[0] == tokens[at].key && rule.words[1] == tokens[at + 2].key) {
      std::optional<PeriodMatch> match = apply_rule(rule, tokens.subspan(at + 3), now);
      if (match) ++match->length;
      return match;
    }
    if (at + rule.words.size() > tokens.size() ||
        !std::ranges::equal(rule.words, tokens.subspan(at, rule.words.size()), {}, {}, &Token::key))
      continue;
    if (auto match = apply_rule(rule, tokens.subspan(at + rule.words.size()), now)) return match;
  }
  return std::nullopt;
}

std::optional<StatedValue> one_period_before(StatedValue value, std::string_view period) {
  knowledge::Date& date = value.date;
  if (period == "year" && value.could_be_year) {
    --value.number.digits;
  } else if (period == "month" && date.day == 0 && date.month != 0 && (date.month > 1 || date.year != 0)) {
    date = date.month > 1 ? knowledge::Date{.year = date.year, .month = date.month - 1}
                          : knowledge::Date{.year = date.year - 1, .month = kMonths};
  } else if (period == "week" && date.day != 0 && (date.year != 0 || date.day > 7 || date.month > 3)) {
    constexpr int kSomeYear = 2001;  // Without a year, the days around a leap day are left out above.
    const int year = date.year;
    date = knowledge::date_from_days(
        day_number({.year = year == 0 ? kSomeYear : year, .month = date.month, .day = date.day}) - 7);
    if (year == 0) date.year = 0;
  } else {
    return std::nullopt;
  }
  return value;
}

std::vector<StatedValue> months_between(const knowledge::Date& first, const knowledge::Date& last) {
  if (first.month == 0 || last.month < first.month || first.day != 0 || last.day != 0 ||
      (first.year != 0 && first.year != last.year))
    return {};
  std::vector<StatedValue> months;
  for (int month = first.month; month <= last.month; ++month)
    months.push_back({.is_date = true, .date = {.year = last.year, .month = month}});
  return months;
}

}  // namespace warrant::claims
