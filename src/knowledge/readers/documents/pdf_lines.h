// The lines of text in a PDF, as Poppler finds them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace warrant::knowledge {

// Lengths are in points, from the top left of the page.
struct PdfLine {
  std::string text;
  std::size_t bold = 0;  // Bytes that are bold from its start.
  std::uint32_t page = 0;
  double size = 0;  // Of its first character's font.
  double left = 0;
  double right = 0;
  double top = 0;
  bool in_margin = false;  // Where running heads and page numbers stand.
};

struct PdfText {
  std::vector<PdfLine> lines;  // In reading order. None is blank.
  std::vector<std::uint32_t> pages_without_text;
};

Result<PdfText> pdf_text(std::string_view bytes);

}  // namespace warrant::knowledge
