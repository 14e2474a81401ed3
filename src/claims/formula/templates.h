// lib/english/formulas.txt, as read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "claims/formula/operations.h"

namespace warrant::claims {

struct FormulaTemplate {
  struct Piece {
    enum class Kind : std::uint8_t { kWord, kArgument, kTable, kColumn, kName };
    Kind kind = Kind::kWord;
    std::string_view word;  // A comma is one too.
    std::size_t argument = 0;
  };

  const Operation* operation = nullptr;
  bool dated = false;
  bool denied = false;
  std::vector<Piece> pieces;
  std::size_t arguments = 0;
  bool has_table = false;

  [[nodiscard]] bool starts_with_argument() const { return pieces.front().kind == Piece::Kind::kArgument; }
  // It continues a phrase of its own sort: "... where ...", "... plus ...".
  [[nodiscard]] bool extends() const { return starts_with_argument() && operation->takes(0) == operation->gives; }
};

std::span<const FormulaTemplate> formula_templates();

// Whether a word in lower case comes straight after a place in some template, and so ends a name without quotes.
bool ends_a_bare_name(std::string_view word);

// The list `@name`.
std::span<const std::string_view> formula_words(std::string_view name);
// The place of `word` in that list, in any letter case.
std::optional<std::size_t> place_among(std::string_view name, std::string_view word);

}  // namespace warrant::claims
