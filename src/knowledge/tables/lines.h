// What a line of a table looks like, before anything is known of its columns.
#pragma once

#include <cstddef>
#include <string_view>

#include "knowledge/tables/grid.h"

namespace warrant::knowledge {

// With either decimal mark, and with or without a unit.
bool is_amount(std::string_view text);
// An amount or a date.
bool is_figure(std::string_view text);
bool is_year(std::string_view text);
// Neither a figure nor a sign that one is missing.
bool is_wording(std::string_view text);

// Whether an empty line parts the two.
bool follows_gap(const Row& before, const Row& row);
bool repeats(const Row& row, const Row& other);

// Words, or words and then periods.
bool could_be_header(const Row& row);
// How many cells of `row` stand over a figure.
std::size_t count_over_figures(const Row& row, const Row& below);
// Whether some column after the first has a figure in both.
bool share_figures(const Row& row, const Row& other);

// "-----" or "=====" in each cell.
bool is_rule(const Row& row);
// A rule, "Source: ...", "(12 rows)", a footnote or a sentence.
bool opens_notes(std::string_view text);

}  // namespace warrant::knowledge
