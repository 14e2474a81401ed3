// Exact decimal numbers, so that 0.1 + 0.2 and eighteen-digit identifiers compare as written.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warrant::knowledge {

// digits x 10^exponent. Trailing zeros are kept: 34.50 is {3450, -2}, which states its precision.
struct Decimal {
  std::int64_t digits = 0;
  int exponent = 0;

  // Reads "-12.50" or "1.5e3". A number of more than 18 significant digits is not read.
  static std::optional<Decimal> parse(std::string_view text);

  [[nodiscard]] double to_double() const;
  [[nodiscard]] std::string to_string() const;
  [[nodiscard]] bool is_integer() const;

  // By value: 34.5 equals 34.50.
  friend std::strong_ordering operator<=>(const Decimal& left, const Decimal& right);
  friend bool operator==(const Decimal& left, const Decimal& right) { return std::is_eq(left <=> right); }
};

// Which mark parts the fraction from the whole. The other one, a space or an apostrophe may group.
enum class DecimalMark : std::uint8_t { kPoint, kComma };

// Reads a number as people write it: "1,249.00", "1.249,00", "1 249", "12,34,567", "−3".
std::optional<Decimal> parse_number(std::string_view text, DecimalMark mark = DecimalMark::kPoint);

}  // namespace warrant::knowledge
