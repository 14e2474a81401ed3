// Whole columns as arrays, built when a formula first ranges over many of their rows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "claims/evaluation/datum.h"
#include "claims/formula/formula.h"

namespace warrant::claims::evaluation {

// Each row has a code, which is the place of its cell among the column's distinct values.
class ColumnArray {
 public:
  static constexpr std::uint32_t kEmpty = 0xFFFFFFFF;
  static constexpr std::uint32_t kOther = 0xFFFFFFFE;  // Several values, or no row of the table.

  ColumnArray(const knowledge::Knowledge& knowledge, const Column& column);

  [[nodiscard]] std::uint32_t code_of(TermId row) const {
    // Rows are usually numbered without gaps.
    const std::size_t guess = static_cast<std::uint32_t>(row) - static_cast<std::uint32_t>(rows_.front());
    if (guess < rows_.size() && rows_[guess] == row) return codes_[guess];
    const auto found = std::ranges::lower_bound(rows_, row);
    return found != rows_.end() && *found == row ? codes_[static_cast<std::size_t>(found - rows_.begin())] : kOther;
  }

  // By code. The last two are empty unless all values are numbers in one unit, or all are dates.
  [[nodiscard]] std::span<const TermId> terms() const { return terms_; }
  [[nodiscard]] std::span<const Rational> numbers() const { return numbers_; }
  [[nodiscard]] std::span<const knowledge::Date> dates() const { return dates_; }

  // In order, the rows of which it may not be false that their cell is the literal. Nothing if that could be any row.
  [[nodiscard]] std::optional<std::vector<TermId>> rows_that_may_be(const Literal& literal) const;

 private:
  void read_values();
  void build_index() const;

  const knowledge::Knowledge& knowledge_;
  const Column& column_;
  std::span<const TermId> rows_;
  std::vector<std::uint32_t> codes_;
  std::vector<TermId> terms_;
  std::vector<Rational> numbers_;
  std::vector<knowledge::Date> dates_;
  bool all_text_ = true;

  mutable std::once_flag indexed_;
  mutable std::vector<std::pair<std::size_t, std::uint32_t>>
      keys_;                                  // The hash of a value or item, and its code. Sorted.
  mutable std::vector<TermId> rows_by_code_;  // Last come those with no code.
  mutable std::vector<std::uint32_t> starts_;
};

// Safe to share among threads.
class ColumnStore {
 public:
  explicit ColumnStore(const Catalog& catalog);

  // `column` is one of a table with rows.
  [[nodiscard]] const ColumnArray& array(const Column& column) const;

  // Whether the fact is a cell of a private column.
  [[nodiscard]] bool hides(const knowledge::Triple& fact) const;

 private:
  struct Slot {
    std::once_flag once;
    std::unique_ptr<ColumnArray> array;
  };

  const knowledge::Knowledge& knowledge_;
  mutable std::unordered_map<const Column*, Slot> slots_;
  std::vector<const Column*> private_;
};

}  // namespace warrant::claims::evaluation
