#include "claims/formula/operations.h"

#include <algorithm>

#include "base/text.h"

namespace warrant::claims {
namespace {

constexpr auto kOperations = [] {
  using enum FormulaSort;
  using enum Operation::Head;
  return std::to_array<Operation>({
      {Op::kRows, "rows", kSet, kTable},
      {Op::kNamed, "named", kSet, kName},
      {Op::kInstances, "instances", kSet, kName},
      {Op::kFilter, "filter", kSet, kNone, 2, 2, "sC"},
      {Op::kJoin, "join", kSet, kColumn, 0, 1, "s"},
      {Op::kReferring, "referring", kSet, kColumn, 0, 1, "s"},
      {Op::kGroup, "group", kSet, kColumn, 1, 1, "s"},
      {Op::kMembers, "members", kSet},
      {Op::kTop, "top", kSet, kNone, 2, 3, "sVv"},
      {Op::kBottom, "bottom", kSet, kNone, 2, 3, "sVv"},
      {Op::kLiteral, "literal", kValue},
      {Op::kCell, "cell", kValue, kColumn, 0, 1, "s"},
      {Op::kSelf, "self", kValue},
      {Op::kNow, "now", kValue},
      {Op::kCount, "count", kValue, kNone, 1, 1, "s"},
      {Op::kSum, "sum", kValue, kNone, 2, 2, "sV"},
      {Op::kMean, "mean", kValue, kNone, 2, 2, "sV"},
      {Op::kMedian, "median", kValue, kNone, 2, 2, "sV"},
      {Op::kMin, "min", kValue, kNone, 2, 2, "sV"},
      {Op::kMax, "max", kValue, kNone, 2, 2, "sV"},
      {Op::kPlus, "plus", kValue, kNone, 1, Operation::kMany, "v"},
      {Op::kDifference, "difference", kValue, kNone, 2, 2, "v"},
      {Op::kProduct, "product", kValue, kNone, 2, 2, "v"},
      {Op::kRatio, "ratio", kValue, kNone, 2, 2, "v"},
      {Op::kChange, "change", kValue, kNone, 2, 2, "v"},
      {Op::kShare, "share", kValue, kNone, 2, 2, "v"},
      {Op::kAbsolute, "absolute", kValue, kNone, 1, 1, "v"},
      {Op::kRank, "rank", kValue, kNone, 3, 3, "sVC"},
      {Op::kRankUp, "rank_up", kValue, kNone, 3, 3, "sVC"},
      {Op::kIs, "is", kClaim, kNone, 2, 2, "v"},
      {Op::kBelow, "below", kClaim, kNone, 2, 2, "v"},
      {Op::kAbove, "above", kClaim, kNone, 2, 2, "v"},
      {Op::kAtMost, "at_most", kClaim, kNone, 2, 2, "v"},
      {Op::kAtLeast, "at_least", kClaim, kNone, 2, 2, "v"},
      {Op::kFilled, "filled", kClaim, kNone, 1, 1, "v"},
      {Op::kInState, "in_state", kClaim, kNone, 2, 2, "v"},
      {Op::kReached, "reached", kClaim, kNone, 2, 2, "v"},
      {Op::kIsA, "is_a", kClaim, kName},
      {Op::kAnd, "and", kClaim, kNone, 1, Operation::kMany, "c"},
      {Op::kOr, "or", kClaim, kNone, 1, Operation::kMany, "c"},
      {Op::kNot, "not", kClaim, kNone, 1, 1, "c"},
      {Op::kKnown, "known", kClaim, kNone, 1, 1, "c"},
      {Op::kEvery, "every", kClaim, kNone, 2, 2, "sC"},
      {Op::kSome, "some", kClaim, kNone, 1, 2, "sC"},
      {Op::kThe, "the", kClaim, kNone, 2, 2, "sC"},
  });
}();

static_assert(std::ranges::is_sorted(kOperations, {}, &Operation::op) &&
              kOperations.size() == static_cast<std::size_t>(Op::kThe) + 1);

char argument_letter(const Operation& operation, std::size_t index) {
  return operation.arguments.at(std::min(index, operation.arguments.size() - 1));
}

}  // namespace

FormulaSort Operation::takes(std::size_t index) const {
  const char letter = to_lower(argument_letter(*this, index));
  return letter == 's' ? FormulaSort::kSet : letter == 'v' ? FormulaSort::kValue : FormulaSort::kClaim;
}

bool Operation::is_for_each(std::size_t index) const { return is_upper(argument_letter(*this, index)); }

std::span<const Operation> operations() { return kOperations; }

const Operation& operation_of(Op op) { return kOperations.at(static_cast<std::size_t>(op)); }

bool is_well_formed(const Formula& formula, FormulaSort wanted, bool has_member) {
  const Operation& operation = operation_of(formula.op);
  const std::size_t count = formula.args.size();
  if (operation.gives != wanted || count < operation.fewest || count > operation.most) return false;
  if (operation.head == Operation::Head::kColumn && formula.column == nullptr) return false;
  if ((formula.op == Op::kRows && formula.table == nullptr) || (uses_member(formula) && !has_member)) return false;
  for (std::size_t i = 0; i < count; ++i) {
    if (!is_well_formed(formula.args[i], operation.takes(i), has_member || operation.is_for_each(i))) return false;
  }
  return true;
}

bool uses_member(const Formula& formula) {
  if (formula.op == Op::kSelf || formula.op == Op::kMembers || formula.op == Op::kIsA) return true;
  return operation_of(formula.op).head == Operation::Head::kColumn && formula.args.empty();
}

}  // namespace warrant::claims
