// Terms, facts and the evidence for them: the vocabulary that all of knowledge/ shares.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warrant::knowledge {

// A thing, a relation or a literal. Ids mean nothing outside the Knowledge that gave them.
enum class TermId : std::uint32_t {};
enum class FactId : std::uint32_t {};

// Matches every term in a pattern, and stands for "none" elsewhere.
inline constexpr TermId kAny{0xFFFFFFFF};
// The id of a fact that is not stored, but found by walking a transitive relation.
inline constexpr FactId kWalked{0xFFFFFFFF};

struct Triple {
  TermId subject = kAny;
  TermId predicate = kAny;
  TermId object = kAny;

  friend auto operator<=>(const Triple&, const Triple&) = default;
};

struct Fact : Triple {
  FactId id = kWalked;
};

// Where something was stated. The views live as long as the knowledge.
struct Origin {
  std::string_view source;  // The file's name without its folder, or a remote source's address.
  std::uint32_t line = 0;   // From 1. A row number in a workbook or database; 0 when remote.
  std::string_view part;    // The sheet, database table or heading, if any.
};

// Why something holds. Premises come before the steps that use them; the last is the conclusion.
struct Derivation {
  struct Step {
    Triple triple;                        // All kAny in the last step of a contradiction.
    std::string rule;                     // Empty when stated; else "prp-trp", "cax-sco", or an operator's "file:line".
    std::vector<std::uint32_t> premises;  // Indexes into `steps`.
    Origin origin;                        // Of a stated fact.
    bool assumed = false;                 // The triple that a refutation supposes.
  };
  std::vector<Step> steps;
};

// Facts that cannot all be true.
struct Conflict {
  std::string rule;         // "prp-fp", "cax-dw", "table-cell", ...
  std::string reason;       // For people: "a functional property has two values".
  std::vector<Fact> facts;  // The stated facts that clash, without the axioms.
  Derivation derivation;    // The whole argument, axioms included.
};

}  // namespace warrant::knowledge
