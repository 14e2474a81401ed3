// What each operation is called, what it takes and what it gives.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "claims/formula/formula.h"

namespace warrant::claims {

enum class FormulaSort : std::uint8_t { kSet, kValue, kClaim };

struct Operation {
  // What it is given before its arguments.
  enum class Head : std::uint8_t { kNone, kTable, kColumn, kName };
  static constexpr std::size_t kMany = 1000;

  Op op;
  std::string_view name;
  FormulaSort gives;
  Head head = Head::kNone;
  std::size_t fewest = 0;
  std::size_t most = 0;
  // One letter for each argument: s(et), v(alue) or c(laim), in capitals if it stands for each member of the first.
  // The last one repeats.
  std::string_view arguments;

  [[nodiscard]] FormulaSort takes(std::size_t index) const;
  [[nodiscard]] bool is_for_each(std::size_t index) const;
};

std::span<const Operation> operations();
const Operation& operation_of(Op op);

// Whether the operation itself, apart from its arguments, speaks of the current member.
bool uses_member(const Formula& formula);

// Whether everything in it has its arguments, of the right sorts, and a current member if it speaks of one.
bool is_well_formed(const Formula& formula, FormulaSort wanted, bool has_member = false);

// Whether `test` holds of the formula or of anything in it.
bool any_within(const Formula& formula, const auto& test) {
  if (test(formula)) return true;
  for (const Formula& arg : formula.args) {
    if (any_within(arg, test)) return true;
  }
  return false;
}

}  // namespace warrant::claims
