// Which century a year of two digits lies in. The header decides, since the day of loading must not.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>

namespace warrant::knowledge {

// Those of one column.
class ShortYears {
 public:
  // `value` is the cell's, as Cells numbers it.
  void add(int year, std::uint32_t value) { values_.try_emplace(year % 100, value); }

  // A value whose year may well lie in either century, or kAbsent.
  [[nodiscard]] std::uint32_t doubtful(std::string_view header) const;
  // The first of the hundred years in which they lie, or most likely do.
  [[nodiscard]] static int first_year(std::string_view header);

 private:
  std::map<int, std::uint32_t> values_;
};

}  // namespace warrant::knowledge
