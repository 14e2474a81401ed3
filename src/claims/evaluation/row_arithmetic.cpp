#include "claims/evaluation/row_arithmetic.h"

#include <utility>

#include "claims/evaluation/amounts.h"
#include "claims/evaluation/dates.h"

namespace warrant::claims::evaluation {
namespace {

Rational applied(Op op, const Rational& left, const Rational& right) {
  return op == Op::kProduct ? left * right : op == Op::kPlus ? left + right : left - right;
}

// Whether the units of the two leave the numbers as they are. A conversion is linear, so two trials show any.
bool is_bare_arithmetic(Op op, Datum left, Datum right) {
  if (left.kind != Datum::Kind::kNumber || right.kind != Datum::Kind::kNumber || holds_years(left)) return false;
  for (const std::int64_t trial : {2, 7}) {
    left.number = right.number = Rational(trial);
    const Datum result = calculate(op, left, right);
    if (result.kind != Datum::Kind::kNumber || result.number != applied(op, left.number, right.number)) return false;
  }
  return true;
}

}  // namespace

std::optional<RowArithmetic> RowArithmetic::of(Run& run, Node& node, Member sample) {
  RowArithmetic made;
  made.op_ = node.op();
  if (!node.varies) {
    made.result_ = run.value(node, sample).number;
    return made;
  }
  if (node.op() == Op::kCell && node.args.empty()) {
    made.array_ = node.array;
    return node.array == nullptr || node.array->numbers().empty() ? std::nullopt : std::optional(std::move(made));
  }
  const bool is_simple = node.op() == Op::kPlus || node.op() == Op::kDifference || node.op() == Op::kProduct;
  if (!is_simple || node.args.size() != 2 ||
      !is_bare_arithmetic(node.op(), run.value(node.args[0], sample), run.value(node.args[1], sample))) {
    return std::nullopt;
  }
  for (Node& arg : node.args) {
    std::optional<RowArithmetic> part = of(run, arg, sample);
    if (!part) return std::nullopt;
    made.args_.push_back(std::move(*part));
  }
  return made;
}

const Rational* RowArithmetic::calculated_for(TermId row) {
  const Rational* left = args_[0].value_for(row);
  const Rational* right = args_[1].value_for(row);
  if (left == nullptr || right == nullptr) return nullptr;
  result_ = applied(op_, *left, *right);
  return &result_;
}

}  // namespace warrant::claims::evaluation
