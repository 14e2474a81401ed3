#include "knowledge/tables/header.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/lines.h"
#include "knowledge/tables/memo.h"
#include "knowledge/tables/spellings.h"
#include "knowledge/tables/words.h"
#include "knowledge/values/units.h"

namespace warrant::knowledge {
namespace {

bool is_per(std::string_view word) { return is_listed("per", to_lower(word)) || contains(word, "/"); }

// The million of "cases per million" is no scale, nor is the end of "100 000".
int take_header_scale(std::vector<std::string_view>& words) {
  for (std::size_t i = 0; i < words.size() && !is_per(words[i]); ++i) {
    const bool is_split = i + 1 < words.size() && words[i] == "1" && words[i + 1] == "000";
    if (words[i].starts_with('$') || words[i].starts_with("£") || words[i].starts_with("€")) continue;
    const std::string key = is_split ? "1 000" : name_key(words[i]);
    for (const int exponent : {3, 6, 9, 12}) {
      if (!is_listed(fmt::format("scale {}", exponent), key) && !(exponent == 3 && key == "1000" && words.size() > 1))
        continue;
      auto first = words.begin() + static_cast<std::ptrdiff_t>(i);
      auto last = first + (is_split ? 2 : 1);
      if (i > 0 && is_listed("before a scale", to_lower(words[i - 1]))) --first;
      if (words.end() - last > 1 && equals_ignoring_case(*last, "of")) ++last;
      words.erase(first, last);
      return exponent;
    }
    if (is_digit(words[i][0]) && !is_year(words[i])) break;
  }
  return 0;
}

// "USD", "in kg", "EUR millions", "$m".
std::optional<Header> read_unit_note(std::string_view text) {
  std::vector<std::string_view> words = split_words(text);
  if (words.size() > 1 && equals_ignoring_case(words[0], "in")) words.erase(words.begin());
  Header header{.exponent = take_header_scale(words)};
  const std::string rest = join(words, " ");
  if (rest.empty()) return header.exponent != 0 ? std::optional(header) : std::nullopt;
  if (is_listed("calendar", to_lower(rest))) return std::nullopt;
  const Unit* unit = find_unit(rest);
  if (unit == nullptr) unit = find_unit(to_lower(rest));
  for (const auto& [ending, exponent] : {std::pair{"k", 3},
                                         {"000", 3},
                                         {"000s", 3},
                                         {"'000", 3},
                                         {"'000s", 3},
                                         {"m", 6},
                                         {"mm", 6},
                                         {"mn", 6},
                                         {"b", 9},
                                         {"bn", 9}}) {
    if (unit != nullptr || !to_lower(rest).ends_with(ending)) continue;
    unit = find_unit(trim(rest.substr(0, rest.size() - std::string_view(ending).size())));
    if (unit != nullptr && !unit->is_money()) unit = nullptr;
    header.exponent = exponent;
  }
  if (unit == nullptr) return std::nullopt;
  header.unit = unit->symbol;
  return header;
}

std::optional<Header> with_bracketed_unit(std::string_view text) {
  const std::size_t open = text.find_last_of("([");
  const std::size_t close = text.find_first_of(")]", open);
  if (open == 0 || close == std::string_view::npos) return std::nullopt;
  std::optional<Header> header = read_unit_note(text.substr(open + 1, close - open - 1));
  if (!header) header = read_scaled_unit(text.substr(open + 1, close - open - 1));
  if (header->unit.empty() && header->exponent == 0) return std::nullopt;
  const std::string rest = header->name.empty() ? "" : fmt::format(" ({})", header->name);
  header->name = identifier_words(trim(text.substr(0, open))).append(rest).append(text.substr(close + 1));
  return header;
}

// "duration_min" is in minutes, and "price_min" is the least price.
bool is_measured_in(std::string_view name, std::string_view symbol) {
  const Unit* const unit = find_unit(symbol);
  if (unit == nullptr) return false;
  const std::string key = name_key(name);
  if (unit->dimension == "mass") return is_listed("measures mass", last_word(key));
  if (unit->dimension == "time") return is_listed("measures time", last_word(key));
  return unit->dimension == "length" && is_listed("measures length", last_word(key));
}

// "SqFt" and "kg" are their own unit.
std::optional<Header> as_unit_alone(std::string_view words) {
  if (words.size() < 2 || is_listed("also plain", to_lower(words))) return std::nullopt;
  std::optional<Header> header = read_unit_note(words);
  if (header) header->name = words;
  return header && !header->unit.empty() ? header : std::nullopt;
}

// "fee_cents", "Amount (in cents)". Whose cents they are, only pence say.
std::optional<Header> with_minor_unit(std::string_view text) {
  const std::string key = header_key(text);
  const std::string_view name = without_ending("minor unit", key);
  if (name.size() == key.size() || name.empty() || last_word(name) == "per") return std::nullopt;
  Header header = read_header(name, true);
  if (header.unit.empty() && key.ends_with("pence")) header.unit = "GBP";
  header.other_label.clear();
  header.exponent = -2;
  header.is_minor = true;
  return header;
}

// "price_usd", "Weight in kg", "Discount %", "Price, EUR".
std::optional<Header> with_trailing_unit(std::string_view words) {
  for (std::size_t gap = words.find_first_of(" /"); gap != std::string_view::npos;
       gap = words.find_first_of(" /", gap + 1)) {
    const std::string last = to_lower(words.substr(gap + 1));
    const bool is_lone_capital = last.size() == 1 && is_upper(words.back());  // "Vitamin C"
    if ((is_lone_capital || is_listed("also plain", last)) && !is_measured_in(words.substr(0, gap), last)) continue;
    // The capital of "dataGb" is the identifier's, and means no bits.
    const bool is_bytes = last.size() == 2 && last[1] == 'b' && contains("kmgt", last.substr(0, 1));
    std::optional<Header> header = read_unit_note(is_bytes ? to_upper(last) : std::string(words.substr(gap + 1)));
    if (!header || gap == 0 || (contains(last, ")") && !contains(last, "("))) continue;
    const std::string_view before = last_word(words.substr(0, gap));
    if (header->exponent != 0 && (is_per(before) || words[gap] == '/' || (parse_integer(before) && !is_year(before))))
      continue;
    header->name = words.substr(0, words.find_last_not_of(" ,-/", gap) + 1);
    header->other_label = words;
    return header;
  }
  return std::nullopt;
}

// Programs that want a letter first write "Y2019" or "X2019".
std::string period_in_header(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_of("0123456789"), text.size());
  if (is_year(text.substr(digits)) && is_listed("before a year", to_lower(text.substr(0, digits))))
    return std::string(text.substr(digits));
  return plain_period(text);
}

Header take_header_apart(std::string_view text, bool holds_numbers) {
  if (const std::size_t open = text.find(" ("); open != std::string_view::npos && text.ends_with(')') &&
                                                is_listed("around a header", to_lower(text.substr(0, open)))) {
    Header inner = take_header_apart(text.substr(open + 2, text.size() - open - 3), holds_numbers);
    if (inner.other_label.empty()) inner.other_label = text;
    if (!inner.name.empty() && !is_digit(inner.name[0])) return inner;
  }
  std::vector<std::string> parts;
  for (const std::string_view part : split(text, '_')) parts.push_back(identifier_words(part));
  const std::string words = contains(text, " ") ? identifier_words(text) : join(parts, " ");
  if (holds_numbers) {
    if (std::string period = period_in_header(text); !period.empty())
      return {.name = std::move(period), .other_label = words};
    if (std::optional<Header> header = with_minor_unit(text)) return std::move(*header);
    if (std::optional<Header> header = as_unit_alone(words)) return std::move(*header);
    if (std::optional<Header> header = with_bracketed_unit(text)) return std::move(*header);
    if (std::optional<Header> header = with_trailing_unit(words)) return std::move(*header);
  }
  return {.name = std::string(trim(words))};
}

Header header_over_numbers(std::string_view text) { return take_header_apart(text, true); }

}  // namespace

Header read_scaled_unit(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace_if(spaced, [](char c) { return contains("()[]_", {&c, 1}); }, ' ');
  spaced = replace_all(spaced, ", ", " ");
  if (std::optional<Header> header = read_unit_note(spaced)) return std::move(*header);
  std::vector<std::string_view> words = split_words(spaced);
  Header header{.exponent = take_header_scale(words)};
  // "current US$" and "chained 2012 dollars" are money, and "US$ per barrel" is more than that.
  const Unit* const last = words.size() > 1 ? find_unit(words.back()) : nullptr;
  if (last != nullptr && last->is_money() && is_listed("of prices", to_lower(words[0])) &&
      std::ranges::none_of(words, is_per)) {
    header.unit = last->symbol;
    words.pop_back();
    if (words.size() == 1 && is_listed("aside", to_lower(words[0]))) words.clear();
  }
  header.name = join(words, " ");
  return header;
}

bool is_unit_note(std::string_view text) { return find_unit(text) != nullptr || read_unit_note(text); }

Header read_header(std::string_view text, bool holds_numbers) {
  return holds_numbers ? remembered<header_over_numbers>(text) : take_header_apart(text, false);
}

namespace {

std::string drop_identifier_words(std::string_view header) {
  const std::string key = header_key(header);
  std::vector<std::string_view> words = split_words(key);
  while (!words.empty() && is_listed("identifier", words.back())) words.pop_back();
  return join(words, " ");
}

}  // namespace

std::string without_identifier_words(std::string_view header) { return remembered<drop_identifier_words>(header); }

bool has_identifier_word(std::string_view header) {
  return header.ends_with('#') || without_identifier_words(header) != header_key(header);
}

namespace {

std::string make_singular(std::string_view name) {
  static constexpr auto kEndings = std::to_array<std::pair<std::string_view, std::string_view>>({{"people", "person"},
                                                                                                 {"series", "series"},
                                                                                                 {"species", "species"},
                                                                                                 {"movies", "movie"},
                                                                                                 {"buses", "bus"},
                                                                                                 {"statuses", "status"},
                                                                                                 {"skus", "sku"},
                                                                                                 {"menus", "menu"},
                                                                                                 {"children", "child"},
                                                                                                 {"ies", "y"},
                                                                                                 {"sses", "ss"},
                                                                                                 {"shes", "sh"},
                                                                                                 {"ches", "ch"},
                                                                                                 {"xes", "x"},
                                                                                                 {"ss", "ss"},
                                                                                                 {"us", "us"},
                                                                                                 {"is", "is"},
                                                                                                 {"s", ""}});
  std::string key = header_key(name);
  for (const auto& [plural, singular] : kEndings) {
    if (key.ends_with(plural)) return key.substr(0, key.size() - plural.size()).append(singular);
  }
  return key;
}

}  // namespace

std::string singular_noun(std::string_view name) { return remembered<make_singular>(name); }

}  // namespace warrant::knowledge
