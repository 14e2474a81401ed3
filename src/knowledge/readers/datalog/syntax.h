// The operator's Datalog as written, before its names are looked up. docs/reasoning.md has the
// notation.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace warrant::knowledge::datalog {

struct Word {
  enum class Kind : std::uint8_t { kVariable, kName, kString, kNumber, kIri };

  Kind kind = Kind::kName;
  std::string text;
};

// With one argument the predicate is a class, and with two a relation.
struct Literal {
  Word predicate;
  std::vector<Word> arguments;
};

struct Comparison {
  Word left;
  std::string sign;
  Word right;
};

struct Clause {
  std::uint32_t line = 0;
  std::optional<Literal> head;  // With none, the body must never hold.
  std::vector<Literal> body;
  std::vector<Comparison> comparisons;
};

Result<std::vector<Clause>> parse(std::string_view text);

}  // namespace warrant::knowledge::datalog
