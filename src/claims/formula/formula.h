// What a sentence is read as: a small query that nests. The reader makes formulas and the evaluator gives them values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "claims/formula/stated_value.h"
#include "claims/verdict.h"
#include "knowledge/fact.h"

namespace warrant::claims {

struct Table;
struct Column;

// Each comment gives the arguments. A claim or value that stands "for each" is evaluated with each member of the set
// in turn as the current one. A member is a row, a thing of a graph, or a group of rows.
enum class Op : std::uint8_t {
  // Sets.
  kRows,       // `table`: all its rows.
  kNamed,      // `literal`: the things with that name, within `table` if there is one.
  kInstances,  // `literal`: what a graph knows to be of that class. There may be more.
  kFilter,     // (set, claim for each)
  kJoin,       // `column`, (set?): what the cells of that set, or of the current member, refer to.
  kReferring,  // `column`, (set?): what refers to that set, or to the current member, in this column.
  kGroup,      // `column`, (set): one group for each value of the column.
  kMembers,    // The rows of the current group.
  kTop,        // (set, value for each, count?): those with the highest values, one by default, and any that tie.
  kBottom,     // Likewise with the lowest.

  // Values.
  kLiteral,     // `literal`
  kCell,        // `column`, (set?): of the current member, or the value on which all of the set agree.
  kSelf,        // The current member: its thing, or the value by which it was grouped.
  kNow,         // Today.
  kCount,       // (set)
  kSum,         // (set, value for each)
  kMean,        // Likewise.
  kMedian,      // Likewise.
  kMin,         // Likewise.
  kMax,         // Likewise.
  kPlus,        // (value, value, ...)
  kDifference,  // (a, b): a - b. Two dates or times give the time between them.
  kProduct,     // (a, b)
  kRatio,       // (a, b): a / b
  kChange,      // (before, after): the growth, in percent.
  kShare,       // (part, whole), in percent.
  kAbsolute,    // (value)
  kRank,    // (set, value for each, claim for each): the place, from the highest, of the member that fits the claim.
  kRankUp,  // Likewise from the lowest.

  // Claims.
  kIs,       // (a, b). A literal may carry a bound, such as "under 5 kg". One of a cell's several values is enough.
  kBelow,    // (a, b)
  kAbove,    // (a, b)
  kAtMost,   // (a, b)
  kAtLeast,  // (a, b)
  kFilled,   // (cell): it holds something. In a table this is never unknown.
  kInState,  // (cell, literal): the status is that one, in any of its words.
  kReached,  // (cell, literal): the status is that one, or one that only comes after it.
  kIsA,      // `literal`: the current member is of that class.
  kAnd,      // (claim, ...)
  kOr,       // (claim, ...)
  kNot,      // (claim)
  kKnown,    // (claim): true if the claim is, and otherwise unknown. For words too loose to be called false.
  kEvery,    // (set, claim for each). Unknown for an empty set.
  kSome,     // (set, claim for each?)
  kThe,      // (set, claim for each): of the one that is meant. Ambiguous if the members differ; unknown with none.
};

// Exactly one of a text, a number or date, and a yes or no; but "2014" may be a text and a number at once.
struct Literal {
  std::string text;                      // The knowledge's spelling where `terms` has one, and otherwise the claim's.
  std::vector<knowledge::TermId> terms;  // What the knowledge calls so. Empty for a name that it lacks.
  std::optional<StatedValue> value;
  std::optional<bool> flag;  // A number above zero counts as yes, and "none" as no.
  TextSpan span;             // Where the claim says it, for a correction. Empty if it does not.
};

struct Formula {
  Op op = Op::kLiteral;
  std::vector<Formula> args;
  const Table* table = nullptr;
  const Column* column = nullptr;
  Literal literal;
};

template <typename... Formulas>
Formula formula(Op op, Formulas&&... args) {
  Formula made{.op = op};
  made.args.reserve(sizeof...(args));
  (made.args.push_back(std::forward<Formulas>(args)), ...);
  return made;
}

template <typename... Formulas>
Formula formula(Op op, const Column* column, Formulas&&... args) {
  Formula made = formula(op, std::forward<Formulas>(args)...);
  made.column = column;
  return made;
}

inline Formula rows_of(const Table& table) { return {.op = Op::kRows, .table = &table}; }
inline Formula literal_of(Literal literal) { return {.literal = std::move(literal)}; }

}  // namespace warrant::claims
