// The evaluation of one formula. Its three sorts are in sets.cpp, values.cpp with aggregates.cpp, and claims.cpp.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "claims/evaluation/cells.h"
#include "claims/evaluation/column_store.h"
#include "claims/evaluation/datum.h"
#include "claims/evaluation/judge.h"

namespace warrant::claims::evaluation {

struct Set {
  std::vector<Member> sure;
  std::vector<Member> maybe;
  std::uint64_t unlisted = 0;  // So many more may belong, or kUnbounded.
  Doubt doubt;                 // Why there are any but the sure.

  // Of a top: it has a member even if none is sure, and these are known not to be among the unlisted.
  bool inhabited = false;
  std::vector<Member> ruled_out;

  [[nodiscard]] bool is_certain() const { return maybe.empty() && unlisted == 0; }
  void admit_unlisted(std::uint64_t more, const Doubt& why) {
    unlisted = more > kUnbounded - unlisted ? kUnbounded : unlisted + more;
    if (!doubt && more != 0) doubt = why;
  }
};
using SetPtr = std::shared_ptr<const Set>;

struct Group {
  Datum key;
  std::shared_ptr<Set> members;
};

struct Decision {
  Truth truth = Truth::kUnknown;
  Doubt doubt;  // Unless it is true or false.
};

inline Decision undecided(const Doubt& doubt) { return {doubt.truth(), doubt}; }

// A formula with what has been worked out about it.
struct Node {
  explicit Node(const Formula& source);

  const Formula& formula;
  std::vector<Node> args;
  bool varies = false;  // With the current member. What does not is worked out once.
  SetPtr set;
  std::unique_ptr<Datum> datum;  // Or, for a cell of a column of numbers, a pattern for them all.
  std::optional<Decision> decision;

  // The one column of the current row on which it depends, if there is just one: equal cells then decide it alike.
  const Column* depends_on = nullptr;
  const ColumnArray* array = nullptr;
  std::size_t visits = 0;
  std::vector<Truth> by_code;

  [[nodiscard]] Op op() const { return formula.op; }
};

class Run {
 public:
  Run(const Catalog& catalog, const ColumnStore& columns, Circumstances& circumstances);

  SetPtr set(Node& node, Member current);
  Datum value(Node& node, Member current);
  Decision decide(Node& node, Member current);

  // The several values of a cell, or else the value itself.
  std::vector<Datum> each_of(const Datum& value);
  // Why a value of a graph cannot be the literal of this kIs or kIsA, if the axioms say so.
  std::optional<knowledge::Conflict> refutation(TermId subject, TermId predicate, const Literal& literal);

  // What things cost, in steps of about the same time.
  static constexpr std::uint64_t kValueSteps = 4;
  static constexpr std::uint64_t kLookUpSteps = 30;
  static constexpr std::uint64_t kRefutationSteps = 2000;
  // Past the limit every result is void, and is given at once.
  bool spend(std::uint64_t steps) { return (circumstances_.steps += steps) <= kFormulaSteps.value; }
  [[nodiscard]] bool is_exhausted() const { return circumstances_.steps > kFormulaSteps.value; }
  [[nodiscard]] const Group& group(Member member) const { return groups_[member.group]; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const knowledge::Knowledge& knowledge() const { return knowledge_; }
  [[nodiscard]] const ColumnStore& columns() const { return columns_; }
  [[nodiscard]] const CellReader& cells() const { return cells_; }
  [[nodiscard]] unsigned allowances() const { return allowances_; }
  [[nodiscard]] const knowledge::Unit* assumed_unit() const { return assumed_unit_; }

 private:
  // The values of some members as numbers that sort as they do, all in the unit of `first`.
  struct Measured {
    Datum first;
    std::vector<Member> unknown;
    Doubt doubt;
  };
  using Ranked = std::vector<std::pair<Rational, Member>>;

  const ColumnArray* array_for(Node& node, const Column& column, std::size_t visits = 1);

  Set set_anew(Node& node, Member current);
  Set named(Node& node);
  Set filter(Node& node, Member current);
  std::optional<Set> candidates(Node& filter);
  Set follow(Node& node, Member current);
  Set grouped(Node& node, Member current);
  Set top(Node& node, Member current);
  SetPtr rows_in(Member member);

  Datum value_anew(Node& node, Member current);
  Datum cell_of(Node& node, Member member);
  Datum agreed_cell(Node& node, const Set& members, Member current);
  Datum arithmetic(Node& node, Member current);
  Datum operand(Node& node, Member current);
  Datum aggregate(Node& node, Member current);
  Datum extreme(Node& node, const Set& members, Member current);
  Datum rank(Node& node, Member current);
  void expect_visits(Node& each, std::size_t visits);
  void measure(Node& each, std::span<const Member> members, Measured& measured, const auto& visit);

  Decision decide_anew(Node& node, Member current);
  Decision compare(Node& node, Member current);
  Match compare_with_literal(const Datum& value, const Literal& literal, Bound bound);
  Match compare_values(const Datum& left, const Datum& right, Bound bound);
  Decision filled(Node& node, Member current);
  Decision state(Node& node, Member current);
  Decision instance(Node& node, Member current);
  Decision connect(Node& node, Member current);
  Decision deny(Node& node, Member current);
  Decision quantify(Node& node, Member current);
  Decision the_one(Node& node, Member current);
  bool is_ruled_out(Node& claim, const Set& members);

  const Catalog& catalog_;
  const knowledge::Knowledge& knowledge_;
  const ColumnStore& columns_;
  Circumstances& circumstances_;
  CellReader cells_;
  std::deque<Group> groups_;
  unsigned allowances_ = 0;
  const knowledge::Unit* assumed_unit_ = nullptr;
};

// The two sides of a comparison, with a literal on the right if it has one.
struct Sides {
  Node& subject;
  Node& object;
  Bound bound;
};
Sides sides_of(Node& comparison);

bool is_comparison(Op op);

}  // namespace warrant::claims::evaluation
