// Units of measure and currencies. The table itself is lib/knowledge/units.tsv.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace warrant::knowledge {

struct Unit {
  std::string_view symbol;     // "kg", "USD", "km/h", "%"
  std::string_view dimension;  // "mass", "length", "time", "money", "ratio", ...
  double scale = 1;            // In the dimension's base unit: amount * scale + offset.
  double offset = 0;

  [[nodiscard]] bool is_money() const { return dimension == "money"; }
};

// Every unit that a symbol or name can mean, the likeliest first: "pounds" is lb or GBP, and "$"
// is any dollar. Names may be plural and in any case; "square kilometres" and "km²" both work.
std::span<const Unit* const> units_named(std::string_view text);

// The likeliest of units_named(), or null.
const Unit* find_unit(std::string_view text);

// Nothing when the dimensions differ. One currency never converts to another.
std::optional<double> convert(double amount, const Unit& from, const Unit& to);

}  // namespace warrant::knowledge
