// Cuts plain text or Markdown into sentences, list items, headings and table rows.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "claims/verdict.h"
#include "knowledge/knowledge.h"

namespace warrant::claims {

struct Segment {
  enum class Kind : std::uint8_t { kSentence, kHeading, kTableRow, kCode };

  Kind kind = Kind::kSentence;
  TextSpan span;
  std::vector<TextSpan> headers;  // kTableRow
  std::vector<TextSpan> cells;
  bool in_list = false;
};

// The knowledge tells a full stop from the dot in one of its names.
std::vector<Segment> segments_of(std::string_view text, const knowledge::Knowledge& knowledge);

inline std::string_view slice(std::string_view text, TextSpan span) {
  return text.substr(span.begin, span.end - span.begin);
}

}  // namespace warrant::claims
