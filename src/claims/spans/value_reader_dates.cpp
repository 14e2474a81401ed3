// Dates and times of day.
#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/english/lexicon.h"
#include "claims/spans/value_parser.h"
#include "knowledge/values/zones.h"

namespace warrant::claims::values {
namespace {

constexpr auto kWeekdays =
    std::to_array<std::string_view>({"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

}  // namespace

// "September through November"
StatedValue ValueReader::with_last_month(const StatedValue& first) {
  const std::size_t end = at_;
  const auto is_a_month = [](const StatedValue& value) {
    return value.date.month != 0 && value.date.day == 0 && !value.month_first;
  };
  const bool goes_on =
      is_a_month(first) && (take("through") || (ranges_ && (take("to") || (peek().glued && take('-')))));
  const std::optional<StatedValue> last = goes_on ? read_date() : std::nullopt;
  const std::optional<StatedValue> both =
      last && is_a_month(*last) && last->date.month > first.date.month ? range(first, *last) : std::nullopt;
  if (!both) at_ = end;
  return both.value_or(first);
}

// "10:25 UTC", "01:00 (next day)"
StatedValue ValueReader::with_zone(StatedValue value) {
  for (bool more = true; more;) {
    const std::size_t end = at_;
    const bool bracketed = take('(');
    const std::optional<int> zone = knowledge::zone_hours(peek().key);
    const std::size_t article = peek().is("the") ? 1 : 0;
    const bool next_day = peek(article).is("next") && peek(article + 1).is("day");
    const bool plus_one = peek().is_mark('+') && peek(1).text == "1";
    more = zone || next_day || plus_one;
    at_ += next_day ? article + 2 : plus_one ? (peek(2).is("day") ? 3 : 2) : 1;
    more = more && (!bracketed || take(')'));
    if (!more) at_ = end;
    if (more && zone) value.zone = *zone * 60;
    if (more && !zone) value.days_later = 1;
  }
  return value;
}

std::optional<StatedValue> ValueReader::read_date() {
  StatedValue value{.is_date = true};
  value.weekday = index_of(kWeekdays, peek().word ? peek().word->base : "");
  const std::size_t start = at_ + (value.weekday >= 0 ? 1 : 0);
  if (take_if(value.weekday >= 0)) take(',');
  if (!read_figure_date(value) && !read_spelled_date(value.date)) {
    at_ = start;
    return value.weekday >= 0 ? std::optional(value) : std::nullopt;
  }
  const std::size_t end = at_;
  if (const auto second = value.date.day != 0 && !value.month_first ? read_time() : std::nullopt) {
    value.date.second = *second;
    return with_zone(value);
  }
  at_ = end;
  return value;
}

bool ValueReader::read_figure_date(StatedValue& value) {
  if (peek().kind != Token::Kind::kNumber) return false;
  std::size_t length = 1;
  while (length < 5 && peek(length).glued && (peek(length).is_mark('-') || peek(length).is_mark('/')) &&
         peek(length + 1).glued && peek(length + 1).kind != Token::Kind::kMark) {
    length += 2;
  }
  if (length == 1 && std::ranges::count(peek().text, '.') != 2) return false;
  const std::string_view text = text_between(peek(), peek(length - 1));
  const auto day_first = knowledge::parse_date(text, knowledge::DateOrder::kDayFirst);
  const auto month_first = knowledge::parse_date(text, knowledge::DateOrder::kMonthFirst);
  if (!day_first && !month_first) return false;
  value.date = day_first ? *day_first : *month_first;
  if (day_first && month_first && day_first != month_first) value.month_first = month_first;
  at_ += length;
  return true;
}

// A whole number of so many digits, which no colon or unit follows.
int ValueReader::read_date_figures(std::size_t fewest, std::size_t most) {
  const std::string_view key = peek().key;
  const std::size_t digits = std::min(key.find_first_not_of("0123456789"), key.size());
  const bool whole = peek().kind == Token::Kind::kNumber ? digits == key.size() : digits + 2 == key.size() && most == 2;
  const bool clock = peek(1).is_mark(':') && peek(2).glued;
  if (!take_if(whole && !clock && digits >= fewest && digits <= most)) return 0;
  return static_cast<int>(parse_integer(key.substr(0, digits)).value_or(0));
}

// "May use the sauna"
bool ValueReader::is_a_verb_next() const {
  const WordPtr& word = peek().word;
  return word && word->inflection == Inflection::kBase && word->entry.verb > 0 &&
         (word->entry.verb > word->entry.noun || (peek(1).word && peek(1).word->role == Role::kDefinite));
}

// "May" and "march" are other words too.
bool ValueReader::names_a_month(std::size_t at) const {
  const Token& month = tokens_[at];
  if (at > 0 && tokens_[at - 1].is("in")) return true;
  return month.word->entry.verb == 0 && !month.word->has(Tag::kHedge)
             ? month.key.size() > 3 || month.is_capitalised()
             : month.is_capitalised() && !(at == 0 && (peek().is_grammar() || is_a_verb_next()));
}

bool ValueReader::read_spelled_date(Date& date) {
  const std::size_t start = at_;
  Date read{.day = read_date_figures(1, 2)};
  if (read.day != 0) take("of");
  const Token& month = peek();
  read.month = month.kind == Token::Kind::kWord ? knowledge::month_number(month.key) : 0;
  if (!take_if(read.month != 0)) return at_ = start, false;
  std::size_t end = at_;
  take_if(month.key.size() <= 4 && peek().is_mark('.'));
  if (read.day == 0) {
    take("the");
    read.day = read_date_figures(1, 2);
    if (read.day != 0) end = at_;
  }
  if (!take(',') && !take("of") && read.day != 0) take("in");
  read.year = read_date_figures(4, 4);
  if (read.year == 0) at_ = end;
  const bool alone = read.year == 0 && read.day == 0;
  constexpr int kLeapYear = 2000;
  const Date whole{read.year == 0 ? kLeapYear : read.year, read.month, read.day};
  if (!whole.is_valid() || (alone && !names_a_month(start))) return at_ = start, false;
  date = read;
  return true;
}

std::optional<int> ValueReader::read_time() {
  constexpr int kHour = 3600;
  if (take("noon") || take("midday")) return 12 * kHour;
  const std::size_t start = at_;
  std::array<std::int64_t, 3> fields{};
  std::size_t count = 0;
  do {
    const auto field = peek().text.size() <= 2 ? parse_integer(peek().text) : std::nullopt;
    if (!take_if(field.has_value())) return back_to(start);
    fields.at(count++) = *field;
  } while (count < fields.size() && take_if(peek().is_mark(':') && peek().glued && peek(1).glued));
  const bool dotted = peek(1).is_mark('.') && peek(2).is("m");
  const bool in_words = peek().is("in") && peek(1).is("the") &&
                        (peek(2).is("morning") || peek(2).is("afternoon") || peek(2).is("evening"));
  const bool morning = in_words ? peek(2).is("morning") : peek().is(dotted ? "a" : "am");
  half_day_ = !in_words && !morning && !peek().is(dotted ? "p" : "pm") && fields[0] < 12 &&
              !tokens_[start].text.starts_with('0');
  if (in_words || morning || peek().is(dotted ? "p" : "pm")) {
    if (fields[0] == 0 || fields[0] > 12) return back_to(start);
    fields[0] = (fields[0] % 12) + (morning ? 0 : 12);
    at_ += dotted || in_words ? 3 : 1;
  } else if (count == 1) {
    return back_to(start);
  }
  if (fields[0] > 23 || fields[1] > 59 || fields[2] > 59) return back_to(start);
  return static_cast<int>((fields[0] * kHour) + (fields[1] * 60) + fields[2]);
}

}  // namespace warrant::claims::values
