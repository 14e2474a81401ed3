// Divides a sentence into clauses so that the grammar covers as much of it as it can.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reports/reading/grammar.h"

namespace warrant::reports {

struct Stretch {
  enum class Kind : std::uint8_t { kClause, kFiller, kUnread };

  Kind kind = Kind::kUnread;
  std::size_t begin = 0;
  Match match;  // Only `end` is set unless this is a clause.
  bool after_contrast = false;
};

std::vector<Stretch> segment(Chart& chart, std::size_t term_count);

// Whether words that were not read may change what the clauses beside them assert, as in "all tests pass, except on
// Windows". Judging such a clause alone could accuse an honest report.
bool is_qualified(Chart& chart, std::span<const Term> terms, std::span<const Stretch> segments);

// Whether `rule` matches anywhere in the range.
bool occurs(Chart& chart, std::string_view rule, std::size_t begin, std::size_t end);

}  // namespace warrant::reports
