// Which rows a text is about, from the names, words and values that point to them. This asks the index, and never
// whether anything that is said of them holds.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "claims/spans/items.h"

namespace warrant::claims {

// One name, word or value. Not safe to share among threads.
class Clue {
 public:
  struct Lead {
    std::vector<TermId> rows;  // Sorted.
    float strength = 0;
  };

  Clue(const Catalog& catalog, const Item& item);

  // It has no rows where it would point to all of them, or to too many.
  [[nodiscard]] const Lead& in(const Table& table) const;
  [[nodiscard]] const MentionPtr& mention() const { return mention_; }
  [[nodiscard]] TextSpan span() const { return span_; }

 private:
  [[nodiscard]] Lead held_in(const Table& table) const;
  [[nodiscard]] Lead through_parents(const Table& table, int depth) const;
  [[nodiscard]] Lead through_children(const Table& table, int depth) const;
  [[nodiscard]] std::vector<TermId> cells_with_its_word() const;
  void add_rows_with_its_value(const Table& table, std::vector<TermId>& rows) const;

  const Catalog& catalog_;
  MentionPtr mention_;
  TextSpan span_;
  WordPtr word_;  // Null where it is a mention.
  mutable std::unordered_map<const Table*, Lead> held_;
  mutable std::unordered_map<const Table*, Lead> leads_;
};
using CluePtr = std::shared_ptr<const Clue>;

// Whether the item could point to any row.
bool is_a_clue(const Item& item);

struct WeighedClue {
  CluePtr clue;
  float weight = 1;
};

// The rows of one table that the clues point to most.
struct Focus {
  std::vector<TermId> rows;  // Sorted. None if no clue points to any.
  float score = 0;
};

// Rows with at least the share `near` of the best score count too.
Focus focus_in(const Table& table, std::span<const WeighedClue> clues, float near = 1);

}  // namespace warrant::claims
