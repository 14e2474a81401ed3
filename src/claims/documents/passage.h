// A source sentence as statements, each with all that bears on it from around the sentence.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "claims/documents/entailment.h"
#include "claims/documents/scope.h"
#include "claims/documents/terms.h"
#include "knowledge/knowledge.h"

namespace warrant::claims::prose {

struct Passage {
  Statement statement;
  std::vector<Condition> conditions;
  Surroundings around;
  // What it points back to, where it has a word such as "that" which could not be replaced.
  std::optional<Statement> leans_on;
  bool is_partial = false;  // One of several conditions in a list, which only a quotation can match.
  bool has_doubtful_heading = false;
};

// The passages of `page[index]`. `title` is the heading that stands over the whole page, if one does.
std::vector<Passage> passages_of(std::span<const knowledge::Sentence> page, std::size_t index, std::string_view title,
                                 const Voice& voice);

}  // namespace warrant::claims::prose
