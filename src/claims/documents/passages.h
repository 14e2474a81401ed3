// Holds a sentence against what documents and free-text cells say.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "claims/verdict.h"
#include "knowledge/knowledge.h"

namespace warrant::claims {

// Immutable, and safe to share among threads. It indexes on first use, so knowledge without prose costs nothing.
class Passages {
 public:
  explicit Passages(knowledge::KnowledgePtr knowledge);
  Passages(const Passages&) = delete;
  Passages& operator=(const Passages&) = delete;
  ~Passages();

  // What the documents say of the sentence or clause at `span`: a grounded part that cites the source sentence, a
  // contradicted one that quotes it, an unknown one that names the dropped condition or the nearest sentence, or
  // nothing if no sentence is near. `earlier` is the text before it, for "it" and for conditions stated there.
  [[nodiscard]] std::optional<Part> judge(std::string_view text, TextSpan span, std::string_view earlier) const;

  // The same against the free-text cells of one row. `subject` is the part of the span that names the row, if any.
  [[nodiscard]] std::optional<Part> judge_cells(knowledge::TermId row, std::string_view text, TextSpan span,
                                                TextSpan subject) const;

 private:
  struct Lazy;

  knowledge::KnowledgePtr knowledge_;
  std::unique_ptr<Lazy> lazy_;
};

}  // namespace warrant::claims
