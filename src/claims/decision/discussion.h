// What is under discussion at each place of a text: the rows, the sentences of documents, and the other figures.
#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "claims/domain.h"
#include "claims/layout/segments.h"
#include "claims/spans/clues.h"
#include "claims/verifier.h"

namespace warrant::claims {

class Discussion {
 public:
  struct Line {
    Segment segment;
    std::vector<Item> items;
    std::vector<CluePtr> clues;
  };

  Discussion(const Domain& domain, std::string_view text, const VerifyOptions& options, const knowledge::Date& now);

  // The one that the place is in, or null.
  [[nodiscard]] const Line* line_at(TextSpan span) const;
  // Those near enough to bear on it, in their order.
  [[nodiscard]] std::span<const Line> lines_around(const Line& line) const;
  [[nodiscard]] const std::vector<Item>& asked() const { return asked_.items; }

  // The nearer a clue stands to the item, the more it weighs. The item itself is left out, since it may be wrong.
  [[nodiscard]] std::vector<WeighedClue> clues_for(const Line& line, const Item& item) const;
  // Whether the text or the question gives that value anywhere near.
  [[nodiscard]] bool says(const Line& line, std::string_view value) const;
  // Those of the documents' sentences that share most words with the line, its lead-in or the question.
  [[nodiscard]] const std::vector<StatedValue>& values_in_prose(const Line& line) const;

 private:
  const Domain& domain_;
  std::vector<Line> lines_;
  Line asked_;
  CluePtr yours_;
  mutable std::map<const Line*, std::vector<StatedValue>> in_prose_;
};

}  // namespace warrant::claims
