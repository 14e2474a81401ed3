// The cells of one column. Each text is kept once, so that it is also read as a number or date only once.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "knowledge/graph/array.h"

namespace warrant::knowledge {

// No text, row or column.
inline constexpr std::uint32_t kAbsent = 0xFFFFFFFF;

// Numbers texts from 0, in the order of their first coming.
class TextPool {
 public:
  // Ends the life of every view into the pool.
  std::uint32_t add(std::string_view text);
  [[nodiscard]] std::uint32_t find(std::string_view text) const;
  // In a large pool, add() would wait for memory three times. Called some time before it, and in this order, these
  // let the waits of a whole row overlap.
  void fetch_slot(std::string_view text) const;
  void fetch_text(std::string_view text) const;
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(ends_.size()); }
  [[nodiscard]] std::string_view operator[](std::uint32_t number) const {
    const std::uint32_t start = number == 0 ? 0 : ends_[number - 1];
    return {text_.data() + start, ends_[number] - start};
  }

 private:
  [[nodiscard]] std::uint32_t mask() const { return static_cast<std::uint32_t>(slots_.size() - 1); }
  [[nodiscard]] std::uint32_t probe(std::uint32_t hash, std::string_view text) const;
  void grow();

  Array<char> text_;
  Array<std::uint32_t> ends_;
  Array<std::uint32_t> slots_;  // As in Terms: a number plus one in the low bits, and its hash above.
};

class Cells {
 public:
  // A further value of a cell that holds a list.
  struct Item {
    std::uint32_t row;
    std::uint32_t value;
    std::uint32_t line;
  };

  // A second text for a row makes a list. A `line` of 0 stands for the row's own.
  void add(std::uint32_t row, std::string_view text, bool is_typed = false, std::uint32_t line = 0);
  // Replaces the cell's first value. An empty text empties it.
  void set(std::uint32_t row, std::string_view text, bool is_typed = false);
  // Into an empty cell. `line` is that of the row `from`.
  void copy(std::uint32_t from, std::uint32_t to, std::uint32_t line);
  // The cells of these rows, which are in order.
  [[nodiscard]] Cells of_rows(std::span<const std::uint32_t> rows) const;
  // Gives each cell the value that `values` has in the place of its own. kAbsent empties it.
  void replace(std::span<const std::uint32_t> values);

  [[nodiscard]] std::uint32_t value(std::uint32_t row) const { return row < of_row_.size() ? of_row_[row] : kAbsent; }
  [[nodiscard]] std::string_view text(std::uint32_t row) const {
    return value(row) == kAbsent ? std::string_view() : values_[value(row)];
  }
  [[nodiscard]] std::uint32_t line(std::uint32_t row) const { return row < lines_.size() ? lines_[row] : 0; }
  [[nodiscard]] std::uint32_t rows() const { return static_cast<std::uint32_t>(of_row_.size()); }
  [[nodiscard]] std::span<const Item> items() const { return items_; }

  // It may hold texts that no cell has any longer.
  [[nodiscard]] const TextPool& values() const { return values_; }
  // The file held a number, so the text has a point whatever the locale.
  [[nodiscard]] bool is_typed(std::uint32_t value) const { return value < typed_.size() && typed_[value]; }
  // How often each value occurs.
  [[nodiscard]] std::vector<std::uint32_t> uses() const;
  [[nodiscard]] std::uint32_t first_row_with(std::uint32_t value) const;

 private:
  std::uint32_t enter(std::string_view text, bool is_typed);
  std::uint32_t& place(std::uint32_t row);

  TextPool values_;
  std::vector<bool> typed_;
  Array<std::uint32_t> of_row_;
  std::vector<std::uint32_t> lines_;
  std::vector<Item> items_;
};

}  // namespace warrant::knowledge
