// A spreadsheet stores dates, percentages and money as bare numbers, and only the cell's format
// tells them apart.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warrant::knowledge {

struct NumberFormat {
  enum class Kind : std::uint8_t { kPlain, kPercent, kDate, kMonth, kTime, kElapsed };

  Kind kind = Kind::kPlain;
  std::string unit;
  int decimals = -1;          // As many as are shown, or -1 for all.
  int thousands = 0;          // How often the number is shown divided by 1000.
  bool shows_parts = false;   // Of elapsed time: there is more than the first field.
  std::size_t padded_to = 0;  // 5 for "00000", as postal codes are kept.

  // `code` is empty for a format that is built in (ECMA-376 part 1, 18.8.30).
  static NumberFormat from(int id, std::string_view code);

  // The stored number as a CSV file would hold it.
  [[nodiscard]] std::string spell(std::string_view stored, bool counts_from_1904) const;
};

}  // namespace warrant::knowledge
