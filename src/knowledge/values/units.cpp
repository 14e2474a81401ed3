#include "knowledge/values/units.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>

#include "base/embedded.h"
#include "base/text.h"
#include "knowledge/names.h"

namespace warrant::knowledge {
namespace {

using Units = std::span<const Unit* const>;

constexpr std::size_t kLongestUnitName = 48;

double table_number(std::string_view text) {
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// The listed units, and those composed from them: "square miles", "mg/kg", "USD per month".
class UnitTable {
 public:
  UnitTable() {
    for (const std::string_view line : split(embedded("lib/knowledge/units.tsv"), '\n')) {
      if (line.empty() || line[0] == '#') continue;
      const std::vector<std::string_view> cells = split(line, '\t');
      const Unit& unit = units_.emplace_back(Unit{cells[0], cells[1], table_number(cells[2]), table_number(cells[3])});
      add_spelling(unit.symbol, unit);
      if (cells.size() < 5) continue;
      for (const std::string_view spelling : split(cells[4], ',')) add_spelling(spelling, unit);
    }
  }

  Units find(std::string_view text) {
    if (const Units units = listed_or_power(text); !units.empty()) return units;
    const std::string words = spelled_out(text);
    if (const Units units = listed_or_power(words); !units.empty()) return units;
    if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
      return quotient(trim(text.substr(0, slash)), trim(text.substr(slash + 1)));
    }
    constexpr std::string_view kPer = " per ";
    const std::size_t per = to_lower(words).find(kPer);
    if (per == std::string::npos) return {};
    return quotient(words.substr(0, per), words.substr(per + kPer.size()));
  }

 private:
  using Spellings = std::unordered_map<std::string, std::vector<const Unit*>>;

  void add_spelling(std::string_view spelling, const Unit& unit) {
    exact_[std::string(spelling)].push_back(&unit);
    // A lone letter keeps its case: 5 M is not five metres.
    if (spelling.size() > 1) any_case_[to_lower(spelling)].push_back(&unit);
  }

  static std::string spelled_out(std::string_view text) {
    std::string words = identifier_words(text);
    std::ranges::replace(words, '-', ' ');
    std::erase(words, '.');
    return words;
  }

  Units listed(std::string_view text) const {
    if (const auto found = exact_.find(std::string(text)); found != exact_.end()) {
      return found->second;
    }
    const std::string lower = to_lower(text);
    for (const std::string_view ending : {"", "s", "es"}) {
      if (!lower.ends_with(ending) || (!ending.empty() && lower.size() < ending.size() + 3)) continue;
      const auto found = any_case_.find(lower.substr(0, lower.size() - ending.size()));
      if (found == any_case_.end()) continue;
      // "mw" could be a milliwatt or a megawatt, and guessing would be wrong by a billion.
      const bool unclear = lower == "mw";
      return unclear ? Units() : Units(found->second);
    }
    return {};
  }

  Units listed_or_power(std::string_view text) {
    struct Affix {
      std::string_view text;
      int power;
    };
    static constexpr std::array<Affix, 4> kPrefixes = {{{"square ", 2}, {"sq ", 2}, {"cubic ", 3}, {"cu ", 3}}};
    static constexpr std::array<Affix, 7> kSuffixes = {
        {{"²", 2}, {"^2", 2}, {"2", 2}, {" squared", 2}, {"³", 3}, {"^3", 3}, {"3", 3}}};
    if (const Units units = listed(text); !units.empty()) return units;
    const std::string lower = to_lower(text);
    for (const auto& [prefix, power] : kPrefixes) {
      if (lower.starts_with(prefix)) return raised(text.substr(prefix.size()), power);
    }
    for (const auto& [suffix, power] : kSuffixes) {
      if (lower.ends_with(suffix)) return raised(text.substr(0, text.size() - suffix.size()), power);
    }
    return {};
  }

  Units raised(std::string_view text, int power) {
    const Units units = listed(text);
    if (units.empty() || units[0]->dimension != "length") return {};
    return composed(std::string(units[0]->symbol) + (power == 2 ? "²" : "³"), power == 2 ? "area" : "volume",
                    std::pow(units[0]->scale, power));
  }

  Units quotient(std::string_view above, std::string_view below) {
    static constexpr std::array<std::string_view, 5> kPhysical = {"length/time", "mass/volume", "data/time",
                                                                  "people/area", "volume/time"};
    const Units tops = listed_or_power(above);
    const Units bottoms = listed_or_power(below);
    if (tops.empty() || bottoms.empty()) return {};
    const Unit& top = *tops[0];
    const Unit& bottom = *bottoms[0];
    std::string_view per = bottom.symbol;
    if (per.size() > 3 && per.ends_with('s')) per.remove_suffix(1);
    const std::string symbol = fmt::format("{}/{}", top.symbol, per);
    const std::string physical = fmt::format("{}/{}", top.dimension, bottom.dimension);
    if (std::ranges::count(kPhysical, physical) != 0) {
      return composed(symbol, physical, top.scale / bottom.scale);
    }
    // A price per month is no price per year, nor a dose per day a dose per hour.
    return composed(symbol, top.is_money() ? symbol : fmt::format("{}/{}", top.dimension, per), top.scale);
  }

  Units composed(const std::string& symbol, const std::string& dimension, double scale) {
    if (const auto found = exact_.find(symbol); found != exact_.end()) return found->second;
    const std::scoped_lock lock(mutex_);
    const auto [entry, added] = composed_.try_emplace(symbol);
    Composed& made = entry->second;
    if (added) {
      made.dimension = dimension;
      made.unit = {entry->first, made.dimension, scale, 0};
      made.address = &made.unit;
    }
    return {&made.address, 1};
  }

  struct Composed {
    std::string dimension;
    Unit unit;
    const Unit* address = nullptr;
  };

  std::deque<Unit> units_;
  Spellings exact_;
  Spellings any_case_;
  std::mutex mutex_;
  std::map<std::string, Composed> composed_;
};

}  // namespace

std::span<const Unit* const> units_named(std::string_view text) {
  if (text.empty() || text.size() > kLongestUnitName) return {};
  static UnitTable table;
  return table.find(text);
}

const Unit* find_unit(std::string_view text) {
  const Units units = units_named(text);
  return units.empty() ? nullptr : units[0];
}

std::optional<double> convert(double amount, const Unit& from, const Unit& to) {
  if (from.symbol == to.symbol) return amount;
  if (from.dimension != to.dimension || from.is_money()) return std::nullopt;
  return (amount * from.scale + from.offset - to.offset) / to.scale;
}

}  // namespace warrant::knowledge
