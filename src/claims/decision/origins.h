// Where one value of a text may come from: a row under discussion, a sum of such rows, a document, or arithmetic.
#pragma once

#include <vector>

#include "claims/decision/discussion.h"
#include "claims/decision/figures.h"

namespace warrant::claims {

class Origins {
 public:
  Origins(const Domain& domain, const Discussion& discussion, const Discussion::Line& line, const Item& item,
          const knowledge::Date& now);

  // Whether the words around the value point clearly to a few rows.
  [[nodiscard]] bool is_pinned() const { return is_pinned_; }
  // The row that they point to beyond doubt, or kAny.
  [[nodiscard]] TermId the_row_in(const Table& table) const;

  [[nodiscard]] bool is_in_those_rows() const;
  [[nodiscard]] bool is_in_prose() const;
  [[nodiscard]] bool is_a_sum_of_rows() const;
  [[nodiscard]] bool is_worked_out() const;
  // By one sum or product of figures that the text itself gives.
  [[nodiscard]] bool follows_from_the_text() const;
  [[nodiscard]] bool follows_from_a_row() const;
  [[nodiscard]] bool is_a_multiple_of(Figure rate) const;
  [[nodiscard]] bool line_has(Tag tag) const;

 private:
  struct Rows {
    const Table* table = nullptr;
    Focus focus;
  };

  [[nodiscard]] std::vector<StatedValue> values_of(const Table& table, TermId row) const;
  [[nodiscard]] std::vector<StatedValue> values_said() const;
  [[nodiscard]] std::vector<std::vector<StatedValue>> cells_of_few_rows() const;
  [[nodiscard]] std::vector<std::vector<TermId>> sets_in(const Table& table) const;
  [[nodiscard]] bool is_a_day_counted_to(const std::vector<StatedValue>& values) const;
  [[nodiscard]] bool is_a_time_between(const std::vector<StatedValue>& values) const;

  const Domain& domain_;
  const Discussion& discussion_;
  const Discussion::Line& line_;
  const Item& item_;
  knowledge::Date now_;
  std::vector<WeighedClue> clues_;
  std::vector<Rows> rows_;
  std::vector<StatedValue> in_prose_;
  bool is_pinned_ = false;
};

// What a cell holds, or the values within its text.
std::vector<StatedValue> values_in_cell(const knowledge::Knowledge& knowledge, const Column& column, TermId row);

}  // namespace warrant::claims
