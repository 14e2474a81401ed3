// A table by its columns, from the moment that its header is known until its facts are stated.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "knowledge/fact.h"
#include "knowledge/tables/cells.h"
#include "knowledge/tables/grid.h"
#include "knowledge/tables/header.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {

struct SheetColumn {
  std::string written;  // The header as it stands. Empty for a column that is left out.
  Cells cells;
  std::string foreign_key;    // The table that it is declared to refer to.
  bool is_inherited = false;  // Not the rows' own: it only lends them the currency that stood beside them.

  // From type_columns().
  Header header;
  Value::Kind kind = Value::Kind::kText;
  DecimalMark mark = DecimalMark::kPoint;
  DateOrder order = DateOrder::kDayFirst;
  int first_year = kPosixFirstYear;  // For years of two digits.
  std::size_t filled = 0;
  std::size_t distinct = 0;
  std::string inferred;
  bool is_scaled = false;  // By a title.

  [[nodiscard]] bool has_lists() const { return !cells.items().empty(); }
  [[nodiscard]] bool is_unique() const { return distinct == filled && !has_lists(); }
};

struct Keys {
  std::vector<std::uint32_t> name;  // Joined, their cells are the row's name.
  std::vector<std::uint32_t> ids;   // Each of these names the row too, as a SKU does.
  bool is_guess = false;            // Only their place and their values speak for these columns.
  bool lists_pairs = false;         // Two columns, where a name has a row for each of its values.
  std::vector<std::string> nouns;   // The likeliest first.
};

struct Sheet {
  // The rows from `first_row` on come from another file.
  struct Run {
    std::uint32_t first_row = 0;
    std::size_t file = 0;
  };

  std::vector<Run> files;
  std::string part;
  std::string title;
  std::vector<std::string> captions;  // The lines above the header and below the rows.
  char delimiter = 0;
  std::vector<std::string> notes;
  bool is_stored = false;            // As in Grid.
  std::vector<std::uint32_t> lines;  // One for each row.
  std::vector<SheetColumn> columns;

  // Of rows that sum or compare others.
  bool has_totals = false;        // Some were taken out from among the rows.
  bool repeats_whole = false;     // It breaks one total down in several ways, so that its rows overlap.
  std::vector<Row> named_totals;  // Those taken out that say what they are, until the rows have their keys.
  std::vector<bool> is_total;     // Then one for each row, or none.

  // Of records, as JSON has them.
  std::string path;                        // The members that lead to them.
  bool is_records = false;                 // Files of one kind are joined.
  bool complete = true;                    // False for a page of results.
  std::size_t total = 0;                   // The rows of all pages, if a page says so.
  std::uint32_t parent = kAbsent;          // The sheet in whose rows these were nested.
  std::vector<std::uint32_t> parent_rows;  // One for each row.
  bool complete_within_parent = true;      // Whether each row of the parent has all its rows here.

  // Of a call's own knowledge.
  bool is_supplied = false;
  bool has_keys = false;                           // A few rows of a large table, which could not show its keys.
  std::map<std::uint32_t, std::uint32_t> updates;  // A row that holds newer cells, and the row whose they are.

  bool counts_minor_units = false;
  Keys keys;
  std::vector<TermId> things;  // One for each row.

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(lines.size()); }
  [[nodiscard]] bool is_apart(std::uint32_t row) const { return row < is_total.size() && is_total[row]; }
  [[nodiscard]] std::string_view noun() const { return keys.nouns.empty() ? std::string_view("row") : keys.nouns[0]; }
};

}  // namespace warrant::knowledge
