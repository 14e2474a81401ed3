// The words of a wording, found among those of a path.
#pragma once

#include <algorithm>
#include <span>

#include "claims/matching/fit.h"

namespace warrant::claims {

class TermMatch {
 public:
  TermMatch(std::span<const Slot> slots, const RelationSense& sense, const Wording& wording,
            std::span<const WordPtr> in_mind = {}, bool is_asked = false)
      : slots_(slots), sense_(sense), wording_(wording), in_mind_(in_mind), is_asked_(is_asked) {}

  bool run(bool may_oppose);
  [[nodiscard]] bool has(const Slot& slot) const { return std::ranges::count(fit.slots, &slot) != 0; }

  [[nodiscard]] bool is_echo(const Word& word) const;
  Fit fit;
  const Slot* head = nullptr;

 private:
  bool is_understood(const Wording::Term& term);
  const Slot* take(const Wording::Term& term, bool may_oppose);
  std::span<const Slot> slots_;
  const RelationSense& sense_;
  const Wording& wording_;
  std::span<const WordPtr> in_mind_;
  bool is_asked_;  // The question has said the words already.
};

}  // namespace warrant::claims
