// The cells of a table that stands in a document, each as a sentence of that document.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "knowledge/knowledge.h"

namespace warrant::claims::prose {

struct CellSentence {
  std::string text;  // "Toddler Weekly tuition: 365 USD"
  knowledge::Origin origin;
  std::uint32_t row = 0;
};

// None for a long table, which is data rather than a rule, and is left to formulas.
std::vector<CellSentence> cell_sentences(const knowledge::Knowledge& knowledge, const knowledge::Table& table);

}  // namespace warrant::claims::prose
