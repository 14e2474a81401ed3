// A claimed sentence as statements, with the conditions that the text around it states.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "claims/documents/scope.h"
#include "claims/documents/terms.h"

namespace warrant::claims::prose {

struct ClaimText {
  std::string_view text;
  TextSpan span;
  std::string_view earlier;
  TextSpan subject;  // The words that name the row whose cells are the source.
};

class Claim {
 public:
  Claim(const ClaimText& text, const Voice& voice);

  [[nodiscard]] const std::vector<Statement>& statements() const { return statements_; }
  // The statement before this one, in the sentence or before it.
  [[nodiscard]] const Statement* before(std::size_t index) const;
  // The terms of a statement, and those of what limits it: a lead-in, the question asked, the next sentence.
  [[nodiscard]] Terms with_conditions(std::size_t index, Condition::Kind kind) const;

 private:
  std::vector<Statement> statements_;
  std::optional<Statement> previous_;
  Terms setting_;
  std::vector<Terms> later_;
};

}  // namespace warrant::claims::prose
