#include "knowledge/tables/short_years.h"

#include <algorithm>
#include <array>

#include "knowledge/tables/cells.h"
#include "knowledge/tables/words.h"
#include "knowledge/values/date.h"

namespace warrant::knowledge {
namespace {

struct Centuries {
  std::string_view words;  // The list that the header has a word of.
  int first_year;
  int first_doubtful;
  int last_doubtful;
};

// A lease that ends in "55" ends in 2055, and whoever was hired in "55" was hired in 1955.
constexpr auto kByHeader = std::to_array<Centuries>({{"birth", 1930, 20, 29},
                                                     {"to come", kPosixFirstYear, 69, 89},
                                                     {"long ago", 1930, 0, 29},
                                                     {"past", 1940, 100, 100}});
constexpr Centuries kAnyTime{"", kPosixFirstYear, 40, 68};

const Centuries& centuries_under(std::string_view header) {
  const std::string key = header_key(header);
  const auto* const found =
      std::ranges::find_if(kByHeader, [&](const Centuries& each) { return has_listed_word(each.words, key); });
  return found == kByHeader.end() ? kAnyTime : *found;
}

}  // namespace

std::uint32_t ShortYears::doubtful(std::string_view header) const {
  if (values_.empty()) return kAbsent;
  const Centuries& centuries = centuries_under(header);
  const auto first = values_.lower_bound(centuries.first_doubtful);
  return first != values_.end() && first->first <= centuries.last_doubtful ? first->second : kAbsent;
}

int ShortYears::first_year(std::string_view header) { return centuries_under(header).first_year; }

}  // namespace warrant::knowledge
