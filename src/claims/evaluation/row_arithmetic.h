// Sums, differences and products of a row's cells, worked out straight from the arrays of their columns.
#pragma once

#include <optional>
#include <vector>

#include "claims/evaluation/run.h"

namespace warrant::claims::evaluation {

class RowArithmetic {
 public:
  // Nothing unless every cell in `node` is of a column of numbers, and no unit needs converting.
  // `sample` is a row for which its value is known.
  static std::optional<RowArithmetic> of(Run& run, Node& node, Member sample);

  // Null where a cell is empty or has several values. It lasts until the next call.
  const Rational* value_for(TermId row) {
    if (array_ != nullptr) {
      const std::uint32_t code = array_->code_of(row);
      return code < array_->numbers().size() ? &array_->numbers()[code] : nullptr;
    }
    return args_.empty() ? &result_ : calculated_for(row);
  }

 private:
  const Rational* calculated_for(TermId row);

  Op op_ = Op::kLiteral;
  const ColumnArray* array_ = nullptr;
  std::vector<RowArithmetic> args_;
  Rational result_;
};

}  // namespace warrant::claims::evaluation
