#include "knowledge/tables/header.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/values/units.h"

namespace warrant::knowledge {
namespace {

constexpr auto kIdentifierWords = std::to_array<std::string_view>(
    {"id",   "identifier", "key", "code", "sku",  "no",   "nr",     "num",    "number",       "ref",   "reference",
     "isbn", "ean",        "upc", "gtin", "uuid", "slug", "symbol", "ticker", "abbreviation", "alias", "serial"});

// "Discovery year" holds a year and "Price min" a price, though both end like a unit.
constexpr auto kCalendarWords = std::to_array<std::string_view>({"year", "month", "week", "day", "hour"});
constexpr auto kAlsoPlainWords = std::to_array<std::string_view>(
    {"in",       "min",       "second",      "st",  "bar",  "mo",         "degree", "people",   "person",
     "resident", "residents", "inhabitants", "try", "rand", "percentage", "stone",  "foot",     "yard",
     "au",       "pa",        "ha",          "db",  "hr",   "cc",         "bit",    "calories", "ton"});

int take_header_scale(std::vector<std::string_view>& words) {
  static constexpr auto kScales = std::to_array<std::pair<std::string_view, int>>({{"thousand", 3},
                                                                                   {"thousands", 3},
                                                                                   {"000", 3},
                                                                                   {"000s", 3},
                                                                                   {"million", 6},
                                                                                   {"millions", 6},
                                                                                   {"mn", 6},
                                                                                   {"billion", 9},
                                                                                   {"billions", 9},
                                                                                   {"bn", 9}});
  for (const auto& [word, exponent] : kScales) {
    const std::string_view wanted = word;
    if (std::erase_if(words, [&](std::string_view each) { return name_key(each) == wanted; }) != 0) return exponent;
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
  if (std::ranges::count(kCalendarWords, to_lower(rest)) != 0) return std::nullopt;
  const Unit* unit = find_unit(rest);
  if (unit == nullptr) unit = find_unit(to_lower(rest));
  for (const auto& [ending, exponent] : {std::pair{"k", 3}, {"000", 3}, {"m", 6}, {"bn", 9}}) {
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
  if (header) header->name = identifier_words(trim(text.substr(0, open))).append(text.substr(close + 1));
  return header;
}

// "price_usd", "Weight in kg", "Discount %", "Price, EUR".
std::optional<Header> with_trailing_unit(std::string_view words) {
  for (std::size_t gap = words.find_first_of(" /"); gap != std::string_view::npos;
       gap = words.find_first_of(" /", gap + 1)) {
    const std::string last = to_lower(words.substr(gap + 1));
    const bool is_lone_capital = last.size() == 1 && is_upper(words.back());  // "Vitamin C"
    if (is_lone_capital || std::ranges::count(kAlsoPlainWords, last) != 0) continue;
    std::optional<Header> header = read_unit_note(words.substr(gap + 1));
    if (!header || gap == 0) continue;
    header->name = words.substr(0, words.find_last_not_of(" ,-/", gap) + 1);
    header->other_label = words;
    return header;
  }
  return std::nullopt;
}

}  // namespace

Header read_header(std::string_view text, bool holds_numbers) {
  const std::string words = identifier_words(text);
  if (holds_numbers) {
    if (std::optional<Header> header = with_bracketed_unit(text)) return std::move(*header);
    if (std::optional<Header> header = with_trailing_unit(words)) return std::move(*header);
  }
  return {.name = std::string(trim(words))};
}

std::string without_identifier_words(std::string_view header) {
  const std::string key = name_key(identifier_words(header));
  std::vector<std::string_view> words = split_words(key);
  while (!words.empty() && std::ranges::count(kIdentifierWords, words.back()) != 0) words.pop_back();
  return join(words, " ");
}

bool has_identifier_word(std::string_view header) {
  return header.ends_with('#') || without_identifier_words(header) != name_key(identifier_words(header));
}

std::string singular_noun(std::string_view name) {
  static constexpr auto kEndings = std::to_array<std::pair<std::string_view, std::string_view>>({{"people", "person"},
                                                                                                 {"series", "series"},
                                                                                                 {"species", "species"},
                                                                                                 {"movies", "movie"},
                                                                                                 {"ies", "y"},
                                                                                                 {"sses", "ss"},
                                                                                                 {"shes", "sh"},
                                                                                                 {"ches", "ch"},
                                                                                                 {"xes", "x"},
                                                                                                 {"ss", "ss"},
                                                                                                 {"us", "us"},
                                                                                                 {"is", "is"},
                                                                                                 {"s", ""}});
  std::string key = name_key(identifier_words(name));
  for (const auto& [plural, singular] : kEndings) {
    if (key.ends_with(plural)) return key.substr(0, key.size() - plural.size()).append(singular);
  }
  return key;
}

}  // namespace warrant::knowledge
