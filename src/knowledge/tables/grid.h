// A table as a reader found it, before anything is inferred.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace warrant::knowledge {

// Trimmed, with its inner white space joined.
std::string tidy_text(std::string_view text);

struct Cell {
  std::string text;
  std::uint32_t column = 0;
  std::uint32_t line = 0;
  bool is_typed = false;  // The file held a number, so `text` has a point whatever the locale.
};

struct Row {
  std::uint32_t line = 0;
  std::uint32_t fields = 0;  // In a delimited file, empty ones included. Otherwise 0.
  std::uint32_t breaks = 0;  // The line breaks within its fields.
  std::vector<Cell> cells;   // The filled ones.

  // Adds nothing if nothing is left of the tidied text.
  void add(std::uint32_t column, std::string_view text, bool is_typed = false);
  [[nodiscard]] std::string_view text(std::uint32_t column) const;
  [[nodiscard]] bool is_comment() const;
};

// "N/A", "TBD" and the like.
bool says_unknown(std::string_view text);
// The same, but only among numbers or dates. Among text, NA is Namibia and None an answer.
bool says_no_value(std::string_view text);
// The same, but only among numbers: "x", "***", "suppressed".
bool withholds_figure(std::string_view text);

struct Grid {
  std::string part;
  std::vector<Row> rows;      // None is empty.
  bool header_first = false;  // Otherwise titles may come before it.
  bool is_stored = false;     // In a database, where an empty cell is never left so for the eye.
  bool has_header = false;    // It is known to have one, however much that looks like data.
  char delimiter = 0;
  std::map<std::uint32_t, std::string> foreign_keys;  // The table that a column refers to.
  std::vector<std::string> notes;
  std::function<Result<Row>()> more;  // Gives the rows after `rows`, and then empty ones.
};

}  // namespace warrant::knowledge
