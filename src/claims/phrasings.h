// What an operator teaches the verifier about their own domain's English, in a phrasings file:
//
//   Price: goes for, Y buys X
//   we: Northpeak
//   courtesy: happy camping
//
// The same file is their dictionary of the data; see claims/dictionary/notation.h.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"

namespace warrant::claims {

struct Phrasings {
  struct Wording {
    std::string relation;
    std::string phrase;
  };

  // What the operator says of one column. An empty member says nothing.
  struct ColumnNote {
    std::string table;  // Empty for a column of that header in any table.
    std::string header;
    std::string meaning;  // Words that are read in place of the header.
    std::string role;     // A name of ColumnRole, such as "status".
    std::string unit;
    int exponent = 0;       // -2 where the numbers are cents.
    std::string refers_to;  // A table.
    bool is_private = false;
    std::vector<std::pair<std::string, std::string>> codes;  // A coded value, and the words for it.
    std::string place;                                       // "file:line", for a mistake.
  };
  // A measure that is computed from columns: "margin" is "(revenue - cogs) / revenue".
  struct MeasureNote {
    std::string name;
    std::string expression;
    std::string place;
  };

  std::vector<Wording> wordings;
  std::vector<ColumnNote> column_lines;  // One for each line.
  std::vector<ColumnNote> columns;       // The same gathered, so that the first that fits a column says all about it.
  std::vector<MeasureNote> measures;
  std::vector<std::string> supplied_tables;  // They come with calls, so no file need have them.
  std::vector<std::string> courtesies;
  std::string speaker;  // Whom "we" and "our" mean.
  std::string text;     // All lines read so far, from which parse() gives the same again.

  // In a record that is older than dictionaries, `column width: ...` is a wording.
  enum class Lines : std::uint8_t { kAll, kWordingsOnly };

  // Adds the lines of one file. An error names `file`, the line and the cause.
  Result<void> parse(std::string_view lines, std::string_view file, Lines kinds = Lines::kAll);
};

Result<Phrasings> load_phrasings(const std::vector<std::filesystem::path>& files);

}  // namespace warrant::claims
